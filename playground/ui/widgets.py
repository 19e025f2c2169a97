"""Streamlit widgets tied to the settings, which stay the one source of their values."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import streamlit as st

from playground.settings import bounds
from playground.text import text
from playground.ui.visit import current
from playground.views.words import number

Changes = Callable[[Any], Mapping[str, Any]]


def tie(
    widget: Callable[..., Any], name: str, label: str, value: Any, changes: Changes, **options: Any
) -> None:
    """Show `value`; when the user picks another, apply `changes` of it."""
    visit = current()
    # Streamlit remembers a choice by its label, so other labels or bounds need another widget.
    shape = [options.get(part) for part in ("options", "min_value", "max_value", "step")]
    labels = [*map(options.get("format_func", str), shape[0] or ())]
    key = f"{name}-{abs(hash(repr([shape, labels]))):x}"
    if key not in st.session_state or st.session_state[key] != value:
        st.session_state[key] = value

    def apply() -> None:
        if current() is visit:
            visit.change(**changes(st.session_state[key]))

    widget(label, key=key, on_change=apply, **options)


def setting(widget: Callable[..., Any], name: str, **options: Any) -> None:
    value = getattr(current().settings, name)
    tie(widget, name, text(f"setting.{name}"), value, lambda new: {name: new}, **options)


def choice(
    name: str, options: Sequence[str], widget: Callable[..., Any] = st.selectbox, **more: Any
) -> None:
    labels = {option: text(f"{name}.{option}") for option in options}
    more |= {"filter_mode": None} if widget == st.selectbox else {"required": True}
    setting(widget, name, options=list(options), format_func=labels.get, **more)


def slider(name: str, step: float, **options: Any) -> None:
    rule = bounds(name)
    kind = int if rule.whole else float
    setting(
        st.slider, name, min_value=kind(rule.low), max_value=kind(rule.high), step=step, **options
    )


def ladder(
    name: str, rungs: Sequence[float], label: Callable[[Any], str] = number, **options: Any
) -> None:
    """A slider over chosen values, such as a log scale, plus whatever value a link has set."""
    values = sorted({*rungs, getattr(current().settings, name)})
    labels = {value: label(value) for value in values}
    if len(set(labels.values())) < len(values):
        labels = {value: repr(value) for value in values}
    setting(st.select_slider, name, options=values, format_func=labels.get, **options)


def action(name: str, changes: Callable[[], Mapping[str, Any]], **options: Any) -> None:
    st.button(
        text(f"action.{name}"), key=name, on_click=lambda: current().change(**changes()), **options
    )
