"""Where h is cut, and the two kinds of mistake that follow."""

from functools import partial
from typing import ClassVar

import numpy as np

from playground.elements.content import Chart, Element, Row, Text, TextTable
from playground.elements.inputs import (
    Button,
    NumberBox,
    Segments,
    Slider,
    for_setting,
    labelled,
    sets_item,
    slider,
)
from playground.errors import brief
from playground.experiment.results import Results
from playground.learn import metrics
from playground.learn.metrics import Confusion
from playground.scene.extras import Extras
from playground.scene.palette import color
from playground.text import text
from playground.text.numbers import number, percent
from playground.training.run import Run
from playground.training.settings import PRICE, Settings
from playground.views.threshold_charts import CHARTS, THRESHOLDS, Judged
from playground.views.view import TWO_CLASSES, Moment, Needs, View


class Threshold(View):
    needs: ClassVar[Needs] = TWO_CLASSES
    topic = "quality"
    follows_sliders = True

    def extras(self, results: Results, run: Run, step: int) -> Extras:
        return Extras(threshold=results.settings.threshold)

    def show(self, moment: Moment) -> list[Element]:
        run, settings = moment.run, moment.results.settings
        now = judged(moment)
        key = "threshold.on_test" if _has_test(run) else "threshold.on_training"
        where = text(key, step=f"{moment.step:,}")
        options = labelled("judged_by", CHARTS)
        about = _prices if settings.judged_by == "prices" else _counts
        return [
            Segments(*for_setting("judged_by", settings), options, True, shows_label=False),
            threshold_slider(settings),
            *about(now, settings, where),
            Chart(
                "threshold",
                options[settings.judged_by],
                partial(CHARTS[settings.judged_by], now),
            ),
        ]


def threshold_slider(settings: Settings) -> Slider:
    return slider("threshold", settings, THRESHOLDS, write=percent)


def _has_test(run: Run) -> bool:
    return len(set(run.data.y[run.is_test].tolist())) == 2


def judged(moment: Moment) -> Judged:
    results, run, step, dark = moment
    settings, sample = results.settings, results.sample
    points, labels = run.data.without(run.is_test != _has_test(run))
    truth, z = labels == 1, run.scores(points, step)[:, 0]
    levels = [run.level(each) for each in (settings.threshold, *THRESHOLDS)]
    bills = settings.prices @ metrics.mistakes(truth, z, np.array(levels))
    classes = [
        (brief(sample.name_of(k), 22), color(f"class{sample.present[k]}", dark)) for k in (0, 1)
    ]
    counts, h = Confusion.of(truth, z >= levels[0]), run.hypothesis(z)
    return Judged(truth, z, h, settings.threshold, counts, bills[0], bills[1:], classes, dark)


def _counts(now: Judged, _: Settings, where: str) -> list[Element]:
    counts, ((no, _no), (yes, _yes)) = now.counts, now.classes
    cells = [
        (yes, counts.true_positives, counts.false_negatives),
        (no, counts.false_positives, counts.true_negatives),
    ]
    rows = [[text("threshold.really", name=name), *map(str, row)] for name, *row in cells]
    header = ["", *(text("threshold.called", name=name) for name in (yes, no))]
    shares = {
        name: percent(getattr(counts, name)) for name in ("precision", "recall", "specificity")
    }
    rates = text("threshold.rates", **shares)
    return [Row([TextTable(where, header, rows), Text(rates)], "counts", align="bottom")]


def _prices(now: Judged, settings: Settings, where: str) -> list[Element]:
    boxes: list[Element] = [
        NumberBox(
            f"price{place}",
            text(f"threshold.{name}"),
            settings.prices[place],
            sets_item("prices", place, settings.prices),
            float(PRICE.low),
            PRICE.high,
            step=1.0,
            format="%g",
        )
        for place, name in enumerate(("false_alarm_price", "miss_price"))
    ]
    # Of those that are equally cheap here, the nearest to what the prices alone would say.
    theory, least = metrics.break_even(*settings.prices), now.bills.min()
    cheap = np.array(THRESHOLDS)[np.isclose(now.bills, least, rtol=1e-12, atol=0)]
    best = float(cheap[np.abs(cheap - theory).argmin()])
    label, is_new = text("threshold.use", value=percent(best)), best != settings.threshold
    boxes.append(Button("cheapest", label, lambda _: {"threshold": best}, is_enabled=is_new))
    said = text(
        "threshold.cheapest",
        where=where,
        alarms=now.counts.false_positives,
        misses=now.counts.false_negatives,
        bill=number(now.bill, 6),
        best=percent(best),
        least=number(least, 6),
        theory=percent(theory),
    )
    return [Row(boxes, "prices", "xsmall", "bottom", wraps=False), Text(said)]
