"""A lesson's card beside the stage, and the list of lessons."""

from itertools import groupby

import streamlit as st

from playground.lessons.files import Lesson, all_lessons
from playground.study import Study
from playground.text import text, text_or
from playground.ui import controls, markup
from playground.ui.visit import current


def _go(lesson: Lesson, step: int = 0) -> None:
    current().go_to_lesson(lesson, step)


def contents() -> None:
    visit = current()
    lessons, faults = all_lessons(controls.CONTROLS)
    with st.grid(2, key="contents"):
        for lecture, group in groupby(enumerate(lessons, start=1), lambda pair: pair[1].lecture):
            with st.container(gap=None):
                numbered = text("lesson.lecture", number=lecture)
                st.markdown(f"**{text_or(f'lesson.lecture{lecture}', numbered)}**")
                for number, lesson in group:
                    if st.button(
                        f"{number}\u2003{lesson.title}",
                        key=f"lesson_{lesson.slug}",
                        type="tertiary",
                    ):
                        visit.go_to_lesson(lesson)
                        st.rerun()
    for fault in faults:
        markup.say(fault, "fault")
    with st.expander(text("lesson.notation")):
        st.markdown(text("lesson.notation_text"))


def card(study: Study, lesson: Lesson) -> None:
    visit = current()
    step = lesson.steps[visit.lesson_step]
    st.subheader(str(lesson.title), anchor=False)
    _navigation(lesson, visit.lesson_step)
    st.markdown(f"**{text('lesson.predict')}** {step.question.filled(study)}")
    st.markdown(f"**{text('lesson.try')}** {step.task.filled(study)}")
    with st.container(key="lesson_controls"):
        controls.show(study, *step.controls)
    is_met = step.is_met(study)
    visit.revealed |= is_met
    if step.goal:
        markup.say(
            text("lesson.met" if is_met else "lesson.not_met"), "success" if is_met else "note"
        )
    if visit.revealed:
        with st.container(key="explanation"):
            st.markdown(f"**{text('lesson.why')}** {step.explanation.filled(study)}")
            if step.formula:
                st.latex(step.formula)
    else:
        st.button(
            text("lesson.reveal"),
            key="reveal",
            size="small",
            on_click=lambda: setattr(current(), "revealed", True),
        )
    st.button(
        text("lesson.open"),
        key="open_in_playground",
        type="tertiary",
        icon=":material/open_in_full:",
        on_click=lambda: current().leave_lesson(keep=True),
    )


def _navigation(lesson: Lesson, step: int) -> None:
    places = [
        (each, number)
        for each in all_lessons(controls.CONTROLS)[0]
        for number in range(len(each.steps))
    ]
    here = next(
        (
            at
            for at, (each, number) in enumerate(places)
            if (each.slug, number) == (lesson.slug, step)
        ),
        -1,
    )
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        st.button(
            text("lesson.previous"),
            key="previous",
            size="small",
            disabled=here <= 0,
            on_click=_go,
            args=places[here - 1],
        )
        markup.say(text("lesson.place", step=step + 1, count=len(lesson.steps)), "place")
        is_last = here + 1 == len(places)
        label = text("lesson.next_lesson" if step + 1 == len(lesson.steps) else "lesson.next")
        st.button(
            label,
            key="next",
            size="small",
            disabled=is_last,
            on_click=_go,
            args=places[(here + 1) % len(places)],
        )
