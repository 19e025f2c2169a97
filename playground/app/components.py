"""Our own JavaScript as Streamlit's components: the stage, the sliders, and the code of both."""

from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import streamlit as st

from playground import stage
from playground.elements.inputs import Slider
from playground.lessons import drafts, progress
from playground.session import kept
from playground.session.session import Session
from playground.session.state import State
from playground.sharing import stored
from playground.text import text


def _read(name: str) -> str:
    return (Path(__file__).parent / name).read_text(encoding="utf-8")


@cache
def _component(name: str) -> Any:
    return st.components.v2.component(f"logistic_{name}", js=_read("loader.js"))


@cache
def _script() -> bytes:
    return "\n".join(
        [stage.script(), *map(_read, ("component.js", "course.js", "backup.js", "kept.js"))]
    ).encode()


def _mount(
    name: str, key: str, data: object, receive: Callable[[Any], object] | None = None
) -> None:
    # Streamlit would load pandas, which takes 80 MB, to see whether a nested value is a table.
    data = data if isinstance(data, bytes) else {"json": stored.dumps(data)}
    events = {"on_events_change": lambda: receive(st.session_state[key].events)} if receive else {}
    _component(name)(key=key, data=data, **events)


def code(receive: Callable[[Any], object]) -> None:
    """This message never changes, so Streamlit sends it to each browser only once."""
    _mount("code", "stage_code", _script(), receive)


def scene(data: bytes, receive: Callable[[Any], object]) -> None:
    _mount("stage", "stage", data, receive)


def keeper(session: Session) -> None:
    """The browser keeps progress, lessons and homework, and sends back any later ones."""
    state, items = session.to_keep()
    steps = {key: each for key, each in state.progress.items() if not key.startswith(drafts.SCOPE)}
    data = {
        "progressVersion": progress.VERSION,
        "steps": {key: progress.to_json(record) for key, record in steps.items()},
        "version": kept.VERSION,
        "editions": {name: item.edition for name, item in items.items()},
        "isWaiting": not state.has_heard
        and bool(state.lesson or state.awaiting or state.dialog == "lessons"),
        "clearings": state.clearings,
        "visit": session.name,
        "tries": state.tries,
        "isInClass": bool(state.presence),
        "isOutside": state.is_outside,
        "leavingFor": state.leaving_for,
    }
    # Each in a message of its own, which Streamlit sends again only when it has changed.
    for name, (_, edition, words) in items.items():
        if words is not None:
            item = {"version": kept.VERSION, "name": name, "edition": edition, "words": words}
            _mount("item", f"kept-{name}", item)
    _mount("keeper", "keeper", data, session.hear)


def backup(session: Session) -> None:
    _mount("backup", "backup_copy", session.to_back_up(), session.hear_backup)


def slider(shown: Slider, state: State) -> None:
    _mount("slider", f"slider-{shown.name}", slider_spec(shown, state))


def slider_spec(shown: Slider, state: State) -> dict[str, Any]:
    return {
        "name": shown.name,
        "label": shown.label,
        "help": shown.help,
        "typing": text("control.type", name=shown.label),
        "stops": shown.stops,
        "words": shown.write and [*map(shown.write, shown.stops)],
        "index": shown.stops.index(shown.value),
        "client": state.client,
        "done": state.done,
        "revision": state.revision,
    }
