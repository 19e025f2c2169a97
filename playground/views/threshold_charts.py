"""The charts of the Threshold view, one at a time."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from playground.elements.charts import LEGEND_ABOVE, Figure, Trace, dots, figure, line, plain
from playground.learn import Array, metrics
from playground.learn.metrics import Confusion
from playground.scene.palette import color
from playground.text import text
from playground.text.numbers import even_stops, number

THRESHOLDS = even_stops(0.01, 0.99, 98)
DRAWN = 2000  # corners of a curve
BINS = 25
PERCENT = {"tickformat": ".0%"}


class Judged(NamedTuple):
    """The points on which a model is judged."""

    truth: Array
    z: Array
    h: Array
    threshold: float
    counts: Confusion
    bill: float  # the price of all its mistakes
    bills: Array  # the same at each of THRESHOLDS
    classes: list[tuple[str, str]]  # the name and the colour of y = 0 and of y = 1
    dark: bool

    def line(
        self, x: Array | list[float], y: Array | list[float], name: str, dash: str = "solid"
    ) -> Trace:
        drawn = np.unique(np.linspace(0, len(x) - 1, DRAWN).astype(int))
        shade = color("ink" if dash == "solid" else "muted", self.dark)
        return line(np.asarray(x)[drawn], np.asarray(y)[drawn], name, shade, dash)

    def here(self, x: float | None, y: float | None) -> Trace:
        return dots([x], [y], text("setting.threshold"), color("wrong", self.dark), "circle", 12)


def _scores(now: Judged) -> Figure:
    """Each class as shares of itself, or a rare one would not show."""
    ends = min(now.h.min(), 0), min(max(now.h.max(), 1), 1.3 * max(now.h.max(), now.threshold))
    edges, traces, top = np.linspace(*ends, BINS + 1), [], 0
    for y, (name, shade) in enumerate(now.classes):
        counts = np.histogram(now.h[now.truth == y], edges)[0]
        bars = {"type": "bar", "x": (edges[:-1] + edges[1:]) / 2, "y": counts / counts.sum()}
        look = {"color": shade, "opacity": 0.6, "pattern": {"shape": "/" * y}}
        traces.append(bars | {"name": plain(f"{name} ({counts.sum():,})"), "marker": look})
        top = max(top, counts.max() / counts.sum())
    cut = line([now.threshold] * 2, [0, top], text("setting.threshold"), color("wrong", now.dark))
    layout = {"barmode": "overlay", "bargap": 0.05, "xaxis": PERCENT, "yaxis": PERCENT}
    return figure([*traces, cut], "h", text("threshold.of_class"), legend=LEGEND_ABOVE, **layout)


def _roc(now: Judged) -> Figure:
    alarms, hits = metrics.roc(now.truth, now.z)
    traces = [
        now.line([0, 1], [0, 1], text("threshold.chance"), "dot"),
        now.line(
            alarms, hits, text("threshold.roc", area=number(metrics.area_under(alarms, hits), 3))
        ),
        now.here(now.counts.false_alarm_rate, now.counts.recall),
    ]
    axes = text("threshold.false_alarms"), text("threshold.recall")
    return figure(traces, *axes, legend=LEGEND_ABOVE)


def _precision(now: Judged) -> Figure:
    recalls, precisions = metrics.precision_recall(now.truth, now.z)
    name = text(
        "threshold.average", value=number(metrics.average_precision(recalls, precisions), 3)
    )
    curve = now.line(np.append(0, recalls), np.append(precisions[0], precisions), name)
    curve["line"]["shape"] = "vh"  # the steps whose area is the average
    traces = [now.line([0, 1], [now.truth.mean()] * 2, text("threshold.chance"), "dot"), curve]
    traces += [now.here(now.counts.recall, now.counts.precision)] * (
        now.counts.precision is not None
    )
    axes = text("threshold.recall"), text("threshold.precision")
    return figure(traces, *axes, legend=LEGEND_ABOVE, yaxis={"range": [-0.05, 1.05]})


def _calibration(now: Judged) -> Figure:
    said, found, sizes = metrics.calibration(now.truth, now.h, min(10, max(2, len(now.h) // 10)))
    low, high = metrics.share_interval(found, sizes)
    name, shade = now.classes[1]
    groups = dots(said, found, text("threshold.groups"), shade, "circle", 8)
    groups["error_y"] = {
        "array": high - found,
        "arrayminus": found - low,
        "thickness": 1,
        "width": 0,
    }
    ends = [min(said.min(), 0), max(said.max(), high.max())]
    traces = [now.line(ends, ends, text("threshold.calibrated"), "dot"), groups]
    axes = text("threshold.mean_h"), text("threshold.share", name=name)
    return figure(traces, *axes, legend=LEGEND_ABOVE, xaxis=PERCENT, yaxis=PERCENT)


def _prices(now: Judged) -> Figure:
    curve = now.line(THRESHOLDS, now.bills, text("threshold.bill"))
    here = now.here(now.threshold, now.bill)
    axes = text("setting.threshold"), text("threshold.bill")
    return figure(
        [curve, here], *axes, showlegend=False, xaxis=PERCENT, yaxis={"rangemode": "tozero"}
    )


CHARTS: dict[str, Callable[[Judged], Figure]] = {
    "scores": _scores,
    "roc": _roc,
    "precision": _precision,
    "calibration": _calibration,
    "prices": _prices,
}
