"""Words and tables that may hold users' text. They go in as escaped HTML, never as Markdown."""

import time
from html import escape

import streamlit as st

from playground.learn.training import Progress
from playground.text import text
from playground.views.tables import Table


def say(words: str, kind: str = "note") -> None:
    role = {"fault": ' role="alert"', "success": ' role="status"'}.get(kind, "")
    st.html(f'<p class="lp-{kind}"{role}>{escape(words)}</p>')


def table(content: Table) -> None:
    head = "".join(
        f'<th scope="col">{escape(cell)}</th>' if cell else "<td></td>" for cell in content.header
    )
    body = "".join(
        f'<tr><th scope="row">{escape(first)}</th>'
        + "".join(f"<td>{escape(cell)}</td>" for cell in rest)
        + "</tr>"
        for first, *rest in content.rows
    )
    caption = escape(content.caption)
    st.html(
        f'<div class="lp-table" role="region" tabindex="0" aria-label="{caption}"><table>'
        f"<caption>{caption}</caption><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table></div>"
    )


def progress_bar(key: str) -> Progress:
    """Shows only once work takes long. Each update also lets Streamlit stop work that is stale."""
    place = st.container(key=f"progress-{key}").empty()
    due = time.monotonic() + 0.15

    def report(share: float) -> None:
        nonlocal due
        if share >= 1:
            place.empty()
        elif time.monotonic() > due:
            place.progress(share, text("page.working"))
            due = time.monotonic() + 0.08

    return report
