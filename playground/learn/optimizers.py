"""Each optimizer yields one θ after another. Whoever calls it decides when to stop."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np

from playground.learn import Array
from playground.learn.line_search import Smooth, line_search
from playground.learn.objective import Objective

Gradient = Callable[[Array], Array]  # from all the data, or from the next batch
Path = Iterator[Array]
MEMORY = 20  # steps that L-BFGS keeps


def gradient_descent(gradient: Gradient, theta: Array, rates: Iterable[float]) -> Path:
    for alpha in rates:
        delta = gradient(theta)
        theta = theta - alpha * delta
        yield theta


def momentum(gradient: Gradient, theta: Array, rates: Iterable[float]) -> Path:
    velocity = np.zeros_like(theta)
    for alpha in rates:
        kept = 0.9 * velocity
        velocity = kept - alpha * gradient(theta)
        theta = theta + velocity
        yield theta


def adam(gradient: Gradient, theta: Array, rates: Iterable[float]) -> Path:
    mean, square = np.zeros_like(theta), np.zeros_like(theta)
    for t, alpha in enumerate(rates, start=1):
        delta = gradient(theta)
        mean = 0.9 * mean + 0.1 * delta
        square = 0.999 * square + 0.001 * delta * delta
        # Both averages start at 0; dividing by 1 − βᵗ undoes that.
        size = np.sqrt(square / (1 - 0.999**t)) + 1e-8
        theta = theta - alpha / (1 - 0.9**t) * mean / size
        yield theta


def conjugate_gradient(objective: Smooth, theta: Array) -> Path:
    """Polak–Ribière: mix the last direction into the new one, so as not to undo it."""
    delta = objective.gradient(theta)
    direction = -delta
    length = _unit_step(delta)
    while (new := line_search(objective, theta, direction, length, flatness=0.3)) is not None:
        yield new
        new_delta = objective.gradient(new)
        beta = max(0, new_delta @ (new_delta - delta) / (delta @ delta))
        direction = beta * direction - new_delta
        if direction @ new_delta >= 0:
            direction = -new_delta
        # First try a step that would gain as much as the last one did.
        length = float(delta @ (new - theta) / (new_delta @ direction))
        theta, delta = new, new_delta


def bfgs(objective: Smooth, theta: Array) -> Path:
    """Learn the inverse Hessian from how the gradient changes along each step."""
    delta = objective.gradient(theta)
    inverse = np.eye(len(theta))
    direction, length = -delta, _unit_step(delta)
    while (new := line_search(objective, theta, direction, length)) is not None:
        yield new
        new_delta = objective.gradient(new)
        step, change = new - theta, new_delta - delta
        if (curvature := step @ change) > 0:
            guess = inverse @ change
            half = np.outer(step, (1 + change @ guess / curvature) / 2 * step - guess) / curvature
            inverse += half + half.T
        theta, delta, direction, length = new, new_delta, -inverse @ new_delta, 1.0


def two_loops(steps: Array, changes: Array, delta: Array) -> Array:
    """H⁻¹δ as BFGS would estimate it from these steps s, and the gradient's changes y on them."""
    q, shares = delta, []
    for s, y in zip(steps[::-1], changes[::-1], strict=True):  # from the newest to the oldest
        shares.append(s @ q / (s @ y))
        q = q - shares[-1] * y
    s, y = steps[-1], changes[-1]
    r = q * (s @ y) / (y @ y)  # elsewhere, guess that J curves as it did along the last step
    for s, y in zip(steps, changes, strict=True):  # and back again
        r = r + (shares.pop() - y @ r / (s @ y)) * s
    return r


def lbfgs(objective: Smooth, theta: Array, two_loops: Callable[..., Array] = two_loops) -> Path:
    """BFGS that keeps only its last few steps, and never forms the inverse Hessian."""
    delta = objective.gradient(theta)
    steps = changes = np.empty((0, len(theta)))
    direction = -delta * _unit_step(delta)
    while (new := line_search(objective, theta, direction)) is not None:
        yield new
        new_delta = objective.gradient(new)
        step, change = new - theta, new_delta - delta
        if step @ change > 0:
            steps = np.concatenate([steps, step[None]])[-MEMORY:]
            changes = np.concatenate([changes, change[None]])[-MEMORY:]
        theta, delta = new, new_delta
        direction = -two_loops(steps, changes, delta) if len(steps) else -delta


