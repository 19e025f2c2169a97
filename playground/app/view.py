"""The open view, beside the plot."""

import streamlit as st

from playground.app.progress import progress_bar
from playground.app.render import Page, refusals
from playground.views import open_view


def show(page: Page) -> None:
    results, view = page.results, open_view(page.state.settings)
    with st.container(key="view", gap="xsmall"), refusals("view"):
        slow = results.run and view.slow_work(results, results.run)
        results.progress = progress_bar("view", slow[0] if slow else "")
        if slow:
            slow[1]()
            st.rerun()  # the stage is already out; now it can have the result too
        with results.turn():
            elements = view.elements(results, page.is_dark)
        results.progress(1)
        page.show(elements)
