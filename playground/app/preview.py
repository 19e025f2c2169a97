"""A table's first rows, with a card for each column on which its role and type are chosen."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import streamlit as st

from playground.app.render import not_markdown, say
from playground.data.readers.inspection import Card, Classes, Inspection
from playground.data.readers.roles import Choices
from playground.errors import brief
from playground.text import text

CARDS = 36
ROLES = ("input", "label", "trials", "failures", "unused")


def pick(
    key: str,
    label: str,
    options: Mapping[Any, str],
    value: Any,
    changed: Callable[[Any], None],
    **more: Any,
) -> None:
    """A list that shows `value`. Its key holds that, so it is replaced when a choice moves it."""
    values = [*options]
    key = f"{key}-{values.index(value)}"
    st.selectbox(
        not_markdown(label),
        [*range(len(values))],
        values.index(value),
        lambda at: options[values[at]],
        key=key,
        filter_mode=None,
        on_change=lambda: changed(values[st.session_state[key]]),
        **more,
    )


class Preview:
    """`change` takes new choices. `name` keeps keys apart."""

    def __init__(
        self, found: Inspection, choices: Choices, change: Callable[..., None], name: str
    ) -> None:
        self.found, self.cards, self.choices, self.change = found, found.cards, choices, change
        self.name = f"{name}-{hash((choices.sheet, choices.header, choices.decimal))}"
        self.label = next(card for card in self.cards if card.role == "label")
        self.inputs = [card.name for card in self.cards if card.role == "input"]

    def show(self) -> None:
        if self.found.classes:
            with st.container(horizontal=True):
                self._classes(self.found.classes)
        with st.container(horizontal=True, vertical_alignment="center"):
            say(text("upload.columns", count=f"{len(self.cards):,}"), "heading")
            for name, inputs in (("no_inputs", ()), ("proposed", None)):
                on_click = partial(self.change, inputs=inputs)
                st.button(text(f"upload.{name}"), name, on_click=on_click, size="small")
            first = self._first_card()
        with st.container(horizontal=True, key="cards", gap="xsmall"):
            for number, card in enumerate(self.cards[first : first + CARDS], start=first):
                with st.container(width=142, gap="xxsmall", key=f"card_{card.role}_{number}"):
                    self._card(card, number)

    def _first_card(self) -> int:
        count = len(self.cards)
        if count <= CARDS:
            return 0
        return st.selectbox(
            text("upload.page"),
            range(0, count, CARDS),
            format_func=lambda first: f"{first + 1}–{min(first + CARDS, count)}",
            key=f"cards-{self.name}",
            label_visibility="collapsed",
            width=130,
        )

    def _card(self, card: Card, number: int) -> None:
        role, name = card.role, brief(card.name)

        def picker(
            what: str, options: Mapping[Any, str], value: Any, changed: Any, **more: Any
        ) -> None:
            key, label = f"{what}{number}-{self.name}", text(f"upload.{what}", name=name)
            changed = partial(changed, card)
            pick(key, label, options, value, changed, label_visibility="collapsed", **more)

        say(name, "heading")
        say("\n".join(cell or "·" for cell in card.cells), "cells")
        options = {each: text(f"role.{each}") for each in ROLES}
        picker("role", options, role, self._give_role, disabled=role == "label")
        if role in ("input", "unused"):
            kinds = {False: text("role.number"), True: text("role.category")}
            picker("type", kinds, card.is_category, self._give_type)
        if card.levels:
            levels = {each: text("role.against", name=brief(each)) for each in card.levels}
            picker("reference", levels, card.reference, self._give_reference)
        say(text("upload.missing", count=f"{card.missing:,}"), "credit")
        if card.why_unused:
            say(text("upload.why", why=card.why_unused), "credit")

    def _give_role(self, card: Card, role: str) -> None:
        changes: dict[str, Any] = {"label": self.label.name}
        if role in ("input", "unused") or self.choices.inputs is not None:
            chosen = {*self.inputs, card.name} - ({card.name} if role != "input" else set())
            changes["inputs"] = [each.name for each in self.cards if each.name in chosen]
        if {role, card.role} & {"trials", "failures"}:
            changes |= {"trials": None, "failures": None}
        if role == "label":
            changes |= {"classes": None, "positive": None}
        if role not in ("input", "unused"):
            changes[role] = card.name
        self.change(**changes)

    def _give_type(self, card: Card, is_category: bool) -> None:
        choices, name = self.choices, card.name
        categorical, numeric = (
            [each for each in names if each != name] + [name] * is_wanted
            for names, is_wanted in (
                (choices.categorical, is_category),
                (choices.numeric, not is_category),
            )
        )
        others = {each: level for each, level in choices.reference.items() if each != name}
        # Its role stays as it is shown, whatever would now be proposed.
        self.change(categorical=categorical, numeric=numeric, reference=others, inputs=self.inputs)

    def _give_reference(self, card: Card, level: Any) -> None:
        self.change(reference={**self.choices.reference, card.name: level})

    def _classes(self, classes: Classes) -> None:
        counts, order = classes
        key = f"classes-{self.name}-{self.cards.index(self.label)}"
        st.multiselect(
            not_markdown(text("upload.classes", name=brief(self.label.name))),
            sorted(counts, key=lambda name: name not in order),
            order,
            lambda name: f"{name} ({counts.get(name, 0):,})",
            key=key,
            placeholder="",
            on_change=lambda: self.change(classes=st.session_state[key], positive=None),
        )
        if len(order) == 2:
            pick(
                f"positive-{self.name}-{hash(tuple(order))}",
                text("upload.positive"),
                {name: name for name in order},
                self.choices.positive if self.choices.positive in order else order[1],
                lambda name: self.change(positive=name),
                width=220,
            )
