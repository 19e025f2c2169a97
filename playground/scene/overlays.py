"""What a lesson can lay over the main plot. Each gives nothing for a run that it does not suit."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from playground.experiment import fresh_fits
from playground.experiment.point_losses import PointLosses
from playground.experiment.results import Results
from playground.scene import parts
from playground.scene.framing import Sketch
from playground.scene.heights import Heights
from playground.scene.parts import Json, stroke
from playground.scene.plane import FINAL_GRID, LINE_SAMPLES, Plane
from playground.scene.playback import Playback
from playground.scene.uncertainty import FAN
from playground.text import text
from playground.text.numbers import number, percent, ratio

MOST_PULLS = 12
GUESS = stroke("pin1", 3, (7, 6))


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


def pulls(canvas: Canvas) -> Overlay:
    """From the curve to each point, with its h − y."""
    run = canvas.playback.run
    points, labels = run.training_data
    if not canvas.is_curve or len(points) > MOST_PULLS:
        return NOTHING
    style, layers = stroke("test", 4), []
    all_h = run.hypothesis(canvas.playback.scores(points))[..., 0]
    for x, y, h in zip(points[:, 0], labels, all_h.T, strict=True):
        layers.append(parts.curve([x, x], np.column_stack([h, np.full_like(h, y)]), style))
        layers.append(parts.label(x, (h + y) / 2, [number(each - y, 2) for each in h], "test"))
    return Overlay(layers, [(style, text("legend.pull"))])


def costliest(canvas: Canvas) -> Overlay:
    if not canvas.is_curve:
        return NOTHING
    run = canvas.playback.run
    (points, labels), losses = run.training_data, PointLosses.at(run).losses
    row, share = losses.argmax(), percent(losses.max() / max(losses.sum(), 1e-300))
    words = text("stage.costliest", loss=number(losses[row], 3), share=share)
    ring = parts.marker(points[row, 0], labels[row], "test", "ring", text=words, side="below")
    return Overlay([ring], [])


def claims(canvas: Canvas) -> Overlay:
    """Where none of one-vs-all's classifiers says yes, and where two do. It may be a pin's."""
    results, plane = canvas.results, canvas.plane
    runs = (results.run, *(pin.run for pin in results.pins))
    run = next((r for r in runs if r and not (r.is_binary or r.hypothesis.is_joint)), None)
    if not run or plane.is_line:
        return NOTHING
    z = (
        np.sort(plane.sheets(Playback(run, np.array([run.steps])), FINAL_GRID), axis=1)
        - run.level()
    )
    inside, overlay = parts.ramp(-0.01, 0.01, lambda t: 1.5 * (t > 0)), Overlay([], [])
    for name, depth, color in (("none", -z[:, -1:], "ink"), ("two", z[:, -2:-1], "line")):
        field = parts.field(depth, plane.extent)
        overlay.layers.append(parts.shading(field, inside, [color, color], []))
        overlay.layers.append(parts.contour(field, [0], stroke(color, 1)))
        overlay.legend.append((stroke(color, 9, opacity=0.36), text(f"legend.claimed_by_{name}")))
    return overlay


def one_more(canvas: Canvas) -> Overlay:
    """A stair from the probe to one unit further on."""
    results, _, heights, playback = canvas
    if not canvas.is_curve or (at := results.probe) is None:
        return NOTHING
    run, x = playback.run, at[0, 0]
    z = playback.end.scores(np.array([[x], [x + 1]]))[-1, :, 0]
    (low, high), rise = np.clip(heights.of_scores(run, z), -0.3, 1.35), z[1] - z[0]
    words = {
        "probability": f"{np.diff(run.hypothesis(z))[0]:+.2f}".replace("-", "−"),
        "odds": f"× {ratio(rise)}",
        "log_odds": f"{rise:+.3g}".replace("-", "−"),
    }[heights.scale]
    stair = parts.curve([x, x + 1, x + 1], [low, low, high], stroke("test", 3))
    label = parts.label(x + 1, (low + high) / 2, words, "test")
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
    "claims": claims,
    "one_more": one_more,
    "other_samples": other_samples,
}


def guess(sketch: Sketch, plane: Plane) -> list[Json]:
    """The student's guess and, for a place, the truth."""
    places, words = np.reshape(sketch.places, (-1, 2)), text("stage.guess")
    truth = (*sketch.truth, 0.5)[:2]
    layers = [_place(truth, "ink", text("stage.truth"), "right")] if sketch.truth else []
    if len(places) == 2:
        ends = places.mean(axis=0) + np.outer([-300, 300], places[1] - places[0])
        label = parts.label(places[0, 0], places[0, 1], words, "pin1", "above")
        return [parts.curve(ends[:, 0], ends[:, 1], GUESS), label]
    if len(places) and sketch.is_across:
        layers.append(parts.curve([places[0, 0]] * 2, plane.extent[1], GUESS))
    return layers + [_place(tuple(at), "pin1", words, "above") for at in places]


def _place(at: tuple[float, ...], color: str, words: str, side: str) -> Json:
    return parts.marker(at[0], at[1], color, "cross", text=words, side=side)
