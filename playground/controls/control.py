"""What the page may ask of a control."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from playground.elements.content import Element
from playground.experiment.results import Results

Condition = Callable[[Results], object]
Build = Callable[[Results], Element | Sequence[Element]]


class Control(NamedTuple):
    build: Build
    applies: Condition

    def elements(self, results: Results) -> Sequence[Element]:
        """None if it does not apply."""
        built = self.build(results) if self.applies(results) else ()
        return [built] if isinstance(built, Element) else built


def control(when: Condition = lambda _: True) -> Callable[[Build], Control]:
    return lambda build: Control(build, when)


def uses(name: str) -> Condition:
    return lambda results: results.settings.uses(name)
