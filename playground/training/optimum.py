"""What can be shown about the lowest J of a model with no hidden layers, whatever a run did.

A flat gradient is no proof: J may have no minimum, or fall further along a direction that badly
conditioned features hide. docs/maths.md gives the reasoning.
"""

import math
from collections.abc import Callable
from functools import cache
from itertools import islice
from typing import NamedTuple

import numpy as np

from playground.learn import Array
from playground.learn.features import Features
from playground.learn.optimizers import newton_direction_from_root
from playground.learn.sparsity import lowest_point, proximal_newton, steepest
from playground.training import budget
from playground.training.conditioning import Rebased, robust_features, unrounded
from playground.training.separability import is_separable, splits
from playground.training.speedups import FastObjective, newton_from_subsample, root_of

SAME_COST = 1e-7
MOST_STEPS = 300
# The least singular value against the largest: for H to have the digits, and for the pull along its
# direction, which is its square, to stand out from the gradient's rounding.
WELL_CONDITIONED, MEASURABLE = 1e-5, 1e-7


class Optimum(NamedTuple):
    lowest: float  # a J that weights reach, or come as near to as one likes
    is_exact: bool = False  # no weights do better; for a J that is not convex, none nearby
    separable: tuple[int, ...] = ()  # the classifiers whose J has no minimum
    is_checked: bool = True  # False if the problem is too large to look into

    def is_reached(self, cost: float) -> bool:
        """Is a run at this cost as low as can be shown? A J with no minimum is only approached."""
        return cost <= self.lowest + SAME_COST * (1000 if self.separable else 1)


def find_optimum(
    objective: FastObjective, theta: Array, features: Features, points: Array
) -> Optimum:
    """`theta` is the run's best, and X is `features` of the training `points`."""
    with np.errstate(all="ignore"):
        if _is_pinned_by_penalty(objective, theta):
            return Optimum(objective.cost(theta), is_exact=True)
        parts, robust = (
            objective.classifiers(),
            cache(lambda: robust_features(points, features.terms)),
        )
        starts = np.split(theta, len(parts))
        found = [
            _of_classifier(*pair, features, robust) for pair in zip(parts, starts, strict=True)
        ]
    return Optimum(
        sum(each.lowest for each in found),
        all(each.is_exact for each in found),
        tuple(k for k, each in enumerate(found) if each.separable),
        all(each.is_checked for each in found),
    )


def _is_pinned_by_penalty(objective: FastObjective, theta: Array) -> bool:
    """A J that curves by at least μ in every direction is within |δ|² / 2μ of its minimum.

    An L1 penalty instead limits how far away the minimum can be, since it is part of J there.
    """
    if not (objective.penalties and objective.is_convex):
        return False
    curvature = sum(penalty.second_derivative(theta)[0] for penalty in objective.penalties)
    delta = np.abs(steepest(objective.gradient(theta), theta, objective.corners))
    delta = delta.reshape(objective.y.shape[1], -1)
    # Intercepts have no such curvature: settling one moves the others' slopes by up to this.
    slopes = delta + delta[:, :1] * objective.feature_sizes * math.sqrt(objective.m)
    if objective.has_corners:
        distance = 2 * objective.cost(theta) / objective.corners.max()
        if slopes.max() * distance < SAME_COST / 10:
            return True
    return bool(np.vdot(slopes, slopes) < 2 * curvature * SAME_COST / 10)


def _of_classifier(
    objective: FastObjective,
    theta: Array,
    features: Features,
    robust: Callable[[], tuple[Features, Array]],
) -> Optimum:
    work = budget.newton_work(objective.network, objective.m, objective.has_corners)
    steps = min(int(budget.DIAGNOSIS_BUDGET / work), MOST_STEPS)
    may_separate, lowest = objective.may_lack_a_minimum, objective.cost(theta)
    if may_separate and splits(objective, theta):
        return Optimum(0.0, separable=(0,))
    if not steps:
        return Optimum(lowest, is_checked=False)
    if objective.is_convex and objective.cost(0 * theta) < lowest:
        theta = 0 * theta
    if objective.has_corners:
        return _with_corners(objective, theta, steps)

    # Most problems are settled on X itself.
    theta, is_exact = _descend(objective, theta, steps, is_rough=True)
    lowest = min(lowest, objective.cost(theta))
    if (
        is_exact
        or _is_pinned_by_penalty(objective, theta)
        or (lowest <= SAME_COST / 10 and not may_separate)
    ):
        return Optimum(lowest, is_exact=True)
    if may_separate and splits(objective, theta):
        return Optimum(0.0, separable=(0,))
    if 10 * work > budget.DIAGNOSIS_BUDGET or objective.X.size > budget.DIAGNOSIS_CELLS:
        return Optimum(lowest, is_checked=False)
    if may_separate and is_separable(objective, robust()[1]):
        return Optimum(lowest, separable=(0,))

    rebased = Rebased.of(objective, features, *robust())
    z = objective.forward(theta)[1] * (not objective.is_convex)  # or stay in the run's own valley
    theta, is_exact = _descend(rebased, rebased.weights_for(z), steps, is_rough=False)
    cost = rebased.cost(theta)
    is_exact = is_exact or _is_minimum_without_sure_rows(rebased, theta)
    # On X, rounding may have taken a little off the cost.
    return Optimum(min(lowest, cost), is_exact and cost < lowest + 100 * SAME_COST)


