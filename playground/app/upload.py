"""The dialog for users' own data. The file is read in memory and stays with this visitor."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import streamlit as st

from playground import limits
from playground.app import files, visitor
from playground.app.preview import Preview, pick
from playground.app.progress import progress_bar
from playground.app.render import say
from playground.data.dataset import Dataset
from playground.data.readers.files import megabytes_to_read
from playground.data.readers.inspection import Inspection, choices_for, inspect
from playground.data.readers.roles import Choices
from playground.errors import InputError, brief
from playground.session.session import Session
from playground.text import text


@dataclass(frozen=True, eq=False)
class Source:
    name: str
    content: files.File | Dataset  # one that came in a project file has only its points
    choices: Choices = field(default_factory=Choices)


@dataclass
class Reading:
    source: Source | None
    last: tuple[Source, Inspection] | None = None
    count: int = 0  # of sources so far, which keeps their widgets apart
    is_prepared: bool = False

    def begin(self, source: Source) -> None:
        self.source, self.count = source, self.count + 1

    def change(self, **choices: Any) -> None:
        assert self.source
        self.source = replace(self.source, choices=replace(self.source.choices, **choices))

    def inspected(self, source: Source) -> Inspection:
        progress, last = progress_bar("reading", text("upload.reading")), self.last
        if not last or last[0] is not source:
            self.last = last = None  # so that its points are not held meanwhile
            try:
                given = source.content
                content = given if isinstance(given, Dataset) else files.received(given.content)
                found = files.read(
                    megabytes_to_read(content), progress, inspect, content, source.choices
                )
            except InputError as fault:
                found = Inspection(fault=str(fault))
            self.last = last = source, found
        return last[1]


def dialog() -> None:
    session = visitor.current()
    if "reading" not in st.session_state:
        st.session_state["reading"] = Reading(_current(session))
    reading: Reading = st.session_state["reading"]
    _offer(reading)
    if not (source := reading.source):
        say(text("upload.hint", rows=f"{limits.ROWS:,}"))
        if not reading.is_prepared:  # while the user looks for the file
            reading.is_prepared = True
            files.prepare(inspect, b"", Choices())
        return
    with st.container(gap="xsmall"):  # above the choices, so that it needs no scrolling
        found = reading.inspected(source)
        is_wanted = _verdict(source, found)
    with st.container():
        if len(found.sheets) > 1:
            _picker(reading, source, "sheet", {name: name for name in found.sheets})
    with st.container():
        if found.cards:
            Preview(found, source.choices, reading.change, f"{reading.count}").show()
    with st.container(horizontal=True):
        if found.header_rows:
            choices, rows = source.choices, {row: str(row) for row in found.header_rows}
            rows = {0: text("upload.no_header")} | rows
            _picker(reading, source, "header", rows, sheet=choices.sheet, decimal=choices.decimal)
            others = {name: value for name, value in vars(choices).items() if name != "decimal"}
            _picker(reading, source, "decimal", {".": "1.5", ",": "1,5"}, **others)
    if is_wanted and (data := found.data):
        known = _current(session)
        is_same = bool(known and known.content is source.content)
        session.sources[data] = source
        if isinstance(source.content, files.File):
            source.content.put_away()
        session.apply(lambda state: state.use_upload(data, is_same))
        st.rerun()


def _verdict(source: Source, found: Inspection) -> bool:
    """Tells whether the data is wanted."""
    if not (data := found.data):
        say(f"{source.name}: {found.fault}", "fault")
        return False
    with st.container(horizontal=True, vertical_alignment="center"):
        say(_summary(source, found.rows, data), "note" if data.notes else "success")
        is_wanted = st.button(text("upload.use"), key="use_data", type="primary")
    for note in data.notes:
        say(note, "verdict")
    return is_wanted


def _current(session: Session) -> Source | None:
    if not (data := session.state.experiment.upload):
        return None
    source: Source | None = session.sources.get(data)
    return source or Source(text("dataset.upload"), data, choices_for(data))


def _offer(reading: Reading) -> None:
    """Whichever of a file and pasted rows came last is the one that is read."""

    def chosen() -> None:
        file = st.session_state["table_file"]
        if hasattr(file, "getvalue"):  # a late report may name one that has been dropped since
            reading.begin(Source(brief(file.name), files.File(file.getvalue())))

    def pasted() -> None:
        if rows := st.session_state["table_text"].strip("\r\n"):
            reading.begin(Source(text("upload.pasted"), files.File(rows.encode(errors="replace"))))

    file_tab, paste_tab = st.tabs([text("upload.file"), text("upload.paste")])
    file_tab.file_uploader(
        text("upload.file"),
        key="table_file",
        max_upload_size=limits.FILE_MEGABYTES,
        label_visibility="collapsed",
        on_change=chosen,
    )
    paste_tab.text_area(text("upload.paste_hint"), key="table_text", on_change=pasted)


def _picker(reading: Reading, source: Source, name: str, options: Any, **kept: Any) -> None:
    def changed(value: Any) -> None:
        reading.source = replace(source, choices=Choices(**kept, **{name: value}))

    key, options = f"{name}-{reading.count}", {None: text("upload.automatic")} | options
    pick(key, text(f"upload.{name}"), options, getattr(source.choices, name), changed)


def _summary(source: Source, rows: int, data: Dataset) -> str:
    counts = zip(data.classes, np.bincount(data.y), strict=True)
    return text(
        "upload.summary",
        name=source.name,
        rows=f"{len(data.counts.trials if data.counts else data):,}",
        all=f"{rows:,}",
        inputs=len(data.input_names),
        classes=", ".join(f"{brief(name, 22)} ({count:,})" for name, count in counts),
    )