def newton(objective: Objective, theta: Array) -> Path:
    """Jump to the bottom of the parabola that fits J here: θ := θ − H⁻¹δ, or part of the way."""
    while True:
        delta, H = objective.gradient(theta), objective.hessian(theta)
        direction = newton_direction(objective, theta, H, delta)  # −H⁻¹δ
        if (new := line_search(objective, theta, direction)) is None and abs(delta).max() > 1e-6:
            direction = -delta  # where h is 0 or 1 throughout, J has no curvature to go by
            new = line_search(objective, theta, direction)
        if new is None:
            return
        yield (theta := new)


def normal_equations(objective: Objective) -> Array:
    """Least squares is a parabola, so one Newton step from 0 is exact: θ = (XᵀX + λ)⁻¹Xᵀy."""
    theta = np.zeros(objective.network.size)
    root = objective.hessian_root(theta)
    for _ in range(2):  # the second step takes back the first one's rounding
        theta = theta + newton_direction_from_root(objective, theta, root)[0]
    return theta


def newton_direction(objective: Objective, theta: Array, H: Array, delta: Array) -> Array:
    """−H⁻¹δ, after adding just enough to H's diagonal that the direction leads downhill."""
    scale = np.sqrt(np.abs(H.diagonal()))
    scale[scale < 1e-100] = 1
    H, slope, identity = H / scale / scale[:, None], delta / scale, np.eye(len(H))
    for damping in (1e-12, 1e-8, 1e-4, 1e-2, 0.1, 1, 10, 1e3):
        damped = H + damping * identity
        try:
            if not objective.is_convex:
                np.linalg.cholesky(damped)  # succeeds only if J curves upwards in every direction
            step = np.linalg.solve(damped, slope)
        except np.linalg.LinAlgError:
            continue
        # If even the least damping shapes the step, H has lost its weak directions to rounding.
        if objective.network.is_linear and 1e-12 * (step @ step) > 1e-3 * (slope @ step):
            return newton_direction_from_root(objective, theta, objective.hessian_root(theta))[0]
        return -step / scale
    return -delta


def newton_direction_from_root(
    objective: Objective, theta: Array, root: Array, least: float = 1e-13
) -> tuple[Array, int]:
    """−(RᵀR)⁻¹δ, and the number of directions that it leaves out as too weak to measure."""
    outputs, delta = objective.y.shape[1], objective.gradient(theta)
    if not objective.loss.hypothesis.is_joint:
        step, left_out = _solve_by_root(root, delta, least)
        return -step, left_out
    # Only differences between the classes count, so move in those and drop what they share.
    free = np.linalg.svd(np.ones((1, outputs)))[2][1:]
    root, delta = free @ root.reshape(len(root), outputs, -1), free @ delta.reshape(outputs, -1)
    step, left_out = _solve_by_root(root.reshape(len(root), -1), delta.ravel(), least)
    shared = theta.reshape(outputs, -1).mean(axis=0)
    return -(free.T @ step.reshape(delta.shape) + shared).ravel(), left_out


def _solve_by_root(root: Array, delta: Array, least: float) -> tuple[Array, int]:
    scale = np.linalg.norm(root, axis=0)
    scale[scale < 1e-100] = 1
    _, values, vectors = np.linalg.svd(root / scale, full_matrices=False)
    kept = values > least * values[0]
    values, vectors = values[kept], vectors[kept]
    return (vectors @ (delta / scale) / values**2) @ vectors / scale, len(delta) - len(values)


def _unit_step(delta: Array) -> float:
    return 1 / max(float(np.linalg.norm(delta)), 1.0)


class Optimizer(NamedTuple):
    path: Callable[..., Path]
    learning_rate: float | None = None  # a good one to start with; None if it searches instead
    batch_size: int = 0  # 0 is all the rows
    matrix: str = ""  # what it builds of weights × weights: "hessian", "estimate" or nothing
    suits_networks: bool = True
    move_formula: str = ""  # where the move follows from α and δ alone
    calls: tuple[Callable[..., Any], ...] = ()  # to be read together with it
    variables: tuple[str, ...] = ()  # those of its own from which a step can be worked out


OPTIMIZERS = {
    "gd": Optimizer(gradient_descent, 0.5, suits_networks=False, move_formula="−αδ"),
    "sgd": Optimizer(gradient_descent, 0.1, batch_size=10, move_formula="−αδ"),
    "momentum": Optimizer(momentum, 0.3, variables=("alpha", "kept")),
    "adam": Optimizer(adam, 0.03, variables=("alpha", "t", "mean", "size")),
    "cg": Optimizer(conjugate_gradient, variables=("direction",)),
    "bfgs": Optimizer(bfgs, matrix="estimate", variables=("inverse", "direction")),
    "lbfgs": Optimizer(lbfgs, calls=(two_loops,), variables=("direction",)),
    "newton": Optimizer(
        newton, matrix="hessian", suits_networks=False, variables=("H", "direction")
    ),
}
