"""The open view, beside the plot."""

import streamlit as st

from playground.app.progress import progress_bar
from playground.app.render import Page
from playground.views import open_view


def show(page: Page) -> None:
    results, view = page.results, open_view(page.state.settings)
    with st.container(key="view", gap="xsmall"):
        results.progress = progress_bar("view")
        if results.run and (slow := view.slow_work(results, results.run)):
            words, work = slow
            with st.spinner(words):
                work()
            st.rerun()  # the stage is already out; now it can have the result too
        is_dark = page.state.is_dark
        page.show(
            view.elements(results, st.context.theme.type == "dark" if is_dark is None else is_dark)
        )
        results.progress(1)
