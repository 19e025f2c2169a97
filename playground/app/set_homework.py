"""The dialog in which a teacher chooses lessons, and gets a link or a file for the class."""

from collections.abc import Mapping
from itertools import groupby

import streamlit as st

from playground import limits
from playground.app import contents, internals, visitor
from playground.app.downloads import download, file_name
from playground.app.progress import progress_bar
from playground.app.render import say
from playground.classroom import homework as homeworks
from playground.classroom.homework import Homework, Outline
from playground.classroom.samples import find_sample
from playground.errors import InputError
from playground.lessons import review
from playground.lessons.files import all_lessons
from playground.lessons.lesson import Lesson
from playground.session import address
from playground.text import text


def dialog() -> None:
    state, built_in = visitor.current().state, all_lessons()[0]
    draft = state.draft.lesson if state.draft else None
    lessons = {each.slug: each for each in filter(None, [draft, *state.own_lessons, *built_in])}
    title = st.text_input(
        text("set.title"),
        max_chars=limits.NAME_CHARACTERS,
        key="homework_title",
        placeholder=text("set.title_example"),
        autocomplete="off",
        live=True,
        persist_state="page",
    )
    _mend_choice(lessons, draft.slug if draft and state.writing else None)
    slugs = st.multiselect(
        text("page.lessons"),
        list(lessons),
        format_func=contents.titles(lessons.values()).__getitem__,
        key="homework_lessons",
        placeholder=text("set.choose"),
        max_selections=limits.HOMEWORK_LESSONS,
        persist_state="page",
    )
    _whole_lectures(built_in)
    own_samples = st.toggle(text("set.own_samples"), key="own_samples", persist_state="page")
    if slugs:
        homework = Outline.checked(title, slugs, own_samples).homework({}, lessons.values())
        _out_of_reach(homework)
        if own_samples:
            _samples(homework)
        _hand_out(homework)
    say(text("marks.practice"))


def _mend_choice(lessons: Mapping[str, Lesson], draft: str | None) -> None:
    """The choice outlasts the dialog, and a lesson that is edited meanwhile gets another slug."""
    chosen = st.session_state.get("homework_lessons", [])
    mended = [slug for slug in chosen if slug in lessons]
    if draft and draft != st.session_state.get("draft_offered"):
        mended, st.session_state["draft_offered"] = [*dict.fromkeys([draft, *mended])], draft
    if mended != chosen:
        st.session_state["homework_lessons"] = mended


def _out_of_reach(homework: Homework) -> None:
    """Of the teacher's own lessons. Tests hold the built-in ones to it."""
    known: dict[str, list[int]] = st.session_state.setdefault("unsolved", {})
    progress = progress_bar("solutions")
    for lesson in homework.lessons:
        if lesson.slug in homework.sources and lesson.slug not in known:
            known[lesson.slug] = review.unsolved(lesson, progress)
        if steps := ", ".join(map(str, known.get(lesson.slug, ()))):
            say(text("set.unsolved", title=lesson.title, steps=steps), "verdict")
    progress(1)


def _whole_lectures(lessons: list[Lesson]) -> None:
    def add(slugs: list[str]) -> None:
        chosen = dict.fromkeys([*st.session_state["homework_lessons"], *slugs])
        st.session_state["homework_lessons"] = [*chosen][: limits.HOMEWORK_LESSONS]

    with st.container(horizontal=True, gap="small"):
        for lecture, group in groupby(lessons, lambda lesson: lesson.lecture):
            st.button(
                contents.lecture_name(lecture),
                key=f"add_lecture_{lecture}",
                icon=":material/add:",
                size="small",
                type="tertiary",
                on_click=add,
                args=([lesson.slug for lesson in group],),
            )


def _samples(homework: Homework) -> None:
    """Tried, for a name that is nobody's."""
    varies: dict[str, bool] = st.session_state.setdefault("varies", {})
    progress = progress_bar("samples", text("homework.sampling"))
    for at, lesson in enumerate(homework.lessons):
        if lesson.slug not in varies:
            share = at / len(homework.lessons)
            varies[lesson.slug] = bool(find_sample(lesson, "", lambda _: progress(share)))  # noqa: B023
    progress(1)
    same = [str(lesson.title) for lesson in homework.lessons if not varies[lesson.slug]]
    if len(same) < len(homework.lessons):
        say(text("set.samples"))
    if same:
        say(text("set.same", titles=text("set.between").join(same)), "verdict")


def _hand_out(homework: Homework) -> None:
    link = address.link_to(internals.page_address(), homework.outline.query)
    if link and not homework.sources:
        say(text("set.link"), "heading")
        with st.container(key="homework_link"):
            st.code(link, language=None, wrap_lines=True)
        return
    try:
        content = homeworks.encode(homework)
    except InputError as fault:
        say(str(fault), "fault")
        return
    name = file_name(homework.title, ".homework.json")
    download(text("set.download"), "homework", name, lambda: content, type="primary")
    say(text("set.file"))
