"""The Share dialog: a link, files to take away, and opening a project."""

from collections.abc import Callable

import streamlit as st

from playground import limits
from playground.app import files, internals, visitor
from playground.app.downloads import download
from playground.app.progress import progress_bar
from playground.app.render import say
from playground.controls import CONTROLS
from playground.data.gallery import UPLOAD
from playground.errors import InputError
from playground.experiment.results import Results
from playground.lessons import own
from playground.session import address
from playground.session.session import Session
from playground.session.state import State
from playground.sharing import exports, offline, project
from playground.text import text


def dialog() -> None:
    session = visitor.current()
    state = session.state
    results = session.results(state)
    _link(session, results)
    st.markdown(f"**{text('share.take_away')}**")
    written = exports.megabytes(results.sample.data.points)
    with st.container(horizontal=True):
        _project(results)
        _download("points", "points.csv", lambda: exports.points_csv(results.sample), 2 * written)
        if run := results.cache.peek(results.experiment.key()):
            _download("history", "history.csv", lambda: exports.history_csv(run))
            _download("animation", "animation.html", lambda: offline.page(results))
            _download(
                "script", "experiment.py", lambda: exports.script(run, results.sample), 5 * written
            )
    say(text("share.picture"))
    file = st.file_uploader(
        text("share.open"),
        type="json",
        key="project_file",
        max_upload_size=limits.PROJECT_MEGABYTES,
    )
    if file:
        try:
            progress = progress_bar("project", text("upload.reading"))
            opened = files.opened(
                file.size, progress, project.decode, files.received(file.getvalue())
            )
        except InputError as fault:
            say(str(fault), "fault")
        else:
            visitor.attempt(session, lambda now: now.open_project(opened))


def _project(results: Results) -> None:
    """Only one that can be opened again is offered."""
    experiment = results.experiment
    megabytes = results.cache.get(("project", experiment), lambda: project.megabytes(experiment))
    if megabytes > limits.PROJECT_MEGABYTES:
        say(text("share.project_too_large", limit=limits.PROJECT_MEGABYTES), "verdict")
    else:
        _download("project", "experiment.json", lambda: project.encode(experiment), 3 * megabytes)


def _link(session: Session, results: Results) -> None:
    state = session.state
    if state.settings.dataset == UPLOAD:
        say(text("share.upload_private"), "verdict")
        return
    place = st.container()
    if not state.lesson:
        state = _for_students(session, results)
    elif state.lesson.scope or own.is_slug(state.lesson.slug):  # which others may not have
        state = state.updated(lesson=None)
    with place:
        if link := address.link_to(internals.page_address(), address.query_of(state)):
            st.markdown(f"**{text('share.link')}**")
            st.code(link, language=None)
            if count := sum(pin.dataset == UPLOAD for pin in state.experiment.pins):
                say(text("share.pins_private", count=count), "verdict")
        else:
            say(text("share.too_long", limit=f"{limits.LINK_CHARACTERS:,}"), "verdict")


def _for_students(session: Session, results: Results) -> State:
    """The state as the link will give it. The choice outlasts the dialog's widgets."""
    state = session.state
    last = state.controls if state.for_students is None else state.for_students
    chosen = None
    if st.toggle(text("share.restrict"), last is not None, key="restrict"):
        labels = {name: text(f"setting.{name}") for name in CONTROLS}
        chosen = tuple(
            st.multiselect(
                text("share.controls"),
                list(labels),
                last,
                format_func=labels.__getitem__,
                placeholder=text("share.no_controls"),
                key="shown_controls",
            )
        )
        if idle := [labels[name] for name in chosen if not CONTROLS[name].applies(results)]:
            say(text("share.not_applicable", names=", ".join(idle)), "verdict")
    return session.apply(lambda now: now.updated(for_students=chosen)).updated(controls=chosen)


def _download(
    name: str, file_name: str, content: Callable[[], bytes | str], megabytes: float = 0
) -> None:
    download(text(f"share.{name}"), name, file_name, content, megabytes)
