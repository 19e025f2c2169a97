"""Puts the visitor's experiment on the stage, and keeps the address in step with it."""

from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from playground.app import components, internals, visitor
from playground.app.progress import progress_bar
from playground.app.render import Page
from playground.hosting import priority
from playground.hosting.memory import NoRoomError
from playground.scene.packing import framed
from playground.session import staging
from playground.session.drawn import Drawn
from playground.session.session import Session


def send_code(session: Session) -> None:
    """Events that should not wait for work under way come back by this, which stops that work."""

    def receive(batch: Any) -> None:
        if batch == "lost":  # the last page was dropped on its way
            session.drawn = None
        _receive(session, batch)
        visitor.rerun_stage_if_enough(session)

    components.code(receive)


@internals.fragment_that_reconnects(visitor.STAGE)  # during a drag, it alone reruns
@priority.answering()
def show() -> Page:
    session = visitor.current()
    state, drawn, draft = session.state, session.drawn, None
    if state.is_page_due and not drawn:
        st.rerun()
    if state.is_settled:
        query, draft = session.address(state, internals.page_address())
        if state.revision != state.address_revision:
            st.query_params.from_dict(query)
    results = session.results(state)
    results.progress = progress_bar("stage", is_hidden=bool(state.asking))
    try:
        header, scene = session.picture(state, results)
    except NoRoomError as fault:
        results = replace(results, refusal=str(fault))
        header, scene = session.picture(state, results)
    results.progress(1)
    header |= {"draft": draft, "layout": "page", "room": staging.room(state, results)}
    if drawn and state.held is None:
        if (sliders := session.keep_page(drawn, state, results)) is None:
            st.rerun()
        specs = [components.slider_spec(each, state) for each in sliders]
        header |= {"sliders": specs, "page": session.pages}
    components.scene(framed(header, scene), partial(_receive, session))
    if drawn and state.is_settled:
        session.apply(lambda now: now.address_written(state.revision))
    return Page(session, state, results, Drawn(state))


def _receive(session: Session, batch: Any) -> None:
    """If this is stopped halfway, the stage sends the batch again."""
    visitor.collect(session)
    session.receive(batch)
