"""The table of points."""

import secrets
from dataclasses import dataclass
from typing import Any

import streamlit as st

from playground.experiment.results import Results
from playground.session.events import edit_points
from playground.session.session import Session
from playground.session.state import State
from playground.session.table_edits import NO_EDITS, OpenedTable
from playground.text import text


@dataclass
class _Editor:
    key: str
    table: OpenedTable
    leads_to: Any  # while the data's settings are these, nothing else has changed the points


def _data_key(state: State) -> Any:
    return state.experiment.key(None, "data"), state.language


def show(session: Session, state: State, results: Results) -> None:
    import pandas as pd  # slow to load, and needed only here

    editor: _Editor | None = st.session_state.get("editor")
    if not editor or editor.leads_to != _data_key(state) or editor.key not in st.session_state:
        table = OpenedTable(results.sample, state.settings.drawing)
        editor = _Editor(f"points-{secrets.token_hex(4)}", table, _data_key(state))
        st.session_state["editor"] = editor

    def send(now: State, edits: dict[str, Any], editor: _Editor = editor) -> State:
        now = edit_points(now, {"drawing": editor.table.edited(edits)}, session.cache)
        editor.leads_to = _data_key(now)
        return now

    session.watch("points", editor.key, NO_EDITS, send)
    sample = editor.table.sample
    axes = {f"x{axis}": name for axis, name in enumerate(sample.input_names)}
    kinds = dict.fromkeys(axes, "str") | {"class": "str", "test": "bool"}
    frame = pd.DataFrame([editor.table.row(index) for index in sample.shown], columns=list(kinds))
    names = sample.class_names[: sample.drawable_classes]
    columns = {
        name: st.column_config.TextColumn(label, required=True, alignment="right")
        for name, label in axes.items()
    }
    columns["class"] = st.column_config.SelectboxColumn(
        text("table.class"), options=names, default=names[1], required=True
    )
    columns["test"] = st.column_config.CheckboxColumn(
        text("legend.test_point"), disabled=True, default=False
    )
    st.data_editor(
        frame.astype(kinds),
        key=editor.key,
        num_rows="dynamic",
        column_config=columns,
        hide_index=True,
        height=330,
        alt=text("view.points"),
    )
