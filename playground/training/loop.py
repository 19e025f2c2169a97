"""The one training loop: record each step, stop, and name the reason."""

from collections.abc import Callable, Iterator
from typing import Literal, NamedTuple

import numpy as np

from playground.learn import Array
from playground.training.speedups import FastObjective, newton_from_subsample

Outcome = Literal["converged", "step_limit", "separable", "diverged", "stalled"]
Progress = Callable[[float], None]

FLAT = 1e-6  # a gradient this small ends descent
EXACT = 1e-9  # a line search can get this far in a step or two more
EXPLODED = 1e30


class History(NamedTuple):
    thetas: Array  # (steps + 1, weights)
    costs: Array
    passes: Array  # over the data, up to each step
    outcome: Outcome

    @classmethod
    def of_one(cls, theta: Array, cost: float) -> "History":
        """For a fit that comes from a formula."""
        return cls(theta[None], np.array([cost]), np.zeros(1), "converged")


def minimise(
    objective: FastObjective,
    start: Array,
    path: Iterator[Array],
    steps: int,
    tolerance: float,
    check_every: int = 1,
    progress: Progress | None = None,
) -> History:
    """Follow an optimizer's path for at most `steps` steps."""
    with np.errstate(all="ignore"):  # overflow is an outcome here, not an accident
        is_flat = _flatness_test(objective)
        # Copies, since an optimizer may change its θ in place.
        thetas, costs, passes = [start.copy()], [objective.cost(start)], [0.0]
        outcome: Outcome = "step_limit"
        ceiling = min(EXPLODED * max(costs[0], 1), 1e300)
        for step in range(steps + 1):
            if step % check_every == 0 and is_flat(thetas[-1], tolerance):
                outcome = "converged"
                break
            if step == steps:
                break
            theta = next(path, None)
            if theta is None:  # the line search ran out of precision
                outcome = "converged" if is_flat(thetas[-1], FLAT) else "stalled"
                break
            cost = objective.cost(theta)
            if not cost < ceiling:
                outcome = "diverged"
                break
            thetas.append(theta.copy())
            costs.append(cost)
            passes.append(objective.passes)
            if progress:
                progress(step / steps)
    if outcome == "step_limit" and costs[-1] > 10 * max(costs[0], 1):
        outcome = "diverged"
    return History(np.array(thetas), np.array(costs), np.array(passes), outcome)


def _flatness_test(objective: FastObjective) -> Callable[[Array, float], bool]:
    """Measure the gradient against each feature's size, so that units make no difference."""
    sizes = np.ones(objective.network.size)
    spread = np.sqrt(np.einsum("ij,ij->j", objective.X, objective.X) / objective.m)
    objective.network.layers(sizes)[0][:] = np.where(spread > 0, spread, 1)
    return lambda theta, tolerance: bool(
        np.abs(objective.gradient(theta) / sizes).max() < tolerance
    )


def solve(objective: FastObjective, steps: int = 100) -> History:
    """The minimum of a convex J, as exactly as it can be had."""
    zero = np.zeros(objective.network.size)
    return minimise(objective, zero, newton_from_subsample(objective, zero), steps, EXACT)
