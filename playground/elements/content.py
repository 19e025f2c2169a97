"""Things to read, and ways to lay elements out. All their text is plain, never markup."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

if TYPE_CHECKING:
    from plotly.graph_objects import Figure


class Element:
    pass


@dataclass(frozen=True)
class Text(Element):
    words: str
    kind: Literal["note", "heading", "credit", "place", "verdict", "success", "fault"] = "note"


@dataclass(frozen=True)
class TextTable(Element):
    caption: str
    header: list[str]
    rows: list[list[str]]


@dataclass(frozen=True)
class Code(Element):
    source: str


@dataclass(frozen=True)
class Chart(Element):
    name: str
    description: str  # for those who cannot see it
    figure: "Figure"


@dataclass(frozen=True)
class Row(Element):
    """Side by side, each as wide as it needs."""

    children: Sequence[Element]
    name: str | None = None  # for the style sheet
    gap: Literal["xsmall", "small", "medium", "large"] = "small"
    align: Literal["top", "center", "bottom"] = "top"
    wraps: bool = True


@dataclass(frozen=True)
class Columns(Element):
    """Side by side, in these proportions."""

    widths: Sequence[int]
    cells: Sequence[Sequence[Element]]
    gap: Literal["small", "large"] = "small"


@dataclass(frozen=True)
class Popover(Element):
    label: str
    children: Sequence[Element]
