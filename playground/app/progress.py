"""A progress bar for long work."""

import time

import streamlit as st

from playground.hosting import priority
from playground.hosting.memory import WAITING
from playground.text import text
from playground.training.loop import Progress


def progress_bar(key: str, words: str = "", is_hidden: bool = False) -> Progress:
    """Shows only once work takes long. Each update also lets Streamlit stop work that is stale."""
    place = st.container(key=f"progress-{key}").empty()
    due, is_shown = time.monotonic() + 0.15, False

    def report(share: float) -> None:
        nonlocal due, is_shown
        if share >= 1:
            if is_shown:
                place.empty()
        elif time.monotonic() > due:
            said = text("page.waiting") if share == WAITING else words or text("page.working")
            place.empty() if is_hidden else place.progress(max(share, 0.0), said)
            due, is_shown = time.monotonic() + (0.3 if share <= 0 else 0.08), True
        priority.give_way()

    return report
