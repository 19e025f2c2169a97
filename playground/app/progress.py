"""A progress bar for long work."""

import time

import streamlit as st

from playground.text import text
from playground.training.loop import Progress


def progress_bar(key: str, words: str = "", is_hidden: bool = False) -> Progress:
    """Shows only once work takes long. Each update also lets Streamlit stop work that is stale."""
    place = st.container(key=f"progress-{key}").empty()
    due = time.monotonic() + 0.15

    def report(share: float) -> None:
        nonlocal due
        if share >= 1:
            place.empty()
        elif time.monotonic() > due:
            place.empty() if is_hidden else place.progress(share, words or text("page.working"))
            due = time.monotonic() + 0.08

    return report
