"""What the page shows around the stage, and whether it could stay as it is for another state.

Most changes alter only the picture and a slider. Redrawing the rest costs more than the fit does.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, fields
from typing import Any, TypeVar

from playground.elements.content import Element, Row
from playground.elements.inputs import Slider
from playground.experiment.results import Results
from playground.session.state import State

T = TypeVar("T")
Build = Callable[[Results], Sequence[Element]]
# The page reads the experiment only through `Drawn`, and the others not at all.
_OF_THE_STAGE = {
    "experiment", "past", "future", "playhead", "revision", "address_revision", "client", "done",
    "is_page_due", "asking", "stroke", "refused", "held",
}  # fmt: skip
_OF_THE_PAGE = [each.name for each in fields(State) if each.name not in _OF_THE_STAGE]


@dataclass
class Drawn:
    state: State
    answers: list[tuple[Callable[[Results], Any], Any]] = field(default_factory=list)
    parts: list[tuple[Build, Sequence[Element]]] = field(default_factory=list)
    keys: dict[str, str] = field(default_factory=dict)  # of the inputs' widgets, by name

    def asks(self, question: Callable[[Results], T], results: Results) -> T:
        self.answers.append((question, answer := question(results)))
        return answer

    def shows(self, build: Build, results: Results) -> Sequence[Element]:
        self.parts.append((build, elements := build(results)))
        return elements

    def elements_for(self, state: State, results: Results) -> list[Element] | None:
        """None unless all but the sliders would look as they do."""
        if any(getattr(state, name) != getattr(self.state, name) for name in _OF_THE_PAGE):
            return None
        if any(question(results) != answer for question, answer in self.answers):
            return None
        found: list[Element] = []
        for build, shown in self.parts:
            if _look(elements := build(results)) != _look(shown):
                return None
            found += elements
        return found


def _look(elements: Sequence[Element]) -> list[Any]:
    def look(each: Element) -> Any:
        if isinstance(each, Row):
            return each.name, _look(each.children)
        return each.name if isinstance(each, Slider) else each

    return [*map(look, elements)]
