"""The stage component: a player for scenes, in plain JavaScript."""

from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import streamlit as st

from playground.views.scene import Json, framed

_FOLDER = Path(__file__).parent
KEY = "stage"


@cache
def _component() -> Any:
    mount = (_FOLDER / "mount.js").read_text(encoding="utf-8")
    return st.components.v2.component("logistic_stage", js=mount)


@cache
def _code() -> bytes:
    paths = (path for path in _FOLDER.iterdir() if path.suffix in (".js", ".css", ".html"))
    return framed(
        {"files": {path.name: path.read_text(encoding="utf-8") for path in sorted(paths)}}
    )


def send_code() -> None:
    """This message never changes, so Streamlit sends it to each browser only once."""
    _component()(key="stage_code", data=_code())


def show(header: Json, scene: bytes, on_events: Callable[[Any], None]) -> None:
    _component()(
        key=KEY,
        data=framed(header, scene),
        on_events_change=lambda: on_events(st.session_state[KEY].events),
    )
