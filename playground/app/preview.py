"""A table's first rows, with a card for each column on which its role and type are chosen."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import streamlit as st

from playground import limits
from playground.app.render import not_markdown, say
from playground.data.readers.labels import Categories
from playground.data.readers.roles import Choices, Roles
from playground.data.readers.table import Column, Table
from playground.errors import brief
from playground.text import text

SHOWN_ROWS, CARDS = 4, 36
LISTED_CLASSES = 200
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
    """`change` takes new choices, and `latest` remembers slow results. `name` keeps keys apart."""

    def __init__(
        self,
        table: Table,
        choices: Choices,
        change: Callable[..., None],
        latest: Callable[..., Any],
        name: str,
    ) -> None:
        self.table, self.choices, self.change, self.latest = table, choices, change, latest
        self.name = f"{name}-{hash((choices.sheet, choices.header, choices.decimal))}"
        self.roles = Roles(table, choices)

    def show(self) -> None:
        columns, roles = self.table.columns, self.roles
        if not (roles.trials or roles.failures):
            with st.container(horizontal=True):
                self._classes()
        with st.container(horizontal=True, vertical_alignment="center"):
            say(text("upload.columns", count=f"{len(columns):,}"), "heading")
            for name, inputs in (("no_inputs", ()), ("proposed", None)):
                on_click = partial(self.change, inputs=inputs)
                st.button(text(f"upload.{name}"), name, on_click=on_click, size="small")
            first = self._first_card()
        with st.container(horizontal=True, key="cards", gap="xsmall"):
            for number, column in enumerate(columns[first : first + CARDS], start=first):
                with st.container(
                    width=142, gap="xxsmall", key=f"card_{self._role(column)}_{number}"
                ):
                    self._card(column, number)

    def _first_card(self) -> int:
        count = len(self.table.columns)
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

    def _role(self, column: Column) -> str:
        roles = self.roles
        single = {roles.label: "label", roles.trials: "trials", roles.failures: "failures"}
        return single.get(column, "input" if column in roles.inputs else "unused")

    def _card(self, column: Column, number: int) -> None:
        table, role, name = self.table, self._role(column), brief(column.name)

        def picker(
            what: str, options: Mapping[Any, str], value: Any, changed: Any, **more: Any
        ) -> None:
            key, label = f"{what}{number}-{self.name}", text(f"upload.{what}", name=name)
            pick(
                key,
                label,
                options,
                value,
                partial(changed, column),
                label_visibility="collapsed",
                **more,
            )

        cells = table.body[table.rows[:SHOWN_ROWS], column.place].tolist()
        say(name, "heading")
        say("\n".join(brief(" ".join(cell.split()), 17) or "·" for cell in cells), "cells")
        options = {each: text(f"role.{each}") for each in ROLES}
        picker("role", options, role, self._give_role, disabled=role == "label")
        is_category = self.roles.is_category(column)
        if role in ("input", "unused"):
            kinds = {False: text("role.number"), True: text("role.category")}
            picker("type", kinds, is_category, self._give_type)
        if role == "input" and is_category and column.distinct <= 2 * limits.LEVELS:
            found = self._values(column)
            places = found.in_order(found.without_strays(most=1))
            chosen = self.roles.reference.get(column, found.names[places[0]] if places else None)
            levels = {each: text("role.against", name=brief(each)) for each in found.names}
            if (place := found.place_of(chosen)) is not None:
                picker("reference", levels, found.names[place], self._give_reference)
        say(text("upload.missing", count=f"{column.missing:,}"), "credit")
        if role == "unused":
            why = self.roles.unused.get(column) or self.roles.objection(column)
            say(text("upload.why", why=why or text("unused.chosen")), "credit")

    def _values(self, column: Column, kept: tuple[Any, ...] = ()) -> Categories:
        read = partial(Categories.read, self.table, column, kept, column != self.roles.label)
        return self.latest(column, (self.table, kept, self.roles.label), read)

    def _give_role(self, column: Column, role: str) -> None:
        roles, choices = self.roles, self.choices
        changes: dict[str, Any] = {"label": roles.label.name}
        if role in ("input", "unused") or choices.inputs is not None:
            chosen = {*roles.inputs, column} if role == "input" else set(roles.inputs) - {column}
            changes["inputs"] = [each.name for each in self.table.columns if each in chosen]
        if role in ("trials", "failures") or column in (roles.trials, roles.failures):
            changes |= {"trials": None, "failures": None}
        if role == "label":
            changes |= {"classes": None, "positive": None}
        if role not in ("input", "unused"):
            changes[role] = column.name
        self.change(**changes)

    def _give_type(self, column: Column, is_category: bool) -> None:
        choices, name = self.choices, column.name
        categorical, numeric = (
            [each for each in names if each != name] + [name] * is_wanted
            for names, is_wanted in (
                (choices.categorical, is_category),
                (choices.numeric, not is_category),
            )
        )
        reference = {each: level for each, level in choices.reference.items() if each != name}
        # Its role stays as it is shown, whatever would now be proposed.
        inputs = [each.name for each in self.roles.inputs]
        self.change(categorical=categorical, numeric=numeric, reference=reference, inputs=inputs)

    def _give_reference(self, column: Column, level: Any) -> None:
        self.change(reference={**self.choices.reference, column.name: level})

    def _classes(self) -> None:
        label, classes = self.roles.label, self.choices.classes
        found = self._values(label, tuple(classes or ()))
        if len(found.names) > LISTED_CLASSES:
            return
        counts = dict(zip(map(str, found.names), found.counts.tolist(), strict=True)) | found.blanks
        places = found.without_strays() if classes is None else [*map(found.place_of, classes)]
        order = [
            str(found.names[at]) for at in found.in_order([at for at in places if at is not None])
        ]
        key = f"classes-{self.name}-{label.place}"
        st.multiselect(
            not_markdown(text("upload.classes", name=brief(label.name))),
            sorted(counts, key=lambda name: name not in order),
            order,
            lambda name: f"{name} ({counts.get(name, 0):,})",
            key=key,
            placeholder="",
            on_change=lambda: self.change(classes=st.session_state[key], positive=None),
        )
        if len(order) == 2:
            chosen = self.choices.positive if self.choices.positive in order else order[1]
            options, key = (
                {name: name for name in order},
                f"positive-{self.name}-{hash(tuple(order))}",
            )
            pick(
                key,
                text("upload.positive"),
                options,
                chosen,
                lambda name: self.change(positive=name),
                width=220,
            )
