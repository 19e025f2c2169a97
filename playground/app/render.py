"""Elements as Streamlit's widgets. Words may be users' own, so they never go in as Markdown."""

import re
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar

import streamlit as st

from playground.app import components, internals, point_table, visitor
from playground.controls import CONTROLS
from playground.elements.content import (
    Chart,
    Code,
    Columns,
    Element,
    IntervalTable,
    Popover,
    ProseTable,
    Row,
    Tabs,
    Text,
    TextKind,
    TextTable,
)
from playground.elements.inputs import (
    Button,
    Choice,
    Dropdown,
    Input,
    NumberBox,
    Pills,
    PointTable,
    Segments,
    Slider,
    TextBox,
    Toggle,
)
from playground.elements.markup import markup
from playground.experiment.results import Results
from playground.hosting import priority
from playground.hosting.memory import NoRoomError
from playground.session.drawn import Build, Drawn
from playground.session.session import Session
from playground.session.state import State
from playground.text import text

T = TypeVar("T")
SLOW_CHART_SECONDS = 0.25
PLOT_CONFIG = {"showSendToCloud": False, "displaylogo": False, "displayModeBar": False}


def say(words: str, kind: TextKind = "note") -> None:
    write(Text(words, kind))


def write(shown: Text | TextTable) -> None:
    st.html(markup(shown))


@contextmanager
def refusals(name: str) -> Iterator[None]:
    """Work for which the server has no room leaves the reason in its place."""
    try:
        yield
    except NoRoomError as fault:
        say(str(fault), "fault")
        st.button(text("action.try_again"), key=f"again-{name}", size="small")


def not_markdown(words: str) -> str:
    """Links and emoji are found even in escaped text, so an invisible joiner breaks them up.

    Both reach screen readers too, so punctuation that cannot be markup gets neither.
    """
    special = r"(?![(),]|\b-\b|[.:?](?: |$))[!-/:-@\[-`{-~]"
    return re.sub(special, lambda found: f"\u2060\\{found[0]}\u2060", words)


