"""Where h is cut, and the two kinds of mistake that follow."""

from typing import ClassVar

import numpy as np

from playground.elements.charts import LEGEND_ABOVE, dots, figure, line
from playground.elements.content import Chart, Element, Text, TextTable
from playground.elements.inputs import even_stops, slider
from playground.experiment.results import Results
from playground.learn import Array
from playground.learn.metrics import Confusion, area_under, roc
from playground.scene.extras import Extras
from playground.scene.palette import color
from playground.text import text
from playground.text.numbers import number, percent
from playground.training.run import Run
from playground.views.view import Moment, Needs, View


class Threshold(View):
    needs: ClassVar[Needs] = {
        "view.needs_two_classes": lambda results: len(results.sample.present) == 2
    }
    topic = "quality"
    follows_playhead = follows_sliders = True

    def extras(self, results: Results, run: Run, step: int) -> Extras:
        return Extras(threshold=results.settings.threshold)

    def show(self, moment: Moment) -> list[Element]:
        results, run, step, dark = moment
        on_test = len(set(run.data.y[run.is_test].tolist())) == 2
        rows = run.is_test == on_test
        truth, z = run.data.y[rows] == 1, run.scores(run.data.points[rows], step)
        counts = Confusion.of(truth, run.decide(z, results.settings.threshold))
        caption = text(
            "threshold.on_test" if on_test else "threshold.on_training", step=f"{step:,}"
        )
        rates = {"precision": percent(counts.precision), "recall": percent(counts.recall)}
        return [
            slider("threshold", results.settings, even_stops(0.01, 0.99, 98), write=percent),
            _confusion(results, counts, caption),
            Text(text("threshold.rates", **rates)),
            _roc(truth, z[:, 0], counts, dark),
        ]


def _confusion(results: Results, counts: Confusion, caption: str) -> TextTable:
    no, yes = results.sample.name_of(0), results.sample.name_of(1)
    cells = [
        (yes, counts.true_positives, counts.false_negatives),
        (no, counts.false_positives, counts.true_negatives),
    ]
    rows = [[text("threshold.really", name=name), *map(str, row)] for name, *row in cells]
    header = ["", *(text("threshold.called", name=name) for name in (yes, no))]
    return TextTable(caption, header, rows)


def _roc(truth: Array, scores: Array, now: Confusion, dark: bool) -> Chart:
    alarms, hits = roc(truth, scores)
    name = text("threshold.roc", area=number(area_under(alarms, hits), 3))
    drawn = np.unique(np.linspace(0, len(hits) - 1, 2000).astype(int))
    here = [now.false_alarm_rate], [now.recall]
    traces = [
        line([0, 1], [0, 1], text("threshold.chance"), color("muted", dark), "dot"),
        line(alarms[drawn], hits[drawn], name, color("ink", dark)),
        dots(*here, text("setting.threshold"), color("wrong", dark), "circle", 12),
    ]
    axes = text("threshold.false_alarms"), text("threshold.recall")
    return Chart("threshold", text("view.threshold"), figure(traces, *axes, legend=LEGEND_ABOVE))
