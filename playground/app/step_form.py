"""The boxes in which one step of a lesson is written. The card beside them is their preview."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

import streamlit as st

from playground.app import visitor
from playground.app.buttons import quiet_button
from playground.app.render import Page, say, write
from playground.controls import CONTROLS
from playground.lessons import drafts, edits, files, review
from playground.lessons.answers import LETTERS
from playground.lessons.drafts import Draft
from playground.lessons.edits import Table, wording
from playground.scene.framing import PANELS, TOOLS
from playground.session import staging, writing
from playground.session.state import State
from playground.text import text

Widget = Callable[[str, Any, str], object]  # of a field's name, its value and a key
KINDS = ("none", "choice", "number", "place", "line")


def line(name: str, value: str, key: str, **look: Any) -> None:
    st.text_input(value=value, key=key, live=True, autocomplete="off", **_aids(name) | look)


def paragraphs(name: str, value: str, key: str) -> None:
    st.text_area(value=value, height="content", key=key, **_aids(name))


def _aids(name: str) -> dict[str, Any]:
    return {"label": text(f"field.{name}"), "placeholder": text(f"example.{name}")}


@dataclass(frozen=True)
class Form:
    page: Page
    draft: Draft

    @property
    def at(self) -> int:
        return self.page.state.lesson_step

    @property
    def step(self) -> Table:
        return self.draft.steps[self.at]

    def key(self, name: str) -> str:
        """A box is never given a new value: it is replaced."""
        return f"write_{name}-{self.page.state.tries}-{self.page.state.language}"

    def _if_current(self, change: Callable[..., State]) -> Callable[..., State]:
        """What was meant for a form that has since been replaced changes nothing."""
        tries = self.page.state.tries
        return lambda state, *values: change(state, *values) if state.tries == tries else state

    def box(
        self, name: str, widget: Widget, value: Any, change: Callable[[Draft, Any], Draft]
    ) -> None:
        def send(state: State, new: Any) -> State:
            return writing.edited(state, lambda draft: change(draft, new), name)

        self.page.session.watch(f"write_{name}", self.key(name), value, self._if_current(send))
        widget(name, value, self.key(name))

    def step_box(
        self, name: str, widget: Widget, value: Any, edit: Callable[[Table, Any], Table]
    ) -> None:
        at = self.at
        self.box(
            name, widget, value, lambda draft, new: draft.edited(at, lambda step: edit(step, new))
        )

    def field(self, name: str, widget: Widget, value: Any, read: Callable[[Any], Any]) -> None:
        self.step_box(
            name, widget, value, lambda step, new: edits.changed(step, **{name: read(new)})
        )

    def prose(self, name: str) -> None:
        words = wording(self.step.get(name))
        self.step_box(name, paragraphs, words, lambda step, new: edits.reworded(step, name, new))

    def listed(self, name: str) -> None:
        self.field(name, line, _joined(self.step.get(name)), _split)

    def picks(self, name: str, labels: Mapping[str, str], chosen: tuple[str, ...]) -> None:
        def widget(name: str, _: object, key: str) -> None:
            st.multiselect(
                options=[*labels],
                default=chosen,
                format_func=labels.__getitem__,
                key=key,
                **_aids(name),
            )

        def read(picked: frozenset[str]) -> list[str]:
            return [each for each in dict.fromkeys([*chosen, *labels]) if each in picked]

        self.field(name, widget, frozenset(chosen), read)

    def rebuild(self, change: Callable[[Draft], Draft], at: int) -> Callable[..., State]:
        assert self.page.state.writing
        part = self.page.state.writing.part
        return self._if_current(partial(writing.rebuilt, change=change, at=at, part=part))

    def rebuild_step(self, edit: Callable[..., Table], **options: Any) -> Callable[..., State]:
        return self.rebuild(
            partial(Draft.edited, at=self.at, edit=partial(edit, **options)), self.at
        )

    def does(self, edit: Callable[..., Table], **options: Any) -> Callable[[], None]:
        return visitor.on_click(self.rebuild_step(edit, **options))


def _joined(given: Any) -> str:
    """Formulas or conditions, on one line."""
    return "; ".join(map(str, given)) if isinstance(given, list) else str(given or "")


def _split(words: str) -> list[str] | None:
    return [*filter(None, map(str.strip, re.split(r"[;；]|\band\b", words)))] or None


def _question(form: Form) -> None:
    form.prose("problem")
    form.prose("question")
    kind = "choice" if "choice" in form.step else form.step.get("guess")
    kind, key = kind if kind in KINDS else "none", form.key("kind")

    def switched(state: State, new: str) -> State:
        return form.rebuild_step(edits.answered_by, kind=new)(state)

    form.page.session.watch("write_kind", key, kind, switched)
    st.segmented_control(
        text("field.guess"),
        KINDS,
        default=kind,
        required=True,
        format_func=lambda name: text(f"write.kind_{name}"),
        key=key,
        size="small",
    )
    if kind == "choice":
        _choices(form)
    elif kind != "none":
        _estimate(form, kind)
    _review(form, review.of_question)


def _choices(form: Form) -> None:
    choices = edits.choices_of(form.step)
    for place, choice in enumerate(choices):
        with st.container(gap="xxsmall", key=f"choice_{place}"):
            with st.container(
                horizontal=True, vertical_alignment="center", wrap=False, gap="xsmall"
            ):
                _choice_box(form, place, "text", choice)
                is_right = choice.get("right") is True
                st.button(
                    text("write.right"),
                    key=f"write_right_{place}",
                    icon=f":material/{'check_circle' if is_right else 'radio_button_unchecked'}:",
                    type="primary" if is_right else "secondary",
                    on_click=form.does(edits.with_right_choice, place=place),
                )
                remove, can = form.does(edits.without_choice, place=place), len(choices) > 2
                quiet_button(text("write.remove"), f"write_remove_{place}", None, remove, can)
            _choice_box(form, place, "reply", choice)
    add, can = form.does(edits.with_another_choice), len(choices) < files.MOST_CHOICES
    quiet_button(text("write.another"), "write_another", "add", add, can)


def _choice_box(form: Form, place: int, name: str, choice: Table) -> None:
    def widget(_: str, value: str, key: str) -> None:
        label = text(f"write.{name}_of", letter=LETTERS[place])
        line(name, value, key, label=label, label_visibility="collapsed")

    edit = partial(edits.with_choice_reworded, place=place, name=name)
    form.step_box(f"{name}-{place}", widget, wording(choice.get(name)), edit)


def _estimate(form: Form, kind: str) -> None:
    if kind != "line":
        form.listed("truth")
    with st.container(horizontal=True, wrap=False, gap="xsmall"):
        form.field("within", line, str(form.step.get("within", "")), edits.as_number)
        if kind == "number":
            form.field("unit", line, str(form.step.get("unit", "")), lambda words: words or None)
    form.prose("reply")
    if kind != "line":
        _numbers(form)


def _task(form: Form) -> None:
    page = form.page
    assert page.state.step
    step = page.state.step
    form.prose("task")
    form.picks("controls", {name: text(f"setting.{name}") for name in CONTROLS}, step.controls)
    form.step_box(
        "goal",
        line,
        _joined(form.step.get("goal")),
        lambda step, new: edits.with_goal(step, _split(new)),
    )
    _numbers(form)
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        st.button(
            text("write.solve"),
            key="write_solve",
            size="small",
            disabled=not step.is_met(page.results) or page.state.experiment == step.experiment,
            on_click=visitor.on_click(writing.solved),
        )
        if "solution" in form.step:
            forget = form.does(edits.changed, solution=None)
            quiet_button(text("write.unsolve"), "write_unsolve", None, forget)
    _review(form, review.of_task)
    form.prose("hint")


def _explanation(form: Form) -> None:
    form.prose("explanation")
    form.listed("when")
    _numbers(form)
    form.field("formula", line, wording(form.step.get("formula")), lambda words: words or None)
    form.prose("write")
    _review(form, review.of_explanation)


def _picture(form: Form) -> None:
    assert form.page.state.step
    step = form.page.state.step
    panels, tools = step.framing.panels, step.framing.tools
    labels = {name: text(f"panel.{name}") for name in PANELS}
    form.picks("panels", labels, PANELS if panels is None else panels)
    labels = {name: text(f"control.{name}") for name in TOOLS}
    form.picks("tools", labels, TOOLS if tools is None else tools)

    def switch(name: str, value: bool, key: str) -> None:
        st.toggle(text(f"field.{name}"), value, key)

    form.field("before", switch, bool(step.before), lambda is_on: {} if is_on else None)
    form.field("own_sample", switch, step.own_sample, bool)
    say(text("write.setup"))


def _source(form: Form) -> None:
    def widget(name: str, value: str, key: str) -> None:
        st.text_area(text(f"field.{name}"), value, "content", key=key)

    say(text("write.source"))
    form.step_box(
        "source", widget, drafts.step_source(form.step), lambda _, new: drafts.step_from(new)
    )


def _numbers(form: Form) -> None:
    numbers = st.expander(
        text("write.numbers"), key="write_numbers", type="compact", on_change="rerun"
    )
    if numbers.open:
        with numbers:
            write(review.common_numbers(form.page.results))


def _review(form: Form, review_of: review.Review) -> None:
    page = form.page
    assert page.state.step
    with st.container(gap="xsmall", key="review"):
        for remark in review_of(page.state.step, staging.start_of(page.state, page.results)):
            write(remark)


PARTS: dict[str, Callable[[Form], None]] = dict(
    zip(writing.PARTS, (_question, _task, _explanation, _picture, _source), strict=True)
)
