"""How a lesson's step frames the stage: what it shows, what it hides and what may be touched."""

from typing import Literal, NamedTuple

PANELS = (
    "cost",
    "network",
    "feature_space",
    "numbers",
    "accuracy",
    "commonest",
    "formula",
    "status",
    "player",
)
TOOLS = ("add", "move", "spray", "relabel", "erase")


class Sketch(NamedTuple):
    """A guess made on the plot."""

    clicks: int  # 1 for a place, 2 for a line
    places: tuple[float, ...]  # across and up for each click so far
    truth: tuple[float, ...] = ()  # the same, once it may be shown
    is_across: bool = False  # only how far across the place is counts


class Crowd(NamedTuple):
    """A class's guesses on the plot."""

    rounds: tuple[tuple[tuple[float, ...], ...], ...] = ()  # each guess as in a sketch
    is_across: bool = False
    marked: tuple[tuple[float, float], ...] = ()  # places to put a ring around


class Framing(NamedTuple):
    panels: tuple[str, ...] | None = None  # None is all that apply
    tools: tuple[str, ...] | None = None
    handles: tuple[str, ...] | None = None  # of "probe", "landmarks" and "outlier"
    overlays: tuple[str, ...] = ()
    figure: str = "plot"
    hides: Literal["", "numbers", "model"] = ""  # until the student commits
    sketch: Sketch | None = None
    crowd: Crowd | None = None
    is_alone: bool = False  # nothing stands beside the plot

    def shows(self, panel: str) -> bool:
        return not self.hides and (self.panels is None or panel in self.panels)

    def reads(self, readout: str) -> bool:
        return self.shows(readout) or (self.shows("numbers") and readout != "commonest")

    def moves(self, handle: str) -> bool:
        return not self.hides and (self.handles is None or handle in self.handles)

    @property
    def can_draw(self) -> bool:
        return not self.hides and self.tools != ()


FREE = Framing()
