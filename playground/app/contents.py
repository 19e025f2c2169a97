"""The list of lessons with the student's progress, the ways in for a teacher, and the ending."""

from collections import Counter
from collections.abc import Iterable
from functools import partial
from itertools import groupby

import streamlit as st

from playground import limits
from playground.app import class_room, visitor
from playground.app.files import received
from playground.app.render import not_markdown, say
from playground.lessons.files import all_lessons
from playground.lessons.lesson import Lesson
from playground.lessons.progress import steps_done
from playground.session import course, homework
from playground.session.session import Session
from playground.session.state import State
from playground.text import text, text_or

_FOR_TEACHERS = {"write": "edit_note", "set": "assignment", "mark": "grading"}


def dialog() -> None:
    session = visitor.current()
    state = session.state
    if state.dialog == "ending":
        _ending(session, course.route(state))
        return
    lessons, faults = all_lessons()
    if not state.presence:
        class_room.join_form(session)
    with st.container(key="contents", gap="xsmall"):
        _brought(session)
        with st.grid(2):
            numbered = enumerate(lessons, start=1)
            groups = [
                (key, [*group]) for key, group in groupby(numbered, lambda pair: pair[1].lecture)
            ]
            for side in (groups[:1], groups[1:]):
                with st.container(gap=None):
                    for lecture, group in side:
                        say(lecture_name(lecture), "heading")
                        for number, lesson in group:
                            entry(session, number, lesson)
    for fault in faults:
        say(fault, "fault")
    file_picker(session, text("lesson.open_file"))
    if not state.presence:
        _for_teachers(session)
    with st.expander(text("lesson.notation"), type="compact"):
        st.markdown(text("lesson.notation_text"))
    if any(any(steps_done(state.progress, lesson)) for lesson in (*lessons, *state.own_lessons)):
        with st.container(horizontal=True, vertical_alignment="center"):
            say(text("lesson.kept"))
            if st.button(text("lesson.forget"), key="forget", size="small"):
                visitor.attempt(session, course.forgotten)


def _for_teachers(session: Session) -> None:
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        say(text("lesson.for_teachers"), "heading")
        for name, icon in _FOR_TEACHERS.items():
            label, is_early = text(f"page.{name}"), not session.state.has_heard
            if st.button(
                label, f"open_{name}", icon=f":material/{icon}:", size="small", disabled=is_early
            ):
                visitor.attempt(session, partial(State.updated, dialog=name))


def lecture_name(lecture: int) -> str:
    return text_or(f"lesson.lecture{lecture}", text("lesson.lecture", number=lecture))


def titles(lessons: Iterable[Lesson]) -> dict[str, str]:
    """By slug. A list takes two options with the same words for one, so repeats are numbered."""
    seen, found = Counter[str](), {}
    for lesson in lessons:
        seen[title := str(lesson.title)] += 1
        found[lesson.slug] = title if seen[title] == 1 else f"{title} ({seen[title]})"
    return found


def file_picker(session: Session, label: str) -> None:
    file = st.file_uploader(
        label,
        key="lesson_file",
        max_upload_size=limits.HOMEWORK_MEGABYTES,
        on_change=lambda: st.session_state.update(is_file_new=True),
    )
    if file and session.state.has_heard and st.session_state.pop("is_file_new", False):
        visitor.attempt(
            session, lambda now: homework.opened_file(now, file.name, received(file.getvalue()))
        )


def _brought(session: Session) -> None:
    state = session.state
    if state.homework and not state.presence:
        label = text("lesson.homework", title=not_markdown(state.homework.title))
        if st.button(label, key="to_homework", icon=":material/assignment:", type="tertiary"):
            visitor.attempt(session, partial(State.updated, dialog="homework"))
    for lesson in state.own_lessons:
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            entry(session, None, lesson)
            if st.button(
                text("write.remove"), f"remove_{lesson.slug}", type="tertiary", size="small"
            ):
                visitor.attempt(session, partial(homework.without_lesson, lesson=lesson))


def entry(session: Session, number: int | None, lesson: Lesson) -> None:
    """It opens at the first step that is not done."""
    done = steps_done(session.state.progress, lesson)
    label = f"{number}\u2003{lesson.title}" if number else str(lesson.title)
    if any(done):
        label += "\u2003" + text("lesson.done", done=sum(done), count=len(done))
    icon = "check_circle" if all(done) else "timelapse" if any(done) else "radio_button_unchecked"
    if st.button(label, key=f"lesson_{lesson.slug}", type="tertiary", icon=f":material/{icon}:"):
        step = 0 if all(done) else done.index(False)
        visitor.attempt(session, partial(homework.go_to, lesson=lesson, step=step))


def _ending(session: Session, lessons: list[Lesson]) -> None:
    left = [
        (number, lesson)
        for number, lesson in enumerate(lessons, start=1)
        if not all(steps_done(session.state.progress, lesson))
    ]
    count = len(lessons)
    if left:
        key = "lesson.some_done" if count > 1 else "lesson.one_left"
        say(text(key, done=count - len(left), count=count), "verdict")
        with st.container(key="contents", gap=None):
            for number, lesson in left:
                entry(session, number, lesson)
    else:
        say(text("lesson.all_done" if count > 1 else "lesson.one_done", count=count), "success")
    finished = (each for each in lessons if all(each is not other for _, other in left))
    st.markdown("\n".join(f"- **{each.title}** {each.takeaway.outline()}" for each in finished))
    st.markdown(text("lesson.next_up"))
    if st.button(text("page.free_play"), key="ending_free_play", type="primary"):
        visitor.attempt(session, lambda state: state.leave_lesson().updated(dialog=""))