def _with_corners(objective: FastObjective, theta: Array, steps: int) -> Optimum:
    """As `_is_minimum` judges it, by the step that Newton's method takes with an L1 penalty."""
    *_, theta = theta, *islice(proximal_newton(objective, theta), steps)
    goal, is_reached = lowest_point(objective, theta, objective.hessian(theta))
    step, corners = goal - theta, objective.corners
    gain = corners @ (np.abs(theta) - np.abs(goal)) - objective.smooth_gradient(theta) @ step
    is_exact = is_reached and gain < SAME_COST / 10 and _keeps_pulls(objective, theta, step)
    return Optimum(objective.cost(theta), bool(is_exact) or _is_pinned_by_penalty(objective, theta))


def _descend(
    objective: FastObjective, theta: Array, steps: int, is_rough: bool
) -> tuple[Array, bool]:
    """Newton's method, until it is provably at a minimum or can get no further."""
    path = islice(newton_from_subsample(objective, theta), steps)
    cost, gain = objective.cost(theta), math.inf
    # Where J may have no minimum, slow progress is left to the test for separation.
    slow = SAME_COST if is_rough and objective.may_lack_a_minimum else 0
    while gain > slow and not (slow and splits(objective, theta)):
        if is_rough and objective.slope(theta) < 1e-6 and _is_minimum(objective, theta, is_rough):
            return theta, True
        if (new := next(path, None)) is None:
            break
        theta, gain, cost = new, cost - objective.cost(new), objective.cost(new)
    return theta, _is_minimum(objective, theta, is_rough)


def _is_minimum(objective: FastObjective, theta: Array, is_rough: bool) -> bool:
    """The Newton step from here is sure, gains nothing, and leaves every example pulling.

    The examples' pulls after a Newton step balance exactly. If all are still positive, they are
    the λ of learn/separation.py, and so J has a minimum.
    """
    least = WELL_CONDITIONED if is_rough else MEASURABLE
    # A feature that is 0 throughout has no curvature, and no effect either.
    idle = np.count_nonzero(objective.feature_sizes == 0) * (not objective.penalties)
    for _ in range(1 if is_rough else 40):  # steps too small for a line search to see
        is_quick = is_rough and objective.is_convex  # H itself then has the digits
        root = root_of(objective.hessian(theta)) if is_quick else objective.hessian_root(theta)
        step, left_out = newton_direction_from_root(objective, theta, root, least)
        gain = -objective.gradient(theta) @ step / 2
        if left_out > idle * max(objective.y.shape[1] - 1, 1) or not gain < SAME_COST / 10:
            return False
        if _keeps_pulls(objective, theta, step):
            return True
        theta = theta + step
    return False


def _keeps_pulls(objective: FastObjective, theta: Array, step: Array) -> bool:
    loss, moves = unrounded(objective.loss), objective.network.scores(step, objective.X)
    if not loss.is_asymptotic or np.abs(moves).max() < 1e-3:
        return True
    z = objective.forward(theta)[1]
    before, after = (
        np.abs(loss.derivative(s, loss.hypothesis(s), objective.y)) for s in (z, z + moves)
    )
    return bool((np.abs(after - before) <= 0.3 * before + 1e-200).all())


def _is_minimum_without_sure_rows(objective: Rebased, theta: Array) -> bool:
    """No loss is negative, so the minimum without the rows that cost nothing is a lower bound."""
    z = objective.forward(theta)[1]
    kept = objective.loss.value(z, objective.y).sum(axis=1) > SAME_COST / 10
    if kept.all() or not kept.any():
        return False
    rest = objective.without(~kept)
    return _is_minimum(rest, rest.weights_for(z * kept[:, None], objective.penalised(theta)), False)
