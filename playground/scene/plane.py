"""The part of input space that the main plot shows, and runs' scores across it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from playground.data.dataset import Category
from playground.experiment.sample import Sample, widened
from playground.learn import Array
from playground.learn.features import Product, is_plain
from playground.scene import parts
from playground.scene.playback import Playback
from playground.training.run import Run
from playground.training.settings import Settings

LINE_SAMPLES = 240
FINAL_GRID = 110


@dataclass(frozen=True, eq=False)
class Plane:
    """With one axis of inputs the second is h. Other inputs stay at their means, or at a level."""

    sample: Sample
    axes: tuple[int, ...]
    extent: Array  # (2, 2): the range of each axis
    level: tuple[Category, int] | None = None
    through: tuple[float, ...] = ()  # a point whose values take the place of the means

    @classmethod
    def of(
        cls,
        sample: Sample,
        settings: Settings,
        held: Array | None = None,
        including: Sequence[tuple[float, ...]] = (),
        through: tuple[float, ...] = (),
    ) -> "Plane":
        axes: tuple[int, ...] = (0, 1)[: sample.inputs]
        if sample.inputs > 2:
            wanted = settings.slice
            axes = (
                wanted
                if wanted[0] != wanted[1] and max(wanted) < sample.inputs
                else sample.best_axes
            )
        ranges = widened(sample.ranges, np.reshape(including, (-1, sample.inputs)))
        extent = np.vstack([ranges[list(axes)], [(-0.3, 1.4)]])[:2]
        plane = cls(sample, axes, extent if held is None else held)
        if through:
            return replace(plane, through=through)
        return replace(plane, level=plane.levels.get(settings.level))

    @property
    def levels(self) -> dict[int, tuple[Category, int]]:
        """Those at which it can be sliced, by their number in the settings."""
        levels = enumerate(self.sample.levels, start=1)
        return {at: level for at, level in levels if set(level[0].places).isdisjoint(self.axes)}

    def holds(self, points: Array) -> Array:
        """Which of these points are drawn on it."""
        if not self.level:
            return np.ones(len(points), dtype=bool)
        return self.level[0].codes(points) == self.level[1]

    @property
    def is_line(self) -> bool:
        return len(self.axes) == 1

    @cached_property
    def _rest(self) -> Array:
        sample = self.sample
        rest = sample.data.points.mean(axis=0) if sample.inputs > 2 else np.zeros(sample.inputs)
        rest = np.array(self.through) if self.through else rest
        if self.level:
            category, k = self.level
            rest[category.places] = category.inputs_for(k)
        return rest

    def embed(self, places: Array) -> Array:
        """Places on the plot as points with every input."""
        points = np.tile(self._rest, (len(places), 1))
        points[:, self.axes] = places[:, : len(self.axes)]
        return points

    def ticks(self, size: int) -> Array:
        return ticks(self.extent, size)[0]

    def grid(self, size: int) -> tuple[Array, tuple[int, int]]:
        """Points row by row from the bottom, and the grid's shape."""
        if self.is_line:
            return self.embed(self.ticks(size)[:, None]), (1, size)
        return self.embed(lattice(self.extent, size)), (size, size)

    def sheets(self, playback: Playback, size: int, last_only: bool = False) -> Array:
        """(frames, outputs, rows, columns). Each sheet alone gives its own output's h."""
        points, shape = self.grid(size)
        return as_sheets(playback.run, playback.scores(points, last_only), shape)

    def field(self, playback: Playback, focus: int | None = None) -> parts.Json:
        pick = slice(None) if focus is None else slice(focus, focus + 1)
        coarse = LINE_SAMPLES if self.is_line else grid_size(playback.run)
        if coarse == 2 or self.is_line:
            return parts.field(self.sheets(playback, coarse)[:, pick], self.extent)
        final = self.sheets(playback, FINAL_GRID, last_only=True)[:, pick]
        if playback.steps[0] == playback.steps[-1]:
            return parts.field(final, self.extent)
        return parts.field(self.sheets(playback, coarse)[:, pick], self.extent, final)


def ticks(extent: Array, size: int) -> Array:
    """Evenly spaced values, a row for each axis."""
    return np.linspace(extent[:, 0], extent[:, 1], size).T


def lattice(extent: Array, size: int) -> Array:
    across, up = np.meshgrid(*ticks(extent, size))
    return np.array([across.ravel(), up.ravel()]).T


def as_sheets(run: Run, z: Array, shape: tuple[int, int]) -> Array:
    z = z if run.is_binary else run.hypothesis.single_scores(z)
    return z.mT.reshape(len(z), -1, *shape)


def grid_size(run: Run) -> int:
    """As few cells as keep this model's boundary smooth."""
    terms = run.features.terms
    if run.has_theta and run.is_binary and is_plain(terms):
        return 2
    gentle = not run.has_hidden_layers and all(
        isinstance(t, Product) and len(t.inputs) < 3 for t in terms
    )
    return 34 if gentle else 56