@dataclass(frozen=True)
class Page:
    """One rerun's snapshot of the visitor, from which all of its elements are drawn."""

    session: Session
    state: State
    results: Results
    drawn: Drawn

    @property
    def is_dark(self) -> bool:
        is_dark = self.state.is_dark
        return st.context.theme.type == "dark" if is_dark is None else is_dark

    def asks(self, question: Callable[[Results], T]) -> T:
        """About the experiment, so that the page is redrawn when the answer changes."""
        return self.drawn.asks(question, self.results)

    def controls(self, *names: str) -> None:
        for name in names:
            self.control(name, CONTROLS[name].elements)

    def control(self, name: str, build: Build) -> None:
        if elements := self.drawn.shows(build, self.results):
            with st.container(key=f"control_{name}", gap="xsmall"):
                self.show(elements)

    def part(self, build: Build) -> None:
        self.show(self.drawn.shows(build, self.results))

    def show(self, elements: Iterable[Element]) -> None:
        for element in elements:
            _RENDERERS[type(element)](self, element)

    def _common(self, shown: Input) -> dict[str, Any]:
        key = self.drawn.keys[shown.name] = self.session.key_for(shown, self.state)
        return {
            "label": not_markdown(shown.label),
            "key": key,
            "help": shown.help,
            "label_visibility": "visible" if shown.shows_label else "collapsed",
        }

    def _choice(self, shown: Choice) -> dict[str, Any]:
        return self._common(shown) | {"options": [*shown.options], "format_func": shown.options.get}

    def _row(self, row: Row) -> None:
        with st.container(
            horizontal=True, key=row.name, gap=row.gap, vertical_alignment=row.align, wrap=row.wraps
        ):
            self.show(row.children)

    def _columns(self, columns: Columns) -> None:
        for place, cell in zip(st.columns(columns.widths), columns.cells, strict=True):
            with place:
                self.show(cell)

    def _popover(self, popover: Popover) -> None:
        with st.popover(popover.label, width="stretch", size="small"):
            self.show(popover.children)

    def _tabs(self, tabs: Tabs) -> None:
        for tab, page in zip(st.tabs([*tabs.pages]), tabs.pages.values(), strict=True):
            with tab:
                self.show(page)

    def _chart(self, chart: Chart) -> None:
        if chart.is_slow:  # so that the stage is painted first, and a quick next change skips it
            priority.step_back()
            time.sleep(SLOW_CHART_SECONDS)
        st.plotly_chart(
            chart.drawn(),
            key=f"chart-{chart.name}",
            config=PLOT_CONFIG,
            height="stretch",
            alt=chart.description,
        )

    def _toggle(self, shown: Toggle) -> None:
        st.toggle(value=shown.value, **self._common(shown))

    def _slider(self, shown: Slider) -> None:
        self.session.offer(shown, self.state)
        components.slider(shown, self.state)

    def _number_box(self, shown: NumberBox) -> None:
        st.number_input(
            min_value=shown.low,
            max_value=shown.high,
            value=shown.value,
            step=shown.step,
            format=shown.format,
            required=True,
            **self._common(shown),
        )

    def _text_box(self, shown: TextBox) -> None:
        st.text_input(
            value=shown.value,
            placeholder=shown.example,
            disabled=not shown.is_enabled,
            autocomplete="off",
            **self._common(shown),
        )

    def _dropdown(self, shown: Dropdown) -> None:
        st.selectbox(
            index=[*shown.options].index(shown.value),
            filter_mode="fuzzy" if shown.is_searchable else None,
            width=shown.width or "stretch",
            **self._choice(shown),
        )

    def _segments(self, shown: Segments) -> None:
        look: dict[str, Any] = {"size": "small"} if shown.is_small else {}
        st.segmented_control(default=shown.value, required=True, **look, **self._choice(shown))

    def _pills(self, shown: Pills) -> None:
        if shown.pictures:
            internals.show_on_pills(shown.name, shown.pictures)
        options = self._choice(shown)
        options["disabled"] = not shown.is_enabled
        options["format_func"] = lambda option: not_markdown(shown.options[option])
        options |= {"width": "stretch"} if shown.pictures else {"size": "small"}
        if shown.picks == "many":
            chosen = [option for option in shown.options if option in shown.value]
            st.pills(selection_mode="multi", default=chosen, **options)
        else:
            st.pills(default=shown.value, required=shown.picks == "one", **options)

    def _button(self, button: Button) -> None:
        session = self.session
        session.offer(button, self.state)
        press = visitor.on_click(partial(session.press, button.name))

        def pressed() -> None:
            press()
            visitor.rerun_stage_if_enough(session)

        st.button(
            button.label,
            key=button.name,
            size="small",
            type="tertiary" if button.is_quiet else "secondary",
            icon=button.icon and f":material/{button.icon}:",
            disabled=not button.is_enabled,
            on_click=pressed,
        )


_RENDERERS: dict[type, Callable[[Page, Any], object]] = {
    Text: lambda _, shown: write(shown),
    TextTable: lambda _, shown: write(shown),
    ProseTable: lambda _, shown: write(shown),
    IntervalTable: lambda _, shown: write(shown),
    TextBox: Page._text_box,
    Code: lambda _, shown: st.code(shown.source, wrap_lines=True),
    Chart: Page._chart,
    Row: Page._row,
    Columns: Page._columns,
    Popover: Page._popover,
    Toggle: Page._toggle,
    Slider: Page._slider,
    NumberBox: Page._number_box,
    Dropdown: Page._dropdown,
    Segments: Page._segments,
    Pills: Page._pills,
    Button: Page._button,
    Tabs: Page._tabs,
    PointTable: lambda page, _: point_table.show(page.session, page.state, page.results),
}
