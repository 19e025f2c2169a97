"""Things to read, and ways to lay elements out. All their text is plain, never markup."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

TextKind = Literal[
    "note",
    "heading",
    "credit",
    "place",
    "cells",
    "reading",
    "working",
    "verdict",
    "success",
    "fault",
    "unkept",  # shown only if the browser fails to keep something
]


class Element:
    pass


@dataclass(frozen=True)
class Text(Element):
    words: str
    kind: TextKind = "note"


@dataclass(frozen=True)
class TextTable(Element):
    caption: str
    header: list[str]
    rows: list[list[str]]


@dataclass(frozen=True)
class ProseTable(TextTable):
    """Its cells are sentences, and not numbers."""


@dataclass(frozen=True)
class IntervalTable(TextTable):
    """Each row ends in its interval, drawn. Places run from 0 to 1 across that last column."""

    intervals: Sequence[Sequence[float]]  # the low end, the estimate and the high end
    mark: tuple[float, str]  # a line through all rows, and its name
    chosen: int | None  # the row that stands out


@dataclass(frozen=True)
class Code(Element):
    source: str


@dataclass(frozen=True)
class Chart(Element):
    name: str
    description: str  # for those who cannot see it
    figure: Any  # anything that Plotly takes for one, or a function that makes it when needed
    is_slow: bool = False  # for a browser to draw

    def drawn(self) -> Any:
        return self.figure() if callable(self.figure) else self.figure


@dataclass(frozen=True)
class Row(Element):
    """Side by side, each as wide as it needs."""

    children: Sequence[Element]
    name: str | None = None  # for the style sheet
    gap: Literal["xsmall", "small"] = "small"
    align: Literal["top", "center", "bottom"] = "top"
    wraps: bool = True


@dataclass(frozen=True)
class Columns(Element):
    """Side by side, in these proportions."""

    widths: Sequence[int]
    cells: Sequence[Sequence[Element]]


@dataclass(frozen=True)
class Popover(Element):
    label: str
    children: Sequence[Element]


@dataclass(frozen=True)
class Tabs(Element):
    """One at a time, each under its label."""

    pages: Mapping[str, Sequence[Element]]


def flattened(elements: Iterable[Element]) -> Iterator[Element]:
    """In the order of the page, without those that only lay others out."""
    for element in elements:
        if isinstance(element, Row | Popover):
            yield from flattened(element.children)
        elif isinstance(element, Columns | Tabs):
            parts = element.cells if isinstance(element, Columns) else element.pages.values()
            yield from flattened(child for part in parts for child in part)
        else:
            yield element
