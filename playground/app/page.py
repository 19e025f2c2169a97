"""The page's layout."""

from functools import cache, partial
from importlib import import_module
from pathlib import Path

import streamlit as st

from playground.app import (
    backup,
    class_card,
    class_room,
    components,
    editor,
    free_play,
    homework,
    internals,
    lesson,
    process,
    stage,
    updates,
    view,
    visitor,
)
from playground.app.buttons import quiet_button, sets
from playground.app.render import Page, refusals, say
from playground.controls import CONTROLS
from playground.experiment.results import Results
from playground.hosting import priority
from playground.session import classes, staging
from playground.session.homework import is_sample_due
from playground.session.state import State
from playground.text import LANGUAGES, text

_FOLDER = Path(__file__).parent
# Each one's module and width. They are loaded when opened, so the file readers are too.
_DIALOGS = {
    "lessons": ("contents", 760),
    "ending": ("contents", 760),
    "homework": ("homework", 640),
    "cleared": ("homework", 640),
    "write": ("editor", 640),
    "set": ("set_homework", 760),
    "mark": ("marks", 1100),
    "class": ("class_room", 860),
    "share": ("share", 760),
    "upload": ("upload", 960),
}
# Streamlit and the stage measure everything in the root's type, so this enlarges it all.
_LARGE = "html:root { font-size: clamp(15px, min(1.52vw, 2.7vh), 32px); }"


@cache
def _style(is_large: bool) -> str:
    sheets = (
        (_FOLDER / name).read_text(encoding="utf-8") for name in ("page.css", "streamlit.css")
    )
    return f"<style>{''.join(sheets)}{_LARGE * is_large}</style>"


@priority.answering()
def main() -> None:
    updates.load_any()
    process.prepare()
    session = visitor.current()
    visitor.collect(session)
    st.set_page_config(text("page.title"), _FOLDER / "icon.svg", layout="wide")
    stage.send_code(session)  # first, so that a new visitor's browser fetches what it needs first
    class_room.follow(session)
    state, number = session.begin_page()
    st.html(_style(state.presenter))
    with st.container(gap=None), refusals("sample"):
        if is_sample_due(state):
            state = homework.find_due_sample(session, state)
    is_bare = state.shown_controls is None and state.presenter
    is_bare = is_bare or (not state.lesson and state.controls in ((), ("view",)))
    mode = "lesson" if state.lesson or state.presence else "bare" if is_bare else "play"

    # Places first, then the stage before any control, so that the picture is sent soonest.
    with st.container(key=f"page_{mode}_{'large' if state.presenter else 'usual'}", gap=None):
        header = st.container(
            horizontal=True, vertical_alignment="center", key="header", gap="xsmall"
        )
        notices = st.container(key="notices", horizontal=True, wrap=False, gap="xsmall")
        with st.container(horizontal=True, key="columns", gap="medium"):
            side = st.container(key="side", gap="xsmall")
            with st.container(key="main", gap="xsmall"):
                top = st.container(horizontal=True, vertical_alignment="center", key="top")
                theatre = st.container(key="theatre", gap="xsmall")
            form = (
                st.container(key="editor", gap="xsmall") if state.writing and state.lesson else None
            )
        keeping = st.container(key="keeping")
    with theatre:
        backup.exchange()  # first, so that it holds every edit that the stage hears is done
        page = stage.show()
        beside = st.container(key="beside", gap="xsmall")
    state, is_free = page.state, page.state.shown_controls is None
    if state.is_waiting:
        if state.presence:
            with header:
                _header(page, has_controls=False)
            with side, st.container(key="outside"):
                say(state.presence.notice, "verdict")
        with keeping:
            components.keeper(session)
        return
    card = state.place and lesson.Card(page, *state.place)
    with header:
        _header(page, has_controls=is_free and is_bare)
    if form and state.writing and state.lesson:
        with form, refusals("form"):
            editor.step(page)
    if state.message and not state.is_hidden:  # a question shows it beside its answer
        with notices:
            say(state.message, "fault")
            quiet_button(text("action.dismiss"), "dismiss", None, sets(message=""))
    if is_free and not is_bare:
        with top:
            free_play.training_bar(page)
        with side:
            free_play.side(page)
    elif card:
        with side, refusals("card"):
            card.show()
    elif state.controls:
        with side:
            _chosen_controls(page, state.controls)
    if state.is_settled:  # only now: what a stopped rerun sent last may never have left
        session.apply(lambda now: now.address_written(state.revision))
    with beside, refusals("beside"):
        if state.hosting and state.step and state.step.answer and staging.has_tally(state):
            class_card.tally(page, state.hosting, state.step.answer, is_chart=True)
        elif card and staging.has_derivation(state):
            card.derivation()
        else:
            page.controls(*["view"] * state.shows("view"))
            if page.asks(lambda results: results.settings.view):
                view.show(page)
    with keeping:
        components.keeper(session)
        st.html(f'<i data-page="{number}"></i>')
    if state.leaving_for:  # once, or Back would lead away again
        session.apply(lambda now: now.updated(leaving_for=""))
    _dialog("class" if classes.needs_dialog(state) else state.dialog)
    # These read the experiment in their own ways, so they are drawn anew after every change.
    has_upload = page.asks(lambda results: results.experiment.upload)
    if not (state.lesson or state.presence or state.dialog or state.settings.view or has_upload):
        session.end_page(number, page.drawn)


