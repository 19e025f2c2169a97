"""What else the final fit of two classes might have been: a band, and a fan of refits."""

import numpy as np

from playground.learn.inference import Z95, interval
from playground.scene import parts
from playground.scene.heights import Heights
from playground.scene.parts import Json, stroke
from playground.scene.plane import FINAL_GRID, LINE_SAMPLES, Plane, grid_size
from playground.scene.playback import Playback
from playground.training.run import Run

BAND = stroke("muted", 9, opacity=0.25)
FAN = stroke("test", 1.1, opacity=0.55)


def band(run: Run, plane: Plane, heights: Heights, level: float) -> list[Json]:
    """Along a curve, h's interval. On a plane, wherever that interval holds the threshold."""
    points, shape = plane.grid(LINE_SAMPLES if plane.is_line else FINAL_GRID)
    z = Playback(run, np.array([run.steps])).scores(points)[0, :, 0]
    errors = run.inference.score_errors(points)[:, 0]
    if plane.is_line:
        low, high = heights.of_scores(run, interval(z, errors)).T
        return [parts.band(plane.ticks(LINE_SAMPLES), low, high, BAND)]
    distances = parts.field(((z - level) / errors).reshape(1, 1, *shape), plane.extent)
    inside = parts.ramp(-1.05 * Z95, 1.05 * Z95, lambda t: 1.0 * (np.abs(t) <= Z95))
    return [
        parts.shading(distances, inside, ["muted", "muted"], []),
        parts.contour(distances, [-Z95, Z95], stroke("muted", 1)),
    ]


def fan(refits: Run, plane: Plane, heights: Heights) -> list[Json]:
    """Each step of `refits` is the fit to one resample."""
    each = Playback(refits, np.arange(refits.steps + 1))
    if plane.is_line:
        curves = heights.of_scores(refits, each.scores(plane.grid(LINE_SAMPLES)[0])[..., 0])
        return [parts.curve(plane.ticks(LINE_SAMPLES), curve, FAN) for curve in curves]
    return [
        parts.contour(parts.field(sheet[None], plane.extent), [refits.level()], FAN)
        for sheet in plane.sheets(each, grid_size(refits))
    ]
