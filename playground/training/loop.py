"""The one training loop: record each step, stop, and name the reason."""

from collections.abc import Callable, Iterator
from itertools import takewhile
from typing import Literal, NamedTuple

import numpy as np

from playground.learn import Array
from playground.training.speedups import FastObjective, newton_from_subsample

Stop = Literal["flat", "limit", "diverged", "no_way_down"]
# Steps in a row, each with its θ, J and passes. A run can be flat only at the end of one.
Stretch = list[tuple[Array, float, float]]
Progress = Callable[[float], None]

FLAT = 1e-6  # a gradient this small ends descent
EXACT = 1e-9  # a line search can get this far in a step or two more
EXPLODED = 1e30


class History(NamedTuple):
    thetas: Array  # (steps + 1, weights)
    costs: Array
    passes: Array  # over the data, up to each step
    stop: Stop

    @classmethod
    def of_one(cls, theta: Array, cost: float) -> "History":
        """For a fit that comes from a formula."""
        return cls(theta[None], np.array([cost]), np.zeros(1), "flat")


def step_by_step(objective: FastObjective, path: Iterator[Array]) -> Iterator[Stretch]:
    for theta in path:  # copied, since an optimizer may change it in place
        yield [(theta.copy(), objective.cost(theta), objective.passes)]


def minimise(
    objective: FastObjective,
    start: Array,
    stretches: Iterator[Stretch],
    steps: int,
    is_finished: Callable[[Array, int], bool],
    progress: Progress | None = None,
) -> History:
    """Follow an optimizer for at most `steps` steps. `is_finished` takes θ and its step."""
    with np.errstate(all="ignore"):  # overflow is an outcome here, not an accident
        taken = [(start.copy(), objective.cost(start), 0.0)]
        ceiling = min(EXPLODED * max(taken[0][1], 1), 1e300)
        stop: Stop = "flat"
        while not is_finished(taken[-1][0], step := len(taken) - 1):
            if step == steps or not (stretch := next(stretches, None)):
                stop = "limit" if step == steps else "no_way_down"
                break
            taken += takewhile(lambda each: each[1] < ceiling, stretch)
            if len(taken) <= step + len(stretch):
                stop = "diverged"
                break
            if progress:
                progress(step / steps)
    thetas, costs, passes = map(np.array, zip(*taken, strict=True))
    if stop == "limit" and costs[-1] > 10 * max(costs[0], 1):
        stop = "diverged"
    return History(thetas, costs, passes, stop)


def solve(
    objective: FastObjective,
    steps: int,
    start: Array | None = None,
    flat: float = EXACT,
    is_hopeless: Callable[[Array], bool] = lambda _: False,
) -> Array:
    """Where a few Newton steps lead, from 0 unless there is a start."""
    start = np.zeros(objective.network.size) if start is None else start

    def is_finished(theta: Array, _: int) -> bool:
        return objective.slope(theta) < flat or is_hopeless(theta)

    path = step_by_step(objective, newton_from_subsample(objective, start))
    return minimise(objective, start, path, steps, is_finished).thetas[-1]
