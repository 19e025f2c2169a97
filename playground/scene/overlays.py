"""What a lesson can lay over the main plot. Each gives nothing for a run that it does not suit."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from playground.experiment import fresh_fits
from playground.experiment.point_losses import PointLosses
from playground.experiment.results import Results
from playground.learn import Array
from playground.scene import parts
from playground.scene.framing import Crowd, Sketch
from playground.scene.heights import Heights
from playground.scene.parts import Json, stroke
from playground.scene.plane import FINAL_GRID, LINE_SAMPLES, Plane
from playground.scene.playback import Playback
from playground.scene.uncertainty import FAN
from playground.text import text
from playground.text.numbers import number, percent, ratio

FEW = 12  # points, each of which can have a number beside it
TRUTH = stroke("ink", 1.2)
GUESS = stroke("pin1", 3, (7, 6))
ROUND_COLORS = ("pin2", "pin1")


class Canvas(NamedTuple):
    results: Results
    plane: Plane
    heights: Heights
    playback: Playback

    @property
    def is_curve(self) -> bool:
        return self.results.sample.inputs == 1 and self.playback.run.is_binary


class Overlay(NamedTuple):
    layers: list[Json]
    legend: list[tuple[Json, str]]


NOTHING = Overlay([], [])


def _few_points(canvas: Canvas) -> bool:
    return (
        canvas.is_curve
        and canvas.playback.run.outputs == 1
        and len(canvas.results.sample.data) <= FEW
    )


def pulls(canvas: Canvas) -> Overlay:
    """From the curve towards each point, as long as the slope of its loss."""
    if not _few_points(canvas):
        return NOTHING
    run, style, layers = canvas.playback.run, stroke("test", 4), []
    points, labels = run.training_data
    z = canvas.playback.scores(points)
    all_h = run.hypothesis(z)
    all_pulls = run.loss.derivative(z, all_h, labels[:, None])
    for x, h, pull in zip(points[:, 0], all_h[..., 0].T, all_pulls[..., 0].T, strict=True):
        layers.append(parts.curve([x, x], np.column_stack([h, h - pull]), style))
        layers.append(parts.label(x, h - pull / 2, [number(each, 2) for each in pull], "test"))
    return Overlay(layers, [(style, text("legend.pull", formula=run.loss.derivative_formula))])


def losses(canvas: Canvas) -> Overlay:
    if not _few_points(canvas):
        return NOTHING
    run = canvas.playback.run
    each = zip(*run.training_data, PointLosses.at(run).losses, strict=True)
    words = partial(text, "stage.loss")
    return Overlay(
        [parts.label(x, y, words(loss=number(loss, 2)), "test", "below") for x, y, loss in each], []
    )


def costliest(canvas: Canvas) -> Overlay:
    if not canvas.is_curve:
        return NOTHING
    run = canvas.playback.run
    (points, labels), losses = run.training_data, PointLosses.at(run).losses
    row, share = losses.argmax(), percent(losses.max() / max(losses.sum(), 1e-300))
    words = text("stage.costliest", loss=number(losses[row], 3), share=share)
    ring = parts.marker(points[row, 0], labels[row], "test", "ring", text=words, side="below")
    return Overlay([ring], [])


def claims(canvas: Canvas, by: str) -> Overlay:
    """Where `none` of one-vs-all's classifiers says yes, or `two` do. It may be a pin's."""
    results, plane = canvas.results, canvas.plane
    runs = (results.run, *(pin.run for pin in results.pins))
    run = next((r for r in runs if r and not (r.is_binary or r.hypothesis.is_joint)), None)
    if not run or plane.is_line:
        return NOTHING
    z = (
        np.sort(plane.sheets(Playback(run, np.array([run.steps])), FINAL_GRID), axis=1)
        - run.level()
    )
    depth, color = (-z[:, -1:], "ink") if by == "none" else (z[:, -2:-1], "line")
    field, inside = (
        parts.field(depth, plane.extent),
        parts.ramp(-0.01, 0.01, lambda t: 1.5 * (t > 0)),
    )
    layers = [
        parts.shading(field, inside, [color, color], []),
        parts.contour(field, [0], stroke(color, 1)),
    ]
    return Overlay(layers, [(stroke(color, 9, opacity=0.36), text(f"legend.claimed_by_{by}"))])


def one_more(canvas: Canvas) -> Overlay:
    """A stair from the probe to one unit further on."""
    results, plane, heights, playback = canvas
    if not canvas.is_curve or (at := results.probe) is None:
        return NOTHING
    run, x = playback.run, at[0, 0]
    z = playback.end.scores(np.array([[x], [x + 1]]))[-1, :, 0]
    (low, high), rise = np.clip(heights.of_scores(run, z), -0.3, 1.35), z[1] - z[0]
    words = {
        "probability": text(
            "stage.gain", points=f"{100 * np.diff(run.hypothesis(z))[0]:+.0f}"
        ).replace("-", "−"),
        "odds": f"× {ratio(rise)}",
        "log_odds": f"{rise:+.3g}".replace("-", "−"),
    }[heights.scale]
    stair = parts.curve([x, x + 1, x + 1], [low, low, high], stroke("test", 3))
    label = parts.label(min(x + 1, plane.extent[0, 1]), (low + high) / 2, words, "test")
    return Overlay([stair, label], [(stair["stroke"], text("legend.one_more"))])


def other_samples(canvas: Canvas) -> Overlay:
    results, plane, heights, _ = canvas
    if not (canvas.is_curve and results.is_generated):
        return NOTHING
    xs, grid = plane.ticks(LINE_SAMPLES), plane.grid(LINE_SAMPLES)[0]
    runs = fresh_fits.fits(results).drawn
    curves = (
        heights.of_scores(run, Playback(run, np.array([run.steps])).scores(grid)) for run in runs
    )
    layers = [parts.curve(xs, curve[0, :, 0], FAN) for curve in curves]
    return Overlay(layers, [(FAN, text("legend.other_samples", count=len(runs)))])


OVERLAYS: dict[str, Callable[[Canvas], Overlay]] = {
    "pulls": pulls,
    "costliest": costliest,
    "losses": losses,
    "unclaimed": partial(claims, by="none"),
    "claimed_twice": partial(claims, by="two"),
    "one_more": one_more,
    "other_samples": other_samples,
}


def _far_ends(places: Array) -> Array:
    return places.mean(axis=0) + np.outer([-300, 300], places[1] - places[0])


def class_guesses(crowd: Crowd, plane: Plane) -> Overlay:
    layers = [parts.marker(x, y, "test", "ring") for x, y in crowd.marked]
    legend = []
    for at, guesses in enumerate(crowd.rounds):
        opacity = float(np.clip(3 / np.sqrt(len(guesses) + 1), 0.35, 1))
        style = stroke(ROUND_COLORS[at], 2, () if at else (2, 3), opacity)
        for places in (np.reshape(each, (-1, 2)) for each in guesses):
            if len(places) == 2:
                ends = _far_ends(places)
                layers.append(parts.curve(ends[:, 0], ends[:, 1], style))
            elif crowd.is_across:  # a tick, in a row for each round
                heights = plane.extent[1, 1] - np.ptp(plane.extent[1]) * (
                    np.array([0.32, 0.42]) + at / 4
                )
                layers.append(parts.curve([places[0, 0]] * 2, heights, style))
            else:
                layers.append(
                    parts.marker(places[0, 0], places[0, 1], style["color"], ("cross", "x")[at])
                )
        legend.append(
            (style | {"opacity": 1}, text("legend.round", round=at + 1, count=len(guesses)))
        )
    return Overlay(layers, legend)


def guess(sketch: Sketch, plane: Plane) -> list[Json]:
    """The student's guess, over the truth if that may be shown."""
    layers = []
    for values, style, words in (
        (sketch.truth, TRUTH, text("stage.truth")),
        (sketch.places, GUESS, text("stage.guess")),
    ):
        places = np.reshape([*values, *[0.5] * (len(values) % 2)], (-1, 2))
        if len(places) == 2:
            ends = _far_ends(places)
            layers.append(parts.curve(ends[:, 0], ends[:, 1], style))
        elif len(places) and sketch.is_across and style is GUESS:
            layers.append(parts.curve([places[0, 0]] * 2, plane.extent[1], style))
        shape, side = "cross" * (len(places) == 1), "above" if style is GUESS else "right"
        layers += [
            parts.marker(x, y, style["color"], shape, text=words, side=side) for x, y in places[:1]
        ]
    return layers
