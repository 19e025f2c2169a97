"""Connects a rerun to its visitor's session."""

import copy
from collections.abc import Callable
from typing import Any

import streamlit as st

from playground.elements.content import Text
from playground.elements.markup import markup
from playground.errors import InputError
from playground.session import address
from playground.session.session import ABSENT, Session, Transition
from playground.session.state import State
from playground.text import language

STAGE = "theatre"  # its fragment's key


def current() -> Session:
    """Fragments run apart from the page, so each sets the language here."""
    # One from before new code was loaded is of another class, and is restored like a lost one.
    if not isinstance(st.session_state.get("session"), Session):
        for key in st.session_state:
            del st.session_state[key]
        state = address.arrive(
            st.query_params.to_dict(), st.context.locale or "", st.context.ip_address or ""
        )
        st.session_state["session"] = Session(state)
    session: Session = st.session_state["session"]
    language.set(session.state.language)
    return session


def collect(session: Session) -> State:
    return session.collect(_read)


def _read(key: str) -> Any:
    value = st.session_state.get(key, ABSENT)
    if isinstance(value, list):  # pills, in the order in which they were pressed
        return frozenset(value)
    return copy.deepcopy(dict(value)) if isinstance(value, dict) else value


def on_click(transition: Transition) -> Callable[[], None]:
    session = current()

    def callback() -> None:
        # A click is reported once, so it counts even if a newer rerun stops this one.
        try:
            collect(session)
        finally:
            session.apply(transition)

    return callback


def rerun_stage_if_enough(session: Session) -> None:
    """In a callback. The stage reruns the whole page itself, if that turns out to be needed."""
    if session.drawn:
        st.rerun(STAGE)


def attempt(session: Session, transition: Transition) -> None:
    """In a dialog, which covers the page's own messages. If it succeeds, the whole page follows."""
    faults = []

    def tried(state: State) -> State:
        try:
            return transition(state)
        except InputError as fault:
            faults.append(Text(str(fault), "fault"))
            return state

    session.apply(tried)
    if not faults:
        st.rerun()
    st.html(markup(faults[0]))
