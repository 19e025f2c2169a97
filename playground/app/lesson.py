"""A lesson's card beside the stage, and the list of lessons."""

from functools import partial
from itertools import groupby

import streamlit as st

from playground.app import visitor
from playground.app.render import Page, say
from playground.lessons.files import Lesson, all_lessons
from playground.session.state import State
from playground.text import text, text_or


def dialog() -> None:
    session = visitor.current()
    lessons, faults = all_lessons()
    with st.grid(2, key="contents"):
        for lecture, group in groupby(enumerate(lessons, start=1), lambda pair: pair[1].lecture):
            with st.container(gap=None):
                numbered = text("lesson.lecture", number=lecture)
                st.markdown(f"**{text_or(f'lesson.lecture{lecture}', numbered)}**")
                for number, lesson in group:
                    label = f"{number}\u2003{lesson.title}"
                    if st.button(label, key=f"lesson_{lesson.slug}", type="tertiary"):
                        session.apply(partial(State.go_to_lesson, lesson=lesson))
                        st.rerun()
    for fault in faults:
        say(fault, "fault")
    with st.expander(text("lesson.notation")):
        st.markdown(text("lesson.notation_text"))


def card(page: Page, lesson: Lesson) -> None:
    results, number = page.results, page.state.lesson_step
    step, reveal = lesson.steps[number], partial(State.reveal, lesson=lesson, step=number)
    st.subheader(str(lesson.title), anchor=False)
    _navigation(lesson, number)
    st.markdown(f"**{text('lesson.predict')}** {step.question.filled(results)}")
    st.markdown(f"**{text('lesson.try')}** {step.task.filled(results)}")
    with st.container(key="lesson_controls"):
        page.controls(*(name for name in step.controls if name != "view"))  # that is by the plot
    if is_met := step.is_met(results):
        page.session.apply(reveal)
    if step.goal:
        say(text("lesson.met" if is_met else "lesson.not_met"), "success" if is_met else "note")
    if is_met or page.state.revealed:
        with st.container(key="explanation"):
            st.markdown(f"**{text('lesson.why')}** {step.explanation.filled(results)}")
            if step.formula:
                st.latex(step.formula)
    else:
        label = text("lesson.reveal")
        st.button(label, key="reveal", size="small", on_click=visitor.on_click(reveal))
    st.button(
        text("lesson.open"),
        key="open_in_playground",
        type="tertiary",
        icon=":material/open_in_full:",
        on_click=visitor.on_click(lambda state: state.leave_lesson(keep=True)),
    )


def _navigation(lesson: Lesson, step: int) -> None:
    places = [(each, number) for each in all_lessons()[0] for number in range(len(each.steps))]
    slugs = [(each.slug, number) for each, number in places]
    here = slugs.index((lesson.slug, step)) if (lesson.slug, step) in slugs else -1

    def button(label: str, key: str, at: int) -> None:
        go = visitor.on_click(lambda state: state.go_to_lesson(*places[at]))
        st.button(label, key=key, size="small", disabled=not 0 <= at < len(places), on_click=go)

    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        button(text("lesson.previous"), "previous", here - 1)
        say(text("lesson.place", step=step + 1, count=len(lesson.steps)), "place")
        label = text("lesson.next_lesson" if step + 1 == len(lesson.steps) else "lesson.next")
        button(label, "next", here + 1)
