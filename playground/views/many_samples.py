"""The shared-Σ Gaussian against logistic regression, over many new samples."""

from typing import ClassVar

from playground.elements.charts import LEGEND_ABOVE, dots, figure, line
from playground.elements.content import Chart, Element, TextTable
from playground.experiment import many_samples
from playground.learn import Array
from playground.scene.palette import color
from playground.text import text
from playground.text.numbers import percent
from playground.views.view import Moment, Needs, View


class ManySamples(View):
    needs: ClassVar[Needs] = {"view.needs_generator": lambda results: results.is_generated}
    topic = "quality"
    comes_with_its_model = True

    def show(self, moment: Moment) -> list[Element]:
        accuracies = many_samples.accuracies(moment.results)
        gaussian, logistic = accuracies.T
        rows = [
            [text("model.gaussian"), percent(gaussian.mean()), str((gaussian > logistic).sum())],
            [text("model.logistic"), percent(logistic.mean()), str((gaussian < logistic).sum())],
        ]
        caption = text(
            "many_samples.caption",
            count=len(accuracies),
            size=moment.results.settings.samples,
            fresh=f"{many_samples.TEST_POINTS:,}",
        )
        table = TextTable(caption, ["", text("many_samples.mean"), text("many_samples.wins")], rows)
        return [table, _chart(accuracies, moment.dark)]


def _chart(accuracies: Array, dark: bool) -> Chart:
    gaussian, logistic = 100 * accuracies.T
    ends = [100 * accuracies.min() - 1, 100 * accuracies.max() + 1]
    traces = [
        line(ends, ends, text("many_samples.tie"), color("muted", dark), "dot"),
        dots(logistic, gaussian, text("many_samples.one_sample"), color("test", dark), "circle"),
    ]
    axes = text("many_samples.logistic_axis"), text("many_samples.gaussian_axis")
    return Chart("samples", text("view.duel"), figure(traces, *axes, legend=LEGEND_ABOVE))
