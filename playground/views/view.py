"""What the page may ask of a view."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from typing import Any, ClassVar, Literal, NamedTuple

from playground.elements.content import Element, Text
from playground.errors import InputError
from playground.experiment.results import Results
from playground.scene.extras import NO_EXTRAS, Extras
from playground.text import text
from playground.training.run import Run

Needs = Mapping[str, Callable[[Results], bool]]  # by the key of the text for when it is not met

Topic = Literal["learning", "quality", "result"]  # the questions by which views are grouped
TRAINING: Needs = {"view.needs_training": lambda results: results.settings.is_trained}
TWO_CLASSES: Needs = {"view.needs_two_classes": lambda results: len(results.sample.present) == 2}
ONE_LAYER: Needs = {
    "view.needs_one_layer": lambda results: (
        results.settings.chosen_model.minimises_a_cost and not results.settings.layers
    )
}


class Moment(NamedTuple):
    results: Results
    run: Run
    step: int  # at which the stage rests
    dark: bool  # is the page?


class View(ABC):
    needs: ClassVar[Needs] = {}
    topic: ClassVar[Topic] = "result"
    follows_sliders = False  # its words and tables are quick enough to change while one is held
    starts_paused = False  # at step 0
    comes_with_its_model = False  # offered only by the models that name it

    @abstractmethod
    def show(self, moment: Moment) -> Sequence[Element]: ...

    def extras(self, results: Results, run: Run, step: int) -> Extras:
        """What it adds to the stage."""
        return NO_EXTRAS

    def clicked(self, results: Results, run: Run, at: tuple[float, ...]) -> Mapping[str, Any]:
        """The changes for a click on a panel that it has added."""
        return {}

    def picked(self, results: Results, run: Run, at: tuple[float, ...]) -> Mapping[str, Any]:
        """The changes for a click on the main plot, where that draws nothing."""
        return {}

    def share(self, results: Results) -> float:
        """Of the column beside the plot. The stage keeps the rest, and at 0 leaves it one line."""
        return 1

    def slow_work(self, results: Results, run: Run) -> tuple[str, Callable[[], object]] | None:
        """Words for the wait, and work still to do before `show`. The picture does not wait."""
        return None

    def is_offered(self, results: Results) -> bool:
        return bool(results.run) and not self.unmet_need(results)

    def unmet_need(self, results: Results) -> str:
        """A view stays open through changes, so it may find a run that it does not suit."""
        return next((text(key) for key, is_met in self.needs.items() if not is_met(results)), "")

    def stage_extras(self, results: Results) -> Extras:
        run = results.run
        if not run or self.unmet_need(results):
            return NO_EXTRAS
        return self.extras(results, run, results.step)

    def elements(self, results: Results, dark: bool = False) -> Sequence[Element]:
        if not (run := results.run):
            return []
        if need := self.unmet_need(results):
            return [Text(need)]
        try:
            return self.show(Moment(results, run, results.step, dark))
        except InputError as fault:
            return [Text(str(fault))]


class NoView(View):
    def show(self, moment: Moment) -> Sequence[Element]:
        return []
