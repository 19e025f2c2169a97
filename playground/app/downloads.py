"""Buttons for files that are made only when they are asked for."""

import re
from collections.abc import Callable
from contextvars import copy_context
from typing import Any

import streamlit as st


def download(
    label: str, key: str, file_name: str, content: Callable[[], bytes | str], **look: Any
) -> None:
    context = copy_context()  # carries the language to the thread that makes the file
    st.download_button(
        label,
        lambda: context.copy().run(content),
        file_name,
        key=f"download_{key}",
        on_click="ignore",
        icon=":material/download:",
        **look,
    )


def file_name(words: str, ending: str) -> str:
    """From users' words, with only what every system allows."""
    return "-".join(re.findall(r"\w+", words))[:60] + ending
