"""Puts the visitor's experiment on the stage, and keeps the address in step with it."""

from functools import cache
from pathlib import Path
from typing import Any

import streamlit as st

from playground import stage
from playground.app import internals, visitor
from playground.app.progress import progress_bar
from playground.app.render import Page
from playground.scene.packing import framed
from playground.session.session import Session

KEY = "stage"


@cache
def _component() -> Any:
    code = (Path(__file__).parent / "component.js").read_text(encoding="utf-8")
    return st.components.v2.component("logistic_stage", js=code)


@cache
def _code() -> bytes:
    return framed({"isCode": True}, stage.script().encode())


def send_code() -> None:
    """This message never changes, so Streamlit sends it to each browser only once."""
    _component()(key="stage_code", data=_code())


@internals.fragment_that_reconnects  # as a fragment, it alone reruns during a drag
def show(layout: str) -> Page:
    session = visitor.current()
    state, draft = session.state, None
    if state.is_settled:
        query, draft = session.address(state, internals.page_address())
        if state.revision != state.address_revision:
            st.query_params.from_dict(query)
    results = session.results(state)
    results.progress = progress_bar("stage", is_hidden=bool(state.asking))
    header, scene = session.picture(state, results)
    results.progress(1)
    _component()(
        key=KEY,
        data=framed(header | {"draft": draft, "layout": layout}, scene),
        on_events_change=lambda: _receive(session),
    )
    return Page(session, state, results)


def _receive(session: Session) -> None:
    """If this is stopped halfway, the stage sends the batch again."""
    before = visitor.collect(session)
    state = session.receive(st.session_state[KEY].events)
    # During a stroke, and when it only asks for a remedy, the stage alone needs to follow.
    bookkeeping = {name: getattr(state, name) for name in ("client", "done", "stroke", "asking")}
    if state.held is None and state != before.updated(**bookkeeping):
        st.rerun()
