"""Plotly figures: the views that are read rather than played."""

from html import escape
from typing import Any

import numpy as np
import plotly.graph_objects as go

from playground.learn import Array
from playground.learn.losses import CrossEntropy, Loss, SquaredError
from playground.learn.metrics import Confusion, roc
from playground.run import Run
from playground.text import text
from playground.trials import FINISH, Racer
from playground.views.cost_plot import thinned_steps
from playground.views.landscape import Landscape
from playground.views.palette import color
from playground.views.plane import ticks
from playground.views.words import number

FLOOR = 1e-12  # of J − J* on a log axis
Trace = dict[str, Any]


def plain(words: str) -> str:
    """Plotly reads a few HTML tags, %{templates} and $LaTeX$ in any text."""
    return escape(words, quote=False).replace("$", "&#36;").replace("%{", "%&#123;")


def figure(traces: list[Trace], x: str = "", y: str = "", **layout: Any) -> go.Figure:
    layout = {"height": 290, "margin": dict.fromkeys("lrtb", 10), "template": "none", **layout}
    for name, title in (("xaxis", x), ("yaxis", y)):
        layout[name] = {"title": {"text": plain(title)}, "automargin": True, **layout.get(name, {})}
    return go.Figure(traces, layout)


def line(x: Any, y: Any, name: str, shade: str, dash: str = "solid", **more: Any) -> Trace:
    style = {"color": shade, "dash": dash, "width": 2.2}
    return {
        "type": "scatter",
        "mode": "lines",
        "x": x,
        "y": y,
        "name": plain(name),
        "line": style,
        **more,
    }


def dots(x: Any, y: Any, name: str, shade: str, shape: str, size: int = 7) -> Trace:
    style = {"color": shade, "symbol": shape, "size": size}
    return {
        "type": "scatter",
        "mode": "markers",
        "x": x,
        "y": y,
        "name": plain(name),
        "marker": style,
    }


LEGEND_ABOVE = {"orientation": "h", "y": 1, "yanchor": "bottom"}


def race(racers: list[Racer], by_passes: bool, dark: bool) -> go.Figure:
    traces = []
    for place, racer in enumerate(racers):
        x = racer.passes if by_passes else np.arange(len(racer.excess))
        dash = "solid" if racer.learning_rate is None else "dot"
        name, shade = text(f"optimizer.{racer.optimizer}"), color(f"class{place}", dark)
        traces.append(line(x[1:], np.clip(racer.excess[1:], FLOOR, 1e6), name, shade, dash))
    longest = max(racer.passes[-1] if by_passes else len(racer.excess) for racer in racers)
    traces.append(
        line([1, longest], [FINISH] * 2, "", color("muted", dark), "dash", showlegend=False)
    )
    x_name = text("race.passes" if by_passes else "table.steps")
    return figure(
        traces,
        x_name,
        "J − J*",
        xaxis={"type": "log", "dtick": 1},
        yaxis={"type": "log", "exponentformat": "power"},
    )


def surfaces(run: Run, dark: bool) -> go.Figure:
    """Both losses over the same weights, each as a share of its own highest value."""
    land = Landscape(run)
    middle = land.extent.mean(axis=1, keepdims=True)
    extent = middle + (land.extent - middle) * 1.5
    x, y = ticks(extent, land.size)
    is_sigmoid = isinstance(run.loss, CrossEntropy | SquaredError)
    losses: list[Loss] = [CrossEntropy(), SquaredError()] if is_sigmoid else [run.loss]
    traces: list[Trace] = []
    peaks = {}
    for loss, shade in zip(losses, ("class0", "class1"), strict=False):
        costs = land.costs(loss, extent)
        peaks[loss.name] = peak = max(costs.max(), 1e-300)
        surface = {"type": "surface", "x": x, "y": y, "z": costs / peak, "opacity": 0.85}
        name = text("landscape.peak", loss=text(f"loss.{loss.name}"), value=number(peak, 3))
        shades = [[0, color(shade, True)], [1, color(shade)]]
        traces.append(
            surface | {"name": name, "colorscale": shades, "showscale": False, "showlegend": True}
        )
    if run.model.size == 2:  # otherwise the path leaves the slice, and its J is not this surface's
        steps = thinned_steps(run.steps)
        steps = steps[run.costs[steps] <= peaks[run.loss.name]]
        path, heights = run.history.thetas[steps], run.costs[steps] / peaks[run.loss.name]
        trail = line(path[:, 0], path[:, 1], text("landscape.path"), color("ink", dark))
        traces.append(trail | {"type": "scatter3d", "z": heights})
    names = zip(("xaxis", "yaxis", "zaxis"), [*land.names, text("landscape.height")], strict=True)
    axes: Trace = {axis: {"title": {"text": name}} for axis, name in names}
    axes["camera"] = {"eye": {"x": 1.5, "y": -1.5, "z": 0.6}, "center": {"z": -0.15}}
    axes |= {"aspectmode": "manual", "aspectratio": {"x": 1.4, "y": 1.4, "z": 0.8}}
    return figure(traces, scene=axes, height=420, legend=LEGEND_ABOVE)


def roc_curve(truth: Array, scores: Array, now: Confusion, dark: bool) -> go.Figure:
    alarms, hits = roc(truth, scores)
    area = number(float(np.trapezoid(hits, alarms)), 3)
    drawn = np.unique(np.linspace(0, len(hits) - 1, 2000).astype(int))
    traces = [
        line([0, 1], [0, 1], text("threshold.chance"), color("muted", dark), "dot"),
        line(alarms[drawn], hits[drawn], text("threshold.roc", area=area), color("ink", dark)),
        dots(
            [now.false_alarm_rate],
            [now.recall],
            text("setting.threshold"),
            color("wrong", dark),
            "circle",
            12,
        ),
    ]
    return figure(
        traces, text("threshold.false_alarms"), text("threshold.recall"), legend=LEGEND_ABOVE
    )


def duel(accuracies: Array, dark: bool) -> go.Figure:
    gaussian, logistic = 100 * accuracies.T
    ends = [100 * accuracies.min() - 1, 100 * accuracies.max() + 1]
    traces = [
        line(ends, ends, text("duel.tie"), color("muted", dark), "dot"),
        dots(logistic, gaussian, text("duel.one_sample"), color("test", dark), "circle"),
    ]
    return figure(
        traces, text("duel.logistic_axis"), text("duel.gaussian_axis"), legend=LEGEND_ABOVE
    )
