"""Buttons for files that are made only when they are asked for."""

import re
from collections.abc import Callable
from contextvars import copy_context
from typing import Any

import streamlit as st

from playground.app.render import say
from playground.hosting.memory import BUDGET, NoRoomError


def download(
    label: str,
    key: str,
    file_name: str,
    content: Callable[[], bytes | str],
    megabytes: float = 0,
    **look: Any,
) -> None:
    """`megabytes` is what making it takes. Once clicked it can only wait, so it is refused here."""
    try:
        BUDGET.check(megabytes)
    except NoRoomError as fault:
        say(f"{label}: {fault}", "verdict")
        return

    def in_turn() -> bytes | str:
        with BUDGET.turn(megabytes, lambda _: None):
            return content()

    context = copy_context()  # carries the language to the thread that makes the file
    st.download_button(
        label,
        lambda: context.copy().run(in_turn),
        file_name,
        key=f"download_{key}",
        on_click="ignore",
        icon=":material/download:",
        **look,
    )


def file_name(words: str, ending: str) -> str:
    """From users' words, with only what every system allows."""
    return "-".join(re.findall(r"\w+", words))[:60] + ending
