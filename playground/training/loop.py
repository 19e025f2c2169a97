"""The one training loop: record each step, stop, and name the reason."""

from collections.abc import Callable, Iterator
from typing import Literal, NamedTuple

import numpy as np

from playground.learn import Array
from playground.training.speedups import FastObjective, newton_from_subsample

Stop = Literal["flat", "limit", "diverged", "no_way_down"]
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


def minimise(
    objective: FastObjective,
    start: Array,
    path: Iterator[Array],
    steps: int,
    is_finished: Callable[[Array, int], bool],
    progress: Progress | None = None,
) -> History:
    """Follow an optimizer's path for at most `steps` steps. `is_finished` takes θ and its step."""
    with np.errstate(all="ignore"):  # overflow is an outcome here, not an accident
        # Copies, since an optimizer may change its θ in place.
        thetas, costs, passes = [start.copy()], [objective.cost(start)], [0.0]
        stop: Stop = "limit"
        ceiling = min(EXPLODED * max(costs[0], 1), 1e300)
        for step in range(steps + 1):
            if is_finished(thetas[-1], step):
                stop = "flat"
                break
            if step == steps:
                break
            if (theta := next(path, None)) is None:
                stop = "no_way_down"
                break
            cost = objective.cost(theta)
            if not cost < ceiling:
                stop = "diverged"
                break
            thetas.append(theta.copy())
            costs.append(cost)
            passes.append(objective.passes)
            if progress:
                progress(step / steps)
    if stop == "limit" and costs[-1] > 10 * max(costs[0], 1):
        stop = "diverged"
    return History(np.array(thetas), np.array(costs), np.array(passes), stop)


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

    path = newton_from_subsample(objective, start)
    return minimise(objective, start, path, steps, is_finished).thetas[-1]
