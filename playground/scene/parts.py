"""The stage's vocabulary: panels of layers.

An array in a layer is either fixed or has one more axis in front, with a row for each frame.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from playground.learn import Array

Json = dict[str, Any]
FAR = 1e30  # well off any plot, and still a 32-bit float
MISSING = -32768  # a cell that has no value


@dataclass(frozen=True, eq=False)
class Surface:
    """Values on a grid: (frames or 1, sheets, rows, columns), rows from the bottom up."""

    values: Array
    resolution: int = 256  # steps per unit near 0; they widen in proportion further out

    def packed(self) -> tuple[Array, Json]:
        """Two bytes a cell, with no clipping, which would make a steep boundary jagged."""
        values = np.clip(self.values, -1e25, 1e25).astype(np.float32)
        is_missing = np.isnan(values)
        values[is_missing] = 0
        # An unsure model's scores barely differ, so spend the steps on their differences.
        low, high = (end(values, axis=(1, 2, 3), keepdims=True) for end in (np.min, np.max))
        offsets = np.where(high - low < 2, (low + high) / 2, 0)
        values -= offsets
        units = np.clip(np.abs(values).max(axis=(1, 2, 3), keepdims=True), 1e-12, 1)
        cells = np.rint(np.arcsinh(values / units) * self.resolution).astype("<i2")
        cells[is_missing] = MISSING
        # Neighbours are alike, so their differences are small and compress well.
        cells[..., 1:] -= cells[..., :-1].copy()
        cells[..., 1:, :] -= cells[..., :-1, :].copy()
        folded = (cells << 1) ^ (cells >> 15)  # small negatives become small positives
        planes = np.ascontiguousarray(folded).view(np.uint8).reshape(-1, 2).T
        scales = {"units": units.ravel().tolist(), "offsets": offsets.ravel().tolist()}
        return planes, {**scales, "resolution": self.resolution}


def field(values: Array, extent: Array, final: Array | None = None, resolution: int = 256) -> Json:
    """Scores over a rectangle. `final` is a finer grid for the last frame, where people linger."""

    def sheets(grid: Array) -> Array | Surface:
        is_small = grid[0, 0].size <= 4  # a plane is exact from its corners
        return np.clip(grid, -FAR, FAR) if is_small else Surface(grid, resolution)

    fine = None if final is None else sheets(final)
    return {"values": sheets(values), "final": fine, "extent": np.ravel(extent).tolist()}


def ramp(low: float, high: float, tint: Callable[[Array], Array], reads: Any = None) -> Json:
    """Tables from a score to its shade in [−1, 1] and to the value read out on hover."""
    z = np.linspace(low, high, 129)
    values = None if reads is None else reads(z).astype(np.float32)
    return {"low": low, "high": high, "tint": tint(z).astype(np.float32), "reads": values}


def stroke(color: str, width: float = 2, dash: tuple[int, ...] = (), opacity: float = 1) -> Json:
    return {"color": color, "width": width, "dash": dash, "opacity": opacity}


def shading(scores: Json, shades: Json, colors: list[str], reads: list[str]) -> Json:
    """One sheet takes the second colour where its tint is positive; of several, the top wins."""
    return {"kind": "shading", "field": scores, "ramp": shades, "colors": colors, "reads": reads}


def contour(scores: Json, levels: list[float], style: Json) -> Json:
    """Where one sheet crosses each level; with several sheets, where the top one changes."""
    return {"kind": "contour", "field": scores, "levels": levels, "stroke": style}


def _numbers(values: Any) -> Array:
    array = np.clip(np.asarray(values, dtype=float), -1e150, 1e150)
    return np.clip(array, -FAR, FAR).astype(np.float32) if array.ndim > 1 else array


def curve(x: Any, y: Any, style: Json, steps: Array | None = None) -> Json:
    """NaN breaks the line. With `steps`, one per vertex, it is drawn up to the playhead."""
    reveal = None if steps is None else _numbers(steps)
    return {"kind": "curve", "x": _numbers(x), "y": _numbers(y), "stroke": style, "steps": reveal}


def band(x: Array, low: Array, high: Array, style: Json) -> Json:
    """The area between two curves, wherever they have values."""
    ends = {"low": _numbers(low), "high": _numbers(high)}
    return {"kind": "band", "x": _numbers(x), **ends, "stroke": style}


def points(x: Array, y: Array, slots: Array, hollow: Array, marks: list[Json], **more: Any) -> Json:
    flags = {"slots": slots.astype(np.uint8), "hollow": hollow.astype(np.uint8)}
    return {"kind": "points", "x": _numbers(x), "y": _numbers(y), **flags, "marks": marks, **more}


def mark(which: Array, shape: str, color: str) -> Json:
    """An outline around some of a layer's points. It fades as it stops singling any out."""
    crowding = np.minimum(
        (which.sum(axis=-1) / max(which.shape[-1], 1) - 0.1) / 0.3, which.sum(axis=-1) / 20 - 0.5
    )
    opacity = _numbers(np.reshape(1 - 0.72 * np.clip(crowding, 0, 1), -1))
    return {"which": which.astype(np.uint8), "shape": shape, "color": color, "opacity": opacity}


def marker(x: Any, y: Any, color: str, shape: str = "circle", **more: Any) -> Json:
    """One spot, fixed or with a place per frame. It may have `text`, and a `handle` to drag by."""
    x, y = (_numbers(np.reshape(value, -1)) for value in (x, y))
    return {"kind": "marker", "x": x, "y": y, "color": color, "shape": shape, **more}


def label(x: Any, y: Any, words: str | list[str], color: str, side: str = "right") -> Json:
    return marker(x, y, color, shape="", text=words, side=side)


def axis(name: str, extent: Any, **more: Any) -> Json:
    return {"label": name, "range": [float(end) for end in extent], **more}


def panel(name: str, place: str, x: Json, y: Json, layers: list[Json], **more: Any) -> Json:
    return {"name": name, "place": place, "x": x, "y": y, "layers": layers, **more}
