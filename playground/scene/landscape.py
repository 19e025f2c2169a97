"""J over two of the weights, with the optimizer's path across it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from playground.learn import Array
from playground.learn.losses import CrossEntropy, Loss
from playground.scene import parts
from playground.scene.cost_plot import curve_steps
from playground.scene.names import weight_names
from playground.scene.parts import Json, stroke
from playground.scene.plane import lattice
from playground.scene.playback import CHUNK, Playback
from playground.text import text
from playground.training import loop
from playground.training.budget import evaluation_work
from playground.training.run import Run
from playground.training.speedups import FastObjective

SHAPE = np.array([1.7, 1])
ROWS = 1000  # beyond this many training points, J is estimated from a sample of them


@dataclass(frozen=True, eq=False)
class Landscape:
    """In the weights that the optimizer moves, which with scaling on are the scaled features'."""

    run: Run

    @cached_property
    def axes(self) -> list[int]:
        """With two weights, both; else the first two that multiply features."""
        return [1, 2] if self.run.network.sizes[0] > 1 else [0, 1]

    @cached_property
    def centre(self) -> Array:
        return self.run.history.thetas[self.run.costs.argmin()]

    @cached_property
    def extent(self) -> Array:
        """Holds the path and where it should lead, in equal units so that a trench looks one."""
        run, objective = self.run, self.objective
        path = run.history.thetas[run.costs <= 20 * max(run.costs[0], 1)]
        goal = self.centre
        if run.network.is_linear and run.outcome != "converged":
            convex = objective if objective.is_convex else objective.with_loss(CrossEntropy())
            goal = loop.solve(convex, steps=6) if run.network.size < 100 else goal
        places = np.vstack([path, goal])[:, self.axes]
        middle = (places.min(axis=0) + places.max(axis=0) + 2 * goal[self.axes]) / 4
        reach = 1.3 * (np.abs(places - middle).max(axis=0) / SHAPE).max()
        if reach < 1e-6 * np.abs(middle).max() + 1e-30:
            reach = max(2, np.abs(middle).max())
        return middle[:, None] + reach * np.outer(SHAPE, [-1, 1])

    @cached_property
    def objective(self) -> FastObjective:
        whole = self.run.objective()
        return whole.subsample(ROWS) if whole.m > ROWS else whole

    @cached_property
    def size(self) -> int:
        each = evaluation_work(self.run.network, self.objective.m) - evaluation_work(
            self.run.network, 0
        )
        return int(np.clip(np.sqrt(60_000 / each), 15, 51))

    @property
    def names(self) -> list[str]:
        return [weight_names(self.run)[axis] for axis in self.axes]

    @property
    def caption(self) -> str:
        notes = [text("landscape.slice")] if self.run.network.size > 2 else []
        notes += [text("landscape.scaled")] if self.run.settings.scale else []
        notes += [text("landscape.sample", count=ROWS)] if (~self.run.is_test).sum() > ROWS else []
        return ", ".join([text("landscape.title"), *notes])

    def theta_at(self, places: Array) -> Array:
        thetas = np.tile(self.centre, (len(places), 1))
        thetas[:, self.axes] = places
        return thetas

    def costs(self, loss: Loss, extent: Array | None = None) -> Array:
        """(rows, columns) of J under this loss."""
        objective = self.objective
        thetas = self.theta_at(lattice(self.extent if extent is None else extent, self.size))
        chunks = len(thetas) * objective.m * max(objective.network.sizes[1:]) // (CHUNK // 8) + 1
        under = FastObjective(
            objective.network, loss, objective.X, objective.y, objective.penalties
        )
        with np.errstate(all="ignore"):
            some = np.array_split(thetas, min(chunks, len(thetas)))
            costs = np.concatenate([*map(under.costs, some)])
        return np.nan_to_num(costs, nan=1e300, posinf=1e300).reshape(self.size, self.size)


def landscape_panels(playback: Playback) -> list[Json]:
    run = playback.run
    landscape = Landscape(run)
    costs = landscape.costs(run.loss)
    # The root of the rise grows evenly with distance from a minimum, so contours space evenly.
    height = np.sqrt((costs - costs.min()) / max(np.ptp(costs), 1e-300))
    heights = parts.field(height[None, None], landscape.extent, resolution=2048)
    drawn = curve_steps(run.costs)
    path, now = (
        run.history.thetas[steps][:, landscape.axes].T for steps in (drawn, playback.steps)
    )
    layers = [
        parts.shading(heights, parts.ramp(0, 1, lambda z: 1 - z), ["muted", "test"], []),
        parts.contour(heights, (np.linspace(0.2, 1, 12) ** 2).tolist(), stroke("muted", 0.8)),
        parts.curve(path[0], path[1], stroke("ink", 1.8), drawn),
        parts.marker(path[0, 0], path[1, 0], "ink", "ring", text=text("landscape.start")),
        parts.marker(now[0], now[1], "wrong", "dot"),
    ]
    x, y = (
        parts.axis(name, ends) for name, ends in zip(landscape.names, landscape.extent, strict=True)
    )
    looks = {"title": landscape.caption, "square": True, "clicks": True}
    return [parts.panel("landscape", "middle", x, y, layers, **looks)]
