"""Minimising a J that has a corner wherever a weight is 0, as the L1 penalty gives it.

There J has no gradient, only a slope on each side: that of its smooth part, plus or minus the
corner's. A weight whose smooth slope is the smaller of the two cannot go downhill, and stays at
exactly 0. An ordinary step would jump across, so each kind of optimizer needs a little help.
"""

from collections.abc import Callable, Iterable, Iterator

import numpy as np

from playground.learn import Array
from playground.learn.objective import Objective
from playground.learn.optimizers import Gradient, Path

HALVINGS = 60
SOLVES = 40  # for one Newton step; the next step carries on from there


def steepest(delta: Array, theta: Array, corners: Array) -> Array:
    """δ, with each weight at 0 given its slope on the downhill side, or 0 if it has none."""
    return np.where(theta == 0, np.sign(delta) * np.maximum(np.abs(delta) - corners, 0), delta)


def sides(theta: Array, slopes: Array) -> Array:
    """The sign that each weight has, or is about to take. 0 for one that stays at 0."""
    return np.sign(np.where(theta == 0, -slopes, theta))


def stopping_at_zero(
    optimizer: Callable[..., Path],
    gradient: Gradient,
    theta: Array,
    rates: Iterable[float],
    corners: Array,
) -> Path:
    """For an optimizer with a learning rate: a step that would take a weight past 0 ends there."""
    signs = np.sign(theta)

    def slopes(theta: Array) -> Array:
        delta = steepest(gradient(theta), theta, corners)
        signs[:] = sides(theta, delta)
        return delta

    path = optimizer(slopes, theta, rates)
    for theta in path:
        theta[(corners > 0) & (theta * signs <= 0)] = 0  # in place, so it carries on from here
        yield theta


class Orthant:
    """J while every weight keeps its sign. |θ| is then sign × θ, which has no corner."""

    def __init__(self, objective: Objective, signs: Array) -> None:
        self.objective, self.signs = objective, signs
        self.free = (signs != 0) | (objective.corners == 0)

    def cost(self, theta: Array) -> float:
        beyond = self.objective.corners @ (np.abs(theta) - self.signs * theta)
        return self.objective.cost(theta) - float(beyond)

    def gradient(self, theta: Array) -> Array:
        delta = self.objective.smooth_gradient(theta) + self.objective.corners * self.signs
        return delta * self.free


def orthant_by_orthant(optimizer: Callable[..., Path], objective: Objective, theta: Array) -> Path:
    """For an optimizer with a line search: it starts afresh whenever the signs should change."""
    corners, has_moved = objective.corners, True
    while has_moved:
        slopes = steepest(objective.gradient(theta), theta, corners)
        orthant, has_moved = Orthant(objective, sides(theta, slopes)), False
        path = optimizer(orthant, theta.copy())
        for new in path:
            crossed = (corners > 0) & (new * orthant.signs < 0)
            tries = _back_to_zero(theta, new, crossed) if crossed.any() else [new.copy()]
            cost = objective.cost(theta)
            if (lower := next((at for at in tries if objective.cost(at) < cost), None)) is None:
                break
            yield (theta := lower)
            has_moved, slopes = True, np.abs(steepest(objective.gradient(theta), theta, corners))
            if crossed.any() or not orthant.free[slopes.argmax()]:
                break


def _back_to_zero(theta: Array, new: Array, crossed: Array) -> Iterator[Array]:
    """The whole step with these weights at 0; or else only as far as the first of them."""
    yield np.where(crossed, 0, new)
    yield from _shorter(theta, _first_zero(theta, new - theta, crossed)[0])


def _first_zero(w: Array, step: Array, crossed: Array) -> tuple[Array, Array]:
    """Where the first of the weights that would cross reaches 0, and which that is."""
    shares = np.divide(-w, step, out=np.full(len(w), np.inf), where=crossed)
    is_first = shares == shares.min()
    return np.where(is_first, 0, w + shares.min() * step), is_first


def _shorter(theta: Array, new: Array) -> Iterator[Array]:
    yield new
    for halvings in range(1, HALVINGS):
        yield theta + (new - theta) / 2**halvings


def proximal_newton(objective: Objective, theta: Array) -> Path:
    """Newton's method: jump to the bottom of J's parabola with the corners left in it."""
    while True:
        H, cost = objective.hessian(theta), objective.cost(theta)
        direction = lowest_point(objective, theta, H)[0] - theta
        tries = _shorter(theta, theta + direction)
        if (lower := next((at for at in tries if objective.cost(at) < cost), None)) is None:
            return
        yield (theta := lower)


def lowest_point(objective: Objective, theta: Array, H: Array) -> tuple[Array, bool]:
    """The w that minimises δᵀ(w − θ) + ½(w − θ)ᵀH(w − θ) + Σ corner × |w|, and if it was reached.

    With the signs fixed that is one linear solve. Drop a weight that the solution would take past
    0, and solve again; once none does, free the weights at 0 that could go downhill.
    """
    corners, delta = objective.corners, objective.smooth_gradient(theta)
    # A little damping, for features that are copies of each other and for h at 0 or 1.
    damping = 1e-9 * np.abs(steepest(objective.gradient(theta), theta, corners)).max() + 1e-100
    if not objective.is_convex:
        damping += 1.5 * max(0, -np.linalg.eigvalsh(H)[0])
    H = H + np.diag(damping + 1e-12 * np.abs(H.diagonal()))
    w, signs = theta, np.sign(theta)
    for _ in range(SOLVES):
        free, step = (signs != 0) | (corners == 0), np.zeros(len(w))
        slopes = delta + H @ (w - theta) + corners * signs
        step[free] = -np.linalg.solve(H[free][:, free], slopes[free])
        if (crossed := (corners > 0) & (signs * (w + step) < 0)).any():
            w, is_first = _first_zero(w, step, crossed)
            signs[is_first] = 0
            continue
        w, slopes = w + step, slopes + H @ step
        if not (downhill := ~free & (np.abs(slopes) > corners * (1 + 1e-9))).any():
            return w, True
        signs[downhill] = -np.sign(slopes[downhill])
    return w, False
