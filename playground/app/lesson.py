"""A lesson's card, and its derivation beside the plot."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property, partial

import streamlit as st

from playground import limits
from playground.app import class_card, visitor
from playground.app.buttons import quiet_button, sets
from playground.app.render import Page, say
from playground.errors import InputError
from playground.experiment.results import Results
from playground.lessons.answers import LETTERS, Amount, Answer, Choices, Guess
from playground.lessons.glossary import Glossary
from playground.lessons.lesson import Formula, Lesson, Step
from playground.lessons.notation import in_letters, written
from playground.lessons.progress import Record, key_of
from playground.lessons.prose import Prose
from playground.session import course, homework, staging, voting
from playground.session.state import State
from playground.text import sentences, text


@dataclass(frozen=True)
class Card:
    page: Page
    lesson: Lesson
    number: int
    glossary: Glossary = field(default_factory=Glossary)

    @property
    def step(self) -> Step:
        return self.lesson.steps[self.number]

    @property
    def place(self) -> course.Place:
        return self.lesson, self.number

    @property
    def asked_of(self) -> Results:
        """A question that takes an answer keeps the numbers with which it was asked."""
        page = self.page
        return staging.start_of(page.state, page.results) if self.step.answer else page.results

    @cached_property
    def record(self) -> Record:
        """With the goal noted, if this run meets it."""
        state = self.page.state
        if self.step.is_only_read and state.has_heard:  # any sooner, it could hide the browser's
            self.page.session.apply(partial(course.recorded, place=self.place))
            return state.record._replace(was_seen=True)
        if state.record.is_met or state.is_hidden or not self.step.is_met(self.page.results):
            return state.record
        self.page.session.apply(partial(course.met, place=self.place, experiment=state.experiment))
        return state.record._replace(was_seen=True, is_met=True)

    def key(self, name: str) -> str:
        """A widget's, so that nothing typed or opened is left over for another step or try."""
        return f"{name}-{key_of(*self.place)}-{self.page.state.tries}"

    def write(self, words: Prose, results: Results, lead: str = "") -> None:
        if words:
            lead = lead and f"**{text(f'lesson.{lead}')}** "
            st.markdown(lead + self.glossary.marked(words.filled(results)))

    def does(self, change: Callable[..., State], **options: object) -> Callable[[], None]:
        return visitor.on_click(partial(change, place=self.place, **options))

    def show(self) -> None:
        state, step = self.page.state, self.step
        presence = state.presence
        record = state.hosting if presence and presence.is_teacher else None
        if record:
            class_card.activity_picker(record.plan)
        if presence and presence.activity != "lesson":
            class_card.activity(self.page, presence)
            return
        with st.container(key="lesson_title"):
            st.subheader(str(self.lesson.title), anchor=False)
        if state.writing:
            say(text("write.preview"), "credit")
        elif presence and presence.is_led and not record:
            say(text("lesson.place", step=self.number + 1, count=len(self.lesson.steps)), "place")
        else:
            self._navigation()
        if record:
            class_card.pace(record, len(self.lesson.steps))
        if record and step.answer:  # above the words, so that they are always in the same place
            class_card.ballot(record)
        homework_slugs = state.homework.outline.slugs if state.homework else ()
        if self.lesson.slug in homework_slugs and not self.lesson.scope:
            say(text("homework.apart"), "verdict")
        is_check = self.lesson.takeaway and step is self.lesson.steps[-1]
        if is_check:
            with st.container(key="takeaway"):
                self.write(self.lesson.takeaway, self.page.results, "takeaway")
        if step.problem and step.answer and not state.is_hidden:  # to make room for what follows
            with st.expander(text("lesson.problem"), key=self.key("problem"), type="compact"):
                st.markdown(Glossary().marked(step.problem.filled(self.asked_of)))
        else:
            self.write(step.problem, self.asked_of)
        self.write(step.question, self.asked_of, "check" if is_check else "predict")
        if step.answer and record:
            class_card.options(self.page, step.answer)
            class_card.tally(self.page, record, step.answer, is_chart=False)
        if step.answer and state.record.guess is None:
            if not (presence and presence.is_led and (record or class_card.has_answered(presence))):
                self._form(step.answer)
            elif state.message:
                say(state.message, "fault")
            return
        if step.answer:
            self._verdict(step.answer, state.record.guess or ())
        self._task()
        self._written()
        if state.is_in_homework and step.answer and not self.record.final:
            say(text("homework.skipped"), "verdict")
        elif state.is_in_homework and step.goal and self.record.was_shown and not self.record.proof:
            say(text("homework.shown"), "verdict")
        quiet_button(text("lesson.restart"), "restart", "replay", self.does(course.restarted))

    def _navigation(self) -> None:
        state = self.page.state
        places = [(each, at) for each in course.route(state) for at in range(len(each.steps))]
        keys = [key_of(*place) for place in places]
        here = keys.index(key_of(*self.place)) if key_of(*self.place) in keys else -1

        def go(at: int) -> Callable[[], None]:
            return visitor.on_click(lambda now: homework.go_to(now, *places[at]))

        count, is_end = len(self.lesson.steps), here == len(places) - 1
        label = "finish" if is_end else "next_lesson" if self.number + 1 == count else "next"
        ending = "class" if state.presence else "homework" if state.is_in_homework else "ending"
        with st.container(
            horizontal=True, vertical_alignment="center", wrap=False, gap="xsmall", key="navigation"
        ):
            back = text("lesson.previous")
            st.button(back, key="previous", size="small", disabled=here < 1, on_click=go(here - 1))
            say(text("lesson.place", step=self.number + 1, count=count), "place")
            st.button(
                text(f"lesson.{label}"),
                key="lesson_next",
                size="small",
                type="primary" if self.record.is_done(self.step) else "secondary",
                disabled=is_end and bool(state.presence and not state.presence.is_teacher),
                on_click=sets(dialog=ending) if is_end else go(here + 1),
            )

    def _form(self, answer: Answer) -> None:
        key, place = self.key("guess"), self.place

        def guess() -> Guess | None:
            entered = st.session_state.get(key)
            if answer.clicks:
                return None
            if entered in (None, ""):
                raise InputError.of("guess_missing")
            return answer.read(entered) if isinstance(answer, Amount) else (float(entered),)

        with st.form(self.key("form"), border=False):
            with st.container(key="answer"):
                self._entry(answer, key)
            if self.page.state.message:
                say(self.page.state.message, "fault")
            with st.container(horizontal=True, vertical_alignment="center"):
                presence = self.page.state.presence
                give = voting.voted if presence else course.commit
                commit = visitor.on_click(lambda state: give(state, place, guess()))
                label, skip = text("lesson.commit"), self.does(course.commit, guess=())
                st.form_submit_button(label, key="commit", type="primary", on_click=commit)
                if not (presence and presence.is_led):
                    st.form_submit_button(
                        text("lesson.skip"), key="skip", type="tertiary", on_click=skip
                    )

    def _entry(self, answer: Answer, key: str) -> None:
        label = text("lesson.your_guess")
        if isinstance(answer, Choices):
            words = [option.words.filled(self.asked_of) for option in answer.options]
            if self.page.state.presence:  # as the projector names them
                words = [
                    f"**{letter}**\u2003{each}"
                    for letter, each in zip(LETTERS, words, strict=False)
                ]
            places, write = range(len(words)), words.__getitem__
            st.radio(label, places, None, write, key, label_visibility="collapsed")
        elif isinstance(answer, Amount):
            unit = f" ({answer.unit.strip()})" * bool(answer.unit)
            st.text_input(label + unit, key=key, autocomplete="off", width=180)
        else:
            is_drawn = answer.fits(self.page.state.sketch)
            name = "drawn" if is_drawn else "draw_line" if answer.clicks == 2 else "draw_place"
            say(text(f"lesson.{name}"), "success" if is_drawn else "note")

    def _verdict(self, answer: Answer, guess: Guess) -> None:
        is_right, comparison = answer.judge(guess, self.asked_of)
        opening = "right" if is_right else "wrong" if guess else "skipped"
        with st.container(key="explanation", gap="xsmall"):
            is_led = self.page.state.presence and self.page.state.presence.is_led
            said = sentences([text(f"lesson.{opening}")] * bool(guess or not is_led) + [comparison])
            say(said, "success" if is_right else "verdict" if guess else "reading")
            for reply in answer.replies(guess):
                self.write(reply, self.asked_of)

    def _task(self) -> None:
        page, step = self.page, self.step
        results, record = page.results, self.record
        self.write(step.task, results, "try")
        with st.container(key="lesson_controls"):  # the choice of view stays by the plot
            page.controls(*(name for name in step.controls if name != "view"))
        conclusion = step.conclusion(results, record.has_earned(step))
        is_explained = conclusion is step.explanation
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key="goal"):
            if step.goal:
                key = "met" if step.is_met(results) else "was_met" if record.is_met else "not_met"
                say(text(f"lesson.{key}"), "success" if record.is_met else "note")
            if step.hint and not record.is_met:
                with st.popover(text("lesson.hint"), key=self.key("hint"), size="small"):
                    st.markdown(step.hint.filled(results))
            is_over = is_explained or (not step.explanation.words and step.is_met(results))
            if step.solution and not is_over:
                quiet_button(text("lesson.show_me"), "show_me", None, self.does(course.solved))
            elif (
                not (step.answer or is_explained)
                and step.conclusion(results, True) is step.explanation
            ):
                why = self.does(course.commit, guess=())
                st.button(text("lesson.reveal"), key="reveal", size="small", on_click=why)
        if conclusion:
            with st.container(key="conclusion" if step.answer else "explanation", gap="xsmall"):
                self.write(conclusion.words, results, "why" * is_explained)
                if is_explained and step.formula.ours:
                    self._formula(step.formula)
                    self._notation_switch("notation_of_formula")

    def _written(self) -> None:
        if not self.step.write:
            return
        key, place, words = self.key("written"), self.place, self.record.written
        self.write(self.step.write, self.page.results, "write")
        self.page.session.watch(
            "written", key, words, lambda state, new: course.written(state, place, new)
        )
        st.text_area(
            text("lesson.your_words"),
            words,
            max_chars=limits.WRITTEN_CHARACTERS,
            key=key,
            label_visibility="collapsed",
        )

    def _formula(self, formula: Formula) -> None:
        if formula.ours:
            st.latex(written(formula, self.page.state.notation))

    def _notation_switch(self, key: str) -> None:
        is_lees = self.page.state.notation == "lee"
        switch = sets(notation="ng" if is_lees else "lee")
        quiet_button(
            text("lesson.to_ng" if is_lees else "lesson.to_lee"), key, "swap_horiz", switch
        )
        if is_lees:
            say(text("lesson.lees_letters"), "credit")

    def derivation(self) -> None:
        page, lines = self.page, self.step.derivation
        shown = min(page.state.record.lines, len(lines))
        with st.container(key="view", gap="xsmall"), st.container(key="derivation", gap="xsmall"):
            for line, working in zip(
                lines, staging.workings(page.state, page.results), strict=False
            ):
                words = in_letters(line.words.filled(page.results), page.state.notation)
                st.markdown(self.glossary.marked(words))
                with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
                    self._formula(line.formula)
                    page.show(filter(None, [working]))
            with st.container(horizontal=True, vertical_alignment="center"):
                st.button(
                    text("lesson.next_line", line=shown, count=len(lines)),
                    key="next_line",
                    size="small",
                    type="primary" if shown < len(lines) else "secondary",
                    disabled=shown == len(lines),
                    on_click=self.does(course.recorded, lines=shown + 1),
                )
                self._notation_switch("notation")
