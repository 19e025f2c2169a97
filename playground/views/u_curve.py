"""Training and test cost against a penalty or the degree, with the weights' paths."""

from typing import Any, ClassVar

from playground.elements.content import Element, Row, Text
from playground.elements.inputs import Segments, action, for_setting, labelled
from playground.experiment.results import Results
from playground.experiment.u_curve import u_curve
from playground.scene.extras import Extras
from playground.scene.u_curve import UCurvePanels
from playground.text import text
from playground.training.models import PENALTIES
from playground.training.run import Run
from playground.views.view import ONE_LAYER, Moment, Needs, View

TEST_SHARE = 0.25


class UCurveView(View):
    needs: ClassVar[Needs] = ONE_LAYER
    topic = "quality"
    follows_sliders = True

    def share(self, results: Results) -> float:
        return 0

    def extras(self, results: Results, run: Run, step: int) -> Extras:
        return Extras(panels=UCurvePanels(u_curve(results)), keeps_cost=False)

    def clicked(self, results: Results, run: Run, at: tuple[float, ...]) -> dict[str, Any]:
        curve = u_curve(results)
        return {curve.varied: UCurvePanels(curve).nearest(at[0])} if curve.fits else {}

    def show(self, moment: Moment) -> list[Element]:
        results, curve = moment.results, u_curve(moment.results)
        options = labelled("varied", [*PENALTIES, "degree"])
        switch = Segments(
            *for_setting("varied", results.settings), options, True, shows_label=False
        )
        beside: Element = Text(text("u_curve.hint"))
        if not curve.is_whole:
            beside = Text(text("u_curve.cut_short" if curve.fits else "u_curve.too_large"))
        elif not moment.run.is_test.any():
            beside = action("keep_test", lambda _: {"test_fraction": TEST_SHARE})
        elif moment.run.outcome == "step_limit" and results.settings.optimizer != "newton":
            beside = action("reach_curves", lambda _: {"optimizer": "newton"})
        return [Row([switch, beside], align="center", wraps=False)]
