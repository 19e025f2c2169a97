"""What the page may ask of a view."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from typing import ClassVar, NamedTuple

from playground.elements.content import Element, Text
from playground.errors import InputError
from playground.experiment.results import Results
from playground.scene.extras import NO_EXTRAS, Extras
from playground.text import text
from playground.training.run import Run

Needs = Mapping[str, Callable[[Results], bool]]  # by the key of the text for when it is not met

TRAINING: Needs = {"view.needs_training": lambda results: results.settings.is_trained}


class Moment(NamedTuple):
    results: Results
    run: Run
    step: int  # at which the stage rests
    dark: bool  # is the page?


def _step(run: Run, rest: int | None) -> int:
    return run.steps if rest is None else min(rest, run.steps)


class View(ABC):
    needs: ClassVar[Needs] = {}
    follows_playhead = False
    starts_paused = False  # at step 0
    comes_with_its_model = False  # offered only by the models that name it
    needs_room = True  # beneath the stage

    @abstractmethod
    def show(self, moment: Moment) -> Sequence[Element]: ...

    def extras(self, results: Results, run: Run, step: int) -> Extras:
        """What it adds to the stage."""
        return NO_EXTRAS

    def slow_work(self, results: Results, run: Run) -> tuple[str, Callable[[], object]] | None:
        """Words for the wait, and work still to do before `show`. The picture does not wait."""
        return None

    def is_offered(self, results: Results) -> bool:
        return bool(results.run) and not self.unmet_need(results)

    def unmet_need(self, results: Results) -> str:
        """A view stays open through changes, so it may find a run that it does not suit."""
        return next((text(key) for key, is_met in self.needs.items() if not is_met(results)), "")

    def stage_extras(self, results: Results, rest: int | None = None) -> Extras:
        run = results.run
        if not run or self.unmet_need(results):
            return NO_EXTRAS
        return self.extras(results, run, _step(run, rest))

    def elements(self, results: Results, rest: int | None, dark: bool) -> Sequence[Element]:
        if not (run := results.run):
            return []
        if need := self.unmet_need(results):
            return [Text(need)]
        try:
            return self.show(Moment(results, run, _step(run, rest), dark))
        except InputError as fault:
            return [Text(str(fault))]


class NoView(View):
    needs_room = False

    def show(self, moment: Moment) -> Sequence[Element]:
        return []
