"""The page's layout."""

from functools import cache
from importlib import import_module
from pathlib import Path

import streamlit as st

from playground.app import free_play, internals, lesson, memory, stage, view, visitor
from playground.app.buttons import quiet_button, sets
from playground.app.render import say
from playground.session.state import State
from playground.text import LANGUAGES, text
from playground.views import open_view

_FOLDER = Path(__file__).parent
# Each one's module and width. They are loaded when opened, so the file readers are too.
_DIALOGS = {"lessons": ("lesson", 760), "share": ("share", 760), "upload": ("upload", 960)}


@cache
def _style() -> str:
    sheets = (
        (_FOLDER / name).read_text(encoding="utf-8") for name in ("page.css", "streamlit.css")
    )
    return f"<style>{''.join(sheets)}</style>"


def main() -> None:
    memory.prepare()
    session = visitor.current()
    visitor.collect(session)
    # A whole page may mount the stage anew, so it needs its scene. The stage then asks again.
    state = session.apply(lambda now: now.updated(asking=None))
    st.set_page_config(text("page.title"), _FOLDER / "icon.svg", layout="wide")
    st.html(_style())
    is_bare = not state.controls and (state.presenter or state.controls == ())
    mode = "lesson" if state.lesson else "bare" if is_bare else "play"

    # Places first, then the stage before any control, so that the picture is sent soonest.
    with st.container(key=f"page_{mode}_{'large' if state.presenter else 'usual'}", gap="xsmall"):
        header = st.container(
            horizontal=True, vertical_alignment="center", key="header", gap="xsmall"
        )
        notices = st.container(key="notices")
        with st.container(horizontal=True, key="columns", gap="medium"):
            side = st.container(key="side", gap="xsmall")
            main_column = st.container(key="main", gap="xsmall")
    with main_column:
        top = st.container(horizontal=True, vertical_alignment="bottom", key="top")
        stage.send_code()
        page = stage.show(_stage_layout(state))
    state = page.state
    if state.recalling:
        return
    with header:
        _header(state)
    if state.message:
        with notices:
            say(state.message, "fault")
    is_free = mode == "play" and state.controls is None
    if is_free:
        with top:
            free_play.training_bar(page)
    with side:
        if state.lesson:
            lesson.card(page, state.lesson)
        elif is_free:
            free_play.side(page)
        else:
            page.controls(*state.controls or ())
    if state.is_settled:  # only now: what a stopped rerun sent last may never have left
        session.apply(lambda now: now.address_written(state.revision))
    with main_column:
        if is_free:
            with st.container(horizontal=True, key="below", gap="xsmall"):
                page.controls("view", "more", "weights_seed")
        if state.settings.view:
            view.show(page)
    _dialog(state.dialog)


def _dialog(name: str) -> None:
    if name:
        module, width = _DIALOGS[name]
        opened = st.dialog(text(f"page.{name}"), width=width, on_dismiss=sets(dialog=""))
        opened(import_module(f"playground.app.{module}").dialog)()
    else:
        st.session_state.pop("reading", None)  # all that the upload dialog had read
        internals.drop_uploaded_files()
        memory.tidy_now_and_then()


def _stage_layout(state: State) -> str:
    if state.lesson and open_view(state.settings).needs_room:
        return "compact"
    if state.presenter:
        return "presenter"
    return "lesson" if state.lesson or state.controls is not None else "page"


def _header(state: State) -> None:
    st.html(f"<h1>{text('page.title')}</h1>")
    if state.lesson:
        leave = visitor.on_click(lambda now: now.leave_lesson(keep=False))
        quiet_button(text("page.free_play"), "free_play", "arrow_back", leave)
    elif state.controls is not None:
        quiet_button(text("page.all_controls"), "all_controls", "tune", sets(controls=None))
    quiet_button(text("page.lessons"), "lessons", "school", sets(dialog="lessons"))
    quiet_button(text("page.share"), "share", "share", sets(dialog="share"))
    label = text("page.leave_presenter" if state.presenter else "page.presenter")
    quiet_button(label, "presenter", "co_present", sets(presenter=not state.presenter))
    others = [code for code in LANGUAGES if code != state.language]
    for place, code in enumerate(others):  # keyed by place, so that the focus stays on the button
        switch = sets(chosen_language=code, message="")
        quiet_button(LANGUAGES[code], f"language-{place}", "translate", switch)