def _dialog(name: str) -> None:
    if name:
        module, width = _DIALOGS[name]
        close = visitor.on_click(classes.dismissed)
        opened = st.dialog(text(f"page.{name}"), width=width, on_dismiss=close)
        opened(refusals("dialog")(import_module(f"playground.app.{module}").dialog))()
    else:
        st.session_state.pop("reading", None)  # all that the upload dialog had read
        st.session_state.pop("unsaved", None)
        internals.drop_uploaded_files()
        process.tidy_now_and_then()


def _applies(name: str, results: Results) -> bool:
    return bool(CONTROLS[name].applies(results))


def _chosen_controls(page: Page, names: tuple[str, ...]) -> None:
    for name in names:
        if not page.asks(partial(_applies, name)):
            say(text("page.not_applicable", name=text(f"setting.{name}")))
        elif name != "view":  # which stands beside the plot
            page.controls(name)


def _header(page: Page, has_controls: bool) -> None:
    state = page.state
    label = text("page.leave_presenter" if state.presenter else "page.presenter")
    present = partial(
        quiet_button, label, "presenter", "co_present", sets(presenter=not state.presenter)
    )
    if has_controls:
        free_play.presenter_bar(page)
        present()
        return
    if state.writing:
        editor.bar(page)
        _languages(state)
        return
    st.html(f"<h1>{text('page.title')}</h1>")
    if presence := state.presence:
        class_room.header(state, presence)
        if presence.is_teacher and presence.plan:
            quiet_button(text("page.lessons"), "open_lessons", "school", sets(dialog="lessons"))
            present()
        _languages(state)
        return
    class_room.start_button(state)
    if state.lesson:
        leave = visitor.on_click(State.leave_lesson)
        quiet_button(text("page.free_play"), "free_play", "arrow_back", leave)
    elif state.controls is not None:
        quiet_button(text("page.all_controls"), "all_controls", "tune", sets(controls=None))
    if state.homework:
        label = text("homework.hand_in" if state.is_in_homework else "page.homework")
        quiet_button(label, "open_homework", "assignment", sets(dialog="homework"))
    is_newcomer = state.shown_controls is None and not (state.before_lesson or state.homework)
    st.button(
        text("page.start_here" if is_newcomer else "page.lessons"),
        key="open_lessons",
        icon=":material/school:",
        size="small",
        type="primary" if is_newcomer else "tertiary",
        on_click=sets(dialog="lessons"),
    )
    quiet_button(text("page.share"), "share", "share", sets(dialog="share"))
    present()
    _languages(state)


def _languages(state: State) -> None:
    others = [code for code in LANGUAGES if code != state.language]
    for place, code in enumerate(others):  # keyed by place, so that the focus stays on the button
        switch = sets(chosen_language=code, message="")
        quiet_button(LANGUAGES[code], f"language-{place}", "translate", switch)
