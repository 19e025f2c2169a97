"""Our own JavaScript as Streamlit's components: the stage, the sliders, and the code of both."""

from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import streamlit as st

from playground import stage
from playground.elements.inputs import Slider
from playground.lessons.progress import VERSION, merged
from playground.session.session import Session
from playground.session.state import State
from playground.text import text


def _read(name: str) -> str:
    return (Path(__file__).parent / name).read_text(encoding="utf-8")


@cache
def _component(name: str) -> Any:
    return st.components.v2.component(f"logistic_{name}", js=_read("loader.js"))


@cache
def _script() -> bytes:
    return "\n".join([stage.script(), _read("component.js"), _read("course.js")]).encode()


def _mount(name: str, key: str, data: object, receive: Callable[[Any], object]) -> None:
    _component(name)(
        key=key, data=data, on_events_change=lambda: receive(st.session_state[key].events)
    )


def code(receive: Callable[[Any], object]) -> None:
    """This message never changes, so Streamlit sends it to each browser only once."""
    _mount("code", "stage_code", _script(), receive)


def scene(data: bytes, receive: Callable[[Any], object]) -> None:
    _mount("stage", "stage", data, receive)


def progress(session: Session) -> None:
    """The browser keeps it, and sends back whatever it has that is newer."""

    def receive(stored: Any) -> None:
        session.apply(lambda now: now.updated(progress=merged(now.progress, stored)))

    steps = {key: [*record] for key, record in session.state.progress.items()}
    data = {"version": VERSION, "steps": steps, "visit": session.name, "tries": session.state.tries}
    _mount("progress", "progress", data, receive)


def slider(shown: Slider, state: State) -> None:
    data = {
        "name": shown.name,
        "label": shown.label,
        "help": shown.help,
        "typing": text("control.type", name=shown.label),
        "stops": shown.stops,
        "words": shown.write and [*map(shown.write, shown.stops)],
        "index": shown.stops.index(shown.value),
        "client": state.client,
        "done": state.done,
    }
    _component("slider")(key=f"slider-{shown.name}", data=data)
