"""The points as an editable table: drawing from the keyboard."""

from collections.abc import Sequence
from typing import ClassVar

from playground.elements.content import Element, Text
from playground.elements.inputs import PointTable
from playground.experiment.results import Results
from playground.text import text
from playground.views.view import Moment, Needs, View


class Points(View):
    """It is there without a run too, since a run may be waiting for its points."""

    needs: ClassVar[Needs] = {
        "view.needs_two_inputs": lambda results: (
            not results.is_empty and results.sample.can_be_edited
        )
    }

    def is_offered(self, results: Results) -> bool:
        return not self.unmet_need(results)

    def elements(self, results: Results, dark: bool = False) -> Sequence[Element]:
        return [Text(need)] if (need := self.unmet_need(results)) else self.show()

    def show(self, moment: Moment | None = None) -> list[Element]:
        return [Text(text("table.hint")), PointTable()]
