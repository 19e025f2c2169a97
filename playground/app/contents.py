"""The list of lessons with the student's progress, and the course's ending."""

from functools import partial
from itertools import groupby

import streamlit as st

from playground.app import visitor
from playground.app.render import say
from playground.lessons.files import all_lessons
from playground.lessons.lesson import Lesson
from playground.lessons.progress import steps_done
from playground.session import course
from playground.session.session import Session
from playground.session.state import State
from playground.text import text, text_or


def dialog() -> None:
    session = visitor.current()
    lessons, faults = all_lessons()
    if session.state.dialog == "ending":
        _ending(session, lessons)
        return
    with st.grid(2, key="contents"):
        for lecture, group in groupby(enumerate(lessons, start=1), lambda pair: pair[1].lecture):
            with st.container(gap=None):
                numbered = text("lesson.lecture", number=lecture)
                st.markdown(f"**{text_or(f'lesson.lecture{lecture}', numbered)}**")
                for number, lesson in group:
                    _entry(session, number, lesson)
    for fault in faults:
        say(fault, "fault")
    with st.expander(text("lesson.notation")):
        st.markdown(text("lesson.notation_text"))
    if any(any(steps_done(session.state.progress, lesson)) for lesson in lessons):
        with st.container(horizontal=True, vertical_alignment="center"):
            say(text("lesson.kept"))
            if st.button(text("lesson.forget"), key="forget", size="small"):
                session.apply(course.forgotten)
                st.rerun()


def _entry(session: Session, number: int, lesson: Lesson) -> None:
    """It opens at the first step that is not done."""
    done = steps_done(session.state.progress, lesson)
    label = f"{number}\u2003{lesson.title}"
    if any(done):
        label += "\u2003" + text("lesson.done", done=sum(done), count=len(done))
    icon = "check_circle" if all(done) else "timelapse" if any(done) else "radio_button_unchecked"
    if st.button(label, key=f"lesson_{lesson.slug}", type="tertiary", icon=f":material/{icon}:"):
        step = 0 if all(done) else done.index(False)
        session.apply(partial(State.go_to_lesson, lesson=lesson, step=step))
        st.rerun()


def _ending(session: Session, lessons: list[Lesson]) -> None:
    left = [
        (number, lesson)
        for number, lesson in enumerate(lessons, start=1)
        if not all(steps_done(session.state.progress, lesson))
    ]
    count = len(lessons)
    if left:
        say(text("lesson.some_done", done=count - len(left), count=count), "verdict")
        with st.container(key="contents", gap=None):
            for number, lesson in left:
                _entry(session, number, lesson)
    else:
        say(text("lesson.all_done", count=count), "success")
    finished = (each for each in lessons if all(each is not other for _, other in left))
    st.markdown("\n".join(f"- **{each.title}** {each.takeaway}" for each in finished))
    st.markdown(text("lesson.next_up"))
    if st.button(text("page.free_play"), key="ending_free_play", type="primary"):
        session.apply(lambda state: state.leave_lesson().updated(dialog=""))
        st.rerun()
