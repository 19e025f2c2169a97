"""The one training loop: record each step, stop, and name the reason."""

from collections.abc import Callable, Iterator
from typing import Literal, NamedTuple

import numpy as np

from playground.learn import Array
from playground.learn.objective import Objective
from playground.learn.optimizers import newton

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
    objective: Objective,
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
        thetas, costs, passes = [start], [objective.cost(start)], [0.0]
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
            thetas.append(theta)
            costs.append(cost)
            passes.append(objective.passes)
            if progress:
                progress(step / steps)
    if outcome == "step_limit" and costs[-1] > 10 * max(costs[0], 1):
        outcome = "diverged"
    return History(np.array(thetas), np.array(costs), np.array(passes), outcome)


def _flatness_test(objective: Objective) -> Callable[[Array, float], bool]:
    """Measure the gradient against each feature's size, so that units make no difference."""
    sizes = np.ones(objective.model.size)
    spread = np.sqrt(np.einsum("ij,ij->j", objective.X, objective.X) / objective.m)
    objective.model.layers(sizes)[0][:] = np.where(spread > 0, spread, 1)
    return lambda theta, tolerance: bool(
        np.abs(objective.gradient(theta) / sizes).max() < tolerance
    )


def solve(objective: Objective, steps: int = 100) -> History:
    """The minimum of a convex J, as exactly as it can be had."""
    zero = np.zeros(objective.model.size)
    return minimise(objective, zero, newton(objective, zero), steps, EXACT)


def separates(objective: Objective, theta: Array) -> bool:
    """Is every point on its right side? Then any multiple of θ does better still."""
    z = objective.model.scores(theta, objective.X)
    return bool(objective.loss.margins(z, objective.y).min() > 0)


def runs_away(objective: Objective, newton_history: History) -> bool:
    """Has cross-entropy no minimum, even if some points lie on the boundary itself?

    Near a minimum, each Newton step gains next to nothing compared with the one before.
    Without one, each keeps gaining a steady share of the one before, about 1/e.
    """
    if separates(objective, newton_history.thetas[-1]):
        return True
    gains = -np.diff(newton_history.costs[-4:])
    return len(gains) == 3 and bool(
        1e-13 < gains[-1] < 1e-6 and (gains[1:] > gains[:-1] / 20).all()
    )


def has_levelled_off(costs: Array) -> bool:
    """Did the last fifth of a run gain under 1% on the fifth before it?"""
    fifth = len(costs) // 5
    return fifth >= 20 and bool(costs[-fifth:].min() > 0.99 * costs[-2 * fifth : -fifth].min())
