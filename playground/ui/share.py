"""The Share dialog: a link, files to take away, and opening a project."""

from collections.abc import Callable
from contextvars import copy_context
from dataclasses import replace

import streamlit as st

from playground import limits
from playground.settings import UPLOAD
from playground.sharing import exports, links, project
from playground.study import Study
from playground.text import text
from playground.ui import address, markup
from playground.ui.controls import CONTROLS
from playground.ui.visit import current
from playground.views import animation


def dialog() -> None:
    visit = current()
    study = Study(visit.experiment)  # its own memo: downloads are made on other threads
    run = visit.study().run
    _link()
    st.markdown(f"**{text('share.take_away')}**")
    with st.container(horizontal=True):
        _download("project", "experiment.json", lambda: project.encode(study.experiment))
        _download("points", "points.csv", lambda: exports.points_csv(study.sample))
        if run:
            _download("history", "history.csv", lambda: exports.history_csv(run))
            _download("animation", "animation.html", lambda: animation.html(study))
            _download("script", "experiment.py", lambda: exports.script(run, study.sample))
    markup.say(text("share.picture"))
    file = st.file_uploader(
        text("share.open"),
        type="json",
        key="project_file",
        max_upload_size=limits.PROJECT_MEGABYTES,
    )
    if file:
        _open(file.getvalue())


def _link() -> None:
    visit = current()
    if visit.settings.dataset == UPLOAD:
        markup.say(text("share.upload_private"), "verdict")
        return
    place = st.container()
    query = address.page_query(visit)
    if not visit.lesson and st.toggle(text("share.restrict"), key="restrict"):
        labels = {name: text(f"setting.{name}") for name in CONTROLS}
        chosen = st.multiselect(
            text("share.controls"),
            list(labels),
            format_func=labels.__getitem__,
            placeholder=text("share.no_controls"),
            key="shown_controls",
        )
        query["controls"] = ".".join(chosen)
    with place:
        if link := address.link_to(query | links.encode(visit.experiment)):
            st.markdown(f"**{text('share.link')}**")
            st.code(link, language=None)
        else:
            markup.say(text("share.too_long", limit=f"{limits.LINK_CHARACTERS:,}"), "verdict")


def _download(name: str, file_name: str, content: Callable[[], bytes | str]) -> None:
    context = copy_context()  # carries the language to the thread that makes the file
    st.download_button(
        text(f"share.{name}"),
        lambda: context.copy().run(content),
        file_name,
        key=f"download_{name}",
        on_click="ignore",
        icon=":material/download:",
    )


def _open(content: bytes) -> None:
    visit = current()
    with visit.reporting():
        opened = project.decode(content)
        visit.commit(replace(opened, upload=opened.upload or visit.experiment.upload))
        visit.lesson, visit.dialog = None, ""
        st.rerun()
    markup.say(visit.message, "fault")
    visit.message = ""
