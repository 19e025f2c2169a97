"""A student's homework: their name, its lessons, and handing in."""

from functools import partial

import streamlit as st

from playground import limits
from playground.app import contents, visitor
from playground.app.downloads import download, file_name
from playground.app.progress import progress_bar
from playground.app.render import say
from playground.classroom import hand_in
from playground.classroom.homework import Homework
from playground.classroom.samples import find_sample
from playground.classroom.student import Student
from playground.lessons.progress import steps_done
from playground.session import homework as homeworks
from playground.session.session import Session
from playground.session.state import State
from playground.text import text


def find_due_sample(session: Session, state: State) -> State:
    assert state.lesson
    assert state.student
    progress = progress_bar("sample", text("homework.sampling"))
    sample = find_sample(state.lesson, state.student.name, progress)
    progress(1)
    return session.apply(partial(homeworks.with_sample, lesson=state.lesson, sample=sample))


def dialog() -> None:
    session = visitor.current()
    state = session.state
    if not state.homework:
        _cleared()
        return
    say(state.homework.title, "heading")
    if state.student:
        _work(session, state.homework, state.student)
    else:
        say(text("homework.welcome", count=len(state.homework.lessons)))
        _name_form(session, state.homework, "")
    with st.expander(text("homework.elsewhere"), type="compact", key="elsewhere"):
        contents.file_picker(session, text("homework.restore"))


def _cleared() -> None:
    say(text("homework.cleared"), "success")
    if unsaved := st.session_state.get("unsaved"):  # until this dialog is closed
        name, content = unsaved
        say(text("homework.last_chance"), "verdict")
        download(text("homework.download"), "hand_in", name, lambda: content, type="primary")


def _work(session: Session, homework: Homework, student: Student) -> None:
    lessons = student.lessons(homework)
    done = [each for lesson in lessons for each in steps_done(session.state.progress, lesson)]
    words = text("homework.so_far", name=student.name, done=sum(done), count=len(done))
    say(words, "success" if all(done) else "reading")
    with st.container(key="contents", gap=None):
        for number, lesson in enumerate(lessons, start=1):
            contents.entry(session, number, lesson)
    say(text("homework.counts"))
    name = file_name(f"{student.name} {homework.outline.title}", ".json")

    def content() -> bytes:
        session.handed_in = student.work(homework, session.state.progress)
        return hand_in.encode(session.handed_in)

    with st.container(horizontal=True, horizontal_alignment="distribute"):
        download(text("homework.download"), "hand_in", name, content, type="primary")
        if st.button(text("homework.clear"), key="clear_computer", icon=":material/logout:"):
            work = student.work(homework, session.state.progress)
            if work.steps != (session.handed_in.steps if session.handed_in else {}):
                st.session_state["unsaved"] = name, hand_in.encode(work)
            st.session_state.pop("marking", None)
            session.handed_in = None
            visitor.attempt(session, homeworks.signed_out)
    say(text("homework.kept"))
    say(text("page.unkept"), "unkept")
    with st.expander(text("homework.rename"), type="compact", key="rename"):
        if homework.outline.own_samples:
            say(text("homework.rename_samples"), "verdict")
        _name_form(session, homework, student.name)


def _name_form(session: Session, homework: Homework, name: str) -> None:
    with st.form(f"name-{name}", border=False):
        label = text(
            "homework.name_for_sample" if homework.outline.own_samples else "homework.name"
        )
        typed = st.text_input(
            label, name, limits.NAME_CHARACTERS, "student_name", autocomplete="off"
        )
        label = text("homework.save_name" if name else "homework.begin")
        if st.form_submit_button(label, key="begin_homework", type="primary"):
            visitor.attempt(session, partial(homeworks.named, name=typed))
