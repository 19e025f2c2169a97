"""The dialog for users' own data. The file is read in memory and stays with this visitor."""

from dataclasses import dataclass, field
from typing import Any

import streamlit as st

from playground import limits
from playground.app import render, visitor
from playground.data.dataset import Dataset
from playground.data.readers.columns import check_label, choose
from playground.data.readers.files import Grid, read_grid
from playground.data.readers.labels import Categories
from playground.data.readers.table import Column, Table
from playground.elements.content import TextTable
from playground.errors import InputError, brief
from playground.text import text

PREVIEW_ROWS, PREVIEW_COLUMNS = 5, 40
LISTED_CLASSES = 200


@dataclass
class Reading:
    """The latest result of each stage of reading, so that a choice redoes only what follows it."""

    stages: dict[str, tuple[Any, Any]] = field(default_factory=dict)

    def latest(self, name: str, key: Any, compute: Any) -> Any:
        if name not in self.stages or self.stages[name][0] != key:
            self.stages.pop(name, None)
            with st.spinner(text("upload.reading")):
                self.stages[name] = key, compute()
        return self.stages[name][1]


def dialog() -> None:
    session = visitor.current()
    file_tab, paste_tab = st.tabs([text("upload.file"), text("upload.paste")])
    kinds = ["csv", "tsv", "txt", "dat", "data", "xlsx", "xls"]
    file = file_tab.file_uploader(
        text("upload.file"),
        kinds,
        key="table_file",
        max_upload_size=limits.FILE_MEGABYTES,
        label_visibility="collapsed",
    )
    pasted = paste_tab.text_area(text("upload.paste_hint"), key="table_text")
    if not file and not pasted.strip():
        render.say(text("upload.hint", rows=f"{limits.ROWS:,}"))
        return
    verdict = st.container(gap="xsmall")  # above the choices, so that it needs no scrolling
    try:
        source = file.file_id if file else str(hash(pasted))
        data = _choices(source, file.getvalue() if file else pasted.encode(errors="replace"))
    except InputError as fault:
        with verdict:
            render.say(str(fault), "fault")
        return
    with verdict:
        with st.container(horizontal=True, vertical_alignment="center"):
            counts = {"inputs": len(data.input_names), "classes": len(data.classes)}
            render.say(text("upload.summary", rows=f"{len(data):,}", **counts), "success")
            is_wanted = st.button(text("upload.use"), key="use_data", type="primary")
        for note in data.notes:
            render.say(note, "verdict")
    if is_wanted:
        session.apply(lambda state: state.use_upload(data))
        st.rerun()


def _choices(source: str, content: bytes) -> Dataset:
    reading: Reading = st.session_state.setdefault("reading", Reading())
    sheet = st.session_state.get(f"sheet-{source}")
    grid: Grid = reading.latest("grid", (source, sheet), lambda: read_grid(content, sheet))
    preview, layout = st.container(), st.container(horizontal=True)
    if len(grid.sheets) > 1:
        layout.selectbox(
            text("upload.sheet"), grid.sheets, grid.sheets.index(grid.sheet), key=f"sheet-{source}"
        )
    source += f"-{grid.sheets.index(grid.sheet) if grid.sheets else 0}"
    rows = {None: text("upload.automatic"), 0: text("upload.no_header")} | {
        row: str(row) for row in grid.row_numbers[:50].tolist()
    }
    header = _pick(layout, "header", rows, source)
    decimal = _pick(
        layout, "decimal", {None: text("upload.automatic"), ".": "1.5", ",": "1,5"}, source
    )
    table: Table = reading.latest(
        "table", (grid, header, decimal), lambda: Table(grid, header, decimal)
    )
    with preview:
        render.write(_preview(table))

    source += f"-{table.header}"
    names = [column.name for column in table.columns]
    left, right = st.columns([1, 2])
    label = table.column(
        left.selectbox(
            text("upload.label"),
            names,
            names.index(table.likely_label().name),
            key=f"label-{source}",
        )
    )
    source += f"-{label.place}"
    possible = [column.name for column in table.possible_inputs(label)]
    proposed = [column.name for column in table.likely_inputs(label)]
    inputs = right.multiselect(
        text("upload.inputs"), possible, proposed, key=f"inputs-{source}", placeholder=""
    )
    found: Categories = reading.latest(
        "label", (table, label), lambda: Categories.read(table, label)
    )
    check_label(label, found)
    positive, classes = _classes(found, label, source, left, right)
    choices = (inputs, label.name, positive, classes)
    data: Dataset = reading.latest("data", (table, *choices), lambda: choose(table, *choices))
    return data


def _pick(place: Any, name: str, labels: dict[Any, str], source: str) -> Any:
    values = list(labels)
    index = place.selectbox(
        text(f"upload.{name}"),
        range(len(values)),
        format_func=lambda i: labels[values[i]],
        key=f"{name}-{source}",
        filter_mode=None,
    )
    return values[index]


def _classes(
    found: Categories, label: Column, source: str, left: Any, right: Any
) -> tuple[Any, list[Any]]:
    if len(found.names) > LISTED_CLASSES:
        raise InputError.of(
            "label_classes", name=brief(label.name), count=len(found.names), limit=limits.CLASSES
        )
    names = [str(name) for name in found.names]
    kept = right.multiselect(
        text("upload.classes"),
        range(len(names)),
        found.without_strays(),
        names.__getitem__,
        key=f"classes-{source}",
        placeholder="",
    )
    order, positive = found.in_order(kept), None
    if len(order) == 2:
        positive = found.names[
            left.selectbox(
                text("upload.positive"),
                order,
                1,
                names.__getitem__,
                key=f"positive-{source}-{order}",
            )
        ]
    return positive, [found.names[place] for place in order]


def _preview(table: Table) -> TextTable:
    columns = table.columns[:PREVIEW_COLUMNS]
    rows = zip(table.row_numbers[:PREVIEW_ROWS], table.body, strict=False)
    return TextTable(
        text("upload.preview"),
        [text("upload.row"), *(brief(column.name) for column in columns)],
        [
            [str(number), *(brief(cells[column.place], 24) for column in columns)]
            for number, cells in rows
        ],
    )
