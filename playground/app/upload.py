"""The dialog for users' own data. The file is read in memory and stays with this visitor."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import streamlit as st

from playground import limits
from playground.app import visitor
from playground.app.preview import Preview, pick
from playground.app.render import say
from playground.data.dataset import Dataset
from playground.data.readers.columns import choose
from playground.data.readers.files import read_grid, sheet_names
from playground.data.readers.grid import Grid
from playground.data.readers.roles import Choices
from playground.data.readers.table import Table
from playground.errors import InputError, brief
from playground.session.session import Session
from playground.text import text


@dataclass(frozen=True, eq=False)
class Source:
    name: str
    content: Any  # bytes or a DataFrame
    choices: Choices = field(default_factory=Choices)


@dataclass
class Reading:
    """The latest result of each stage of reading, so that a choice redoes only what follows it."""

    source: Source | None
    stages: dict[Any, tuple[Any, Any]] = field(default_factory=dict)
    count: int = 0  # of sources so far, which keeps their widgets apart

    def begin(self, source: Source) -> None:
        self.source, self.stages, self.count = source, {}, self.count + 1

    def change(self, **choices: Any) -> None:
        assert self.source
        self.source = replace(self.source, choices=replace(self.source.choices, **choices))

    def latest(self, name: Any, key: Any, compute: Callable[[], Any]) -> Any:
        if name not in self.stages or self.stages[name][0] != key:
            self.stages.pop(name, None)
            self.stages[name] = key, compute()
        return self.stages[name][1]


def dialog() -> None:
    session = visitor.current()
    if "reading" not in st.session_state:
        st.session_state["reading"] = Reading(_current(session))
    reading: Reading = st.session_state["reading"]
    _offer(reading)
    if not (source := reading.source):
        say(text("upload.hint", rows=f"{limits.ROWS:,}"))
        return
    verdict = st.container(gap="xsmall")  # above the choices, so that it needs no scrolling
    above, cards = st.container(), st.container()
    below = st.container(horizontal=True)
    try:
        with above, st.spinner(text("upload.reading")):
            table = _table(reading, source, above, below)
        with cards:
            Preview(
                table, source.choices, reading.change, reading.latest, f"{reading.count}"
            ).show()
        data: Dataset = reading.latest(
            "data", (table, source.choices), lambda: choose(table, source.choices)
        )
    except InputError as fault:
        with verdict:
            say(f"{source.name}: {fault}", "fault")
        return
    with verdict:
        with st.container(horizontal=True, vertical_alignment="center"):
            say(_summary(source, table, data), "note" if data.notes else "success")
            is_wanted = st.button(text("upload.use"), key="use_data", type="primary")
        for note in data.notes:
            say(note, "verdict")
    if is_wanted:
        before = session.state.experiment.upload
        known = session.sources.get(before) if before else None
        is_same = bool(known and known.content is source.content)
        session.sources[data] = source
        session.apply(lambda state: state.use_upload(data, is_same))
        st.rerun()


def _current(session: Session) -> Source | None:
    """The table in use. One that came in a project file is made again from its points."""
    if not (data := session.state.experiment.upload):
        return None
    if data not in session.sources:
        from playground.data.readers.frames import frame_of

        label = str(data.classes[1]) if data.counts else text("table.class")
        frame = frame_of(data, label, text("role.trials"))
        last = len(frame.columns) - 1 - bool(data.counts)
        choices = Choices(
            range(last),
            last,
            positive=str(data.classes[1]) if len(data.classes) == 2 else None,
            classes=[*map(str, data.classes)],
            reference={
                each.name: each.levels[0]
                for each in data.categories
                if each.name not in data.input_names
            },
            trials=last + 1 if data.counts else None,
        )
        session.sources[data] = Source(text("dataset.upload"), frame, choices)
    return session.sources[data]


def _offer(reading: Reading) -> None:
    """Whichever of a file and pasted rows came last is the one that is read."""

    def chosen() -> None:
        if file := st.session_state["table_file"]:
            reading.begin(Source(brief(file.name), file.getvalue()))

    def pasted() -> None:
        if rows := st.session_state["table_text"].strip("\r\n"):
            reading.begin(Source(text("upload.pasted"), rows.encode(errors="replace")))

    file_tab, paste_tab = st.tabs([text("upload.file"), text("upload.paste")])
    file_tab.file_uploader(
        text("upload.file"),
        key="table_file",
        max_upload_size=limits.FILE_MEGABYTES,
        label_visibility="collapsed",
        on_change=chosen,
    )
    paste_tab.text_area(text("upload.paste_hint"), key="table_text", on_change=pasted)


def _table(reading: Reading, source: Source, above: Any, below: Any) -> Table:
    """Each picker is drawn before the step that it could mend has had a chance to fail."""
    choices, automatic = source.choices, {None: text("upload.automatic")}

    def picker(name: str, options: dict[Any, str], **kept: Any) -> None:
        def changed(value: Any) -> None:
            reading.source = replace(source, choices=Choices(**kept, **{name: value}))

        with above if name == "sheet" else below:
            key, label = f"{name}-{reading.count}", text(f"upload.{name}")
            pick(key, label, automatic | options, getattr(choices, name), changed)

    sheets = reading.latest("sheets", None, lambda: sheet_names(source.content))
    if len(sheets) > 1:
        picker("sheet", {name: name for name in sheets})
    grid: Grid = reading.latest(
        "grid", choices.sheet, lambda: read_grid(source.content, choices.sheet)
    )
    if not grid.names:
        rows = {row: str(row) for row in grid.row_numbers[:50].tolist()}
        picker(
            "header",
            {0: text("upload.no_header")} | rows,
            sheet=choices.sheet,
            decimal=choices.decimal,
        )
        others = {name: value for name, value in vars(choices).items() if name != "decimal"}
        picker("decimal", {".": "1.5", ",": "1,5"}, **others)
    layout = grid, choices.header, choices.decimal
    return reading.latest("table", layout, lambda: Table(*layout))


def _summary(source: Source, table: Table, data: Dataset) -> str:
    counts = zip(data.classes, np.bincount(data.y), strict=True)
    return text(
        "upload.summary",
        name=source.name,
        rows=f"{len(data.counts.trials if data.counts else data):,}",
        all=f"{len(table.body):,}",
        inputs=len(data.input_names),
        classes=", ".join(f"{brief(name, 22)} ({count:,})" for name, count in counts),
    )
