"""Seeded awkward problems, and the truth about each from code that shares nothing with ours.

A problem is made of tidy numbers and then disguised by units, offsets and missing-value codes.
Separation is decided by SciPy's linear programming on the tidy numbers, and the minimum by
Newton's method in 150-digit arithmetic on the disguised ones.
"""

import math
from decimal import Decimal, localcontext
from typing import NamedTuple

import numpy as np
from scipy import linalg, optimize, special
from sklearn.preprocessing import PolynomialFeatures

from playground import Dataset
from playground.learn.optimizers import OPTIMIZERS
from playground.training.models import MODELS

exactly = np.vectorize(
    lambda x: x if isinstance(x, Decimal) else Decimal(float(x)), otypes=[object]
)


class Problem(NamedTuple):
    data: Dataset
    tidy: np.ndarray
    options: dict


def problem(seed):
    random = np.random.default_rng(seed)
    pick = lambda *choices: choices[random.integers(len(choices))]  # noqa: E731
    m, inputs, classes = pick(12, 30, 60, 120), pick(1, 2, 2, 3), pick(2, 2, 2, 3)
    labels = np.arange(m) % classes
    centres = pick(0.3, 1, 1, 2, 4) * random.normal(size=(classes, inputs))
    tidy = random.normal(size=(m, inputs)) + centres[labels]
    tidy = np.round(tidy * pick(1, 1024, 1024)) / pick(1, 1024)  # a coarse grid gives ties
    tidy /= 2.0 ** np.ceil(np.log2(np.abs(tidy).max(axis=0) / 4 + 1e-9))
    # Powers of two, so that the disguise loses no digits and ties stay ties.
    units = 2.0 ** np.array([pick(0, 0, 0, 3, 10, -20, 30) for _ in range(inputs)])
    offsets = np.array([pick(0, 0, 0, 50, 2000, 1.7e9) for _ in range(inputs)]) * units
    if code := pick(0, 0, 0, 99, -999, 9999, 1e9):
        tidy[random.choice(m, pick(1, 1, 3), replace=False), 0] = code
    model = pick(*MODELS, "logistic", "logistic", "softmax", "one_vs_all", "linear")
    options = {
        "model": model,
        "optimizer": pick(
            *OPTIMIZERS, "newton", "newton", *["closed_form"] * 4 * (model == "linear")
        ),
        "degree": pick(1, 1, 2, 3),
        "scale": pick(True, False),
        "l2": pick(0, 0, 0, 0.01, 1),
        "loss": pick("cross_entropy", "cross_entropy", "cross_entropy", "squared_error")
        if model in ("logistic", "one_vs_all")
        else None,
        "steps": 300,
    }
    return Problem(Dataset(tidy * units + offsets, labels), tidy, options)


def targets(problem):
    """For each classifier, its y: one column, or one for each class that shares the probability."""
    y, options = np.eye(len(problem.data.classes))[problem.data.y], problem.options
    is_joint = options["model"] in ("softmax", "logistic") and options["loss"] != "squared_error"
    if y.shape[1] == 2 and options["model"] != "softmax":
        return [y[:, 1:]]
    return [y] if is_joint else [column[:, None] for column in y.T]


def powers(problem):
    return PolynomialFeatures(problem.options["degree"]).fit_transform(problem.tidy)


def separates(X, y):
    X = X / np.abs(X).max(axis=1, keepdims=True)
    if y.shape[1] == 1:
        A = (2 * y - 1) * X
    else:
        rivals = np.eye(y.shape[1])
        A = np.array(
            [np.kron(t - r, x) for x, t in zip(X, y, strict=True) for r in rivals if r @ t == 0]
        )
    A = linalg.orth(A, 1e-12)
    exact = {"primal_feasibility_tolerance": 1e-10, "dual_feasibility_tolerance": 1e-10}
    best = optimize.linprog(-A.sum(axis=0), -A, np.zeros(len(A)), bounds=(-1, 1), options=exact)
    return -best.fun > 0.5 and (A @ best.x).min() > -1e-11


def losses(is_linear, z, y):
    """The summed loss, with its gradient and Hessian by each example's z."""
    if is_linear:
        return np.square(z.astype(float) - y).sum() / 2, z - exactly(y), np.ones((len(z), 1, 1))
    full = np.hstack([0 * z, z]) if y.shape[1] == 1 else z
    truth = np.hstack([1 - y, y]) if y.shape[1] == 1 else y
    log_h = special.log_softmax((full - full.max(axis=1, keepdims=True)).astype(float), axis=1)
    h = exactly(np.exp(log_h) * (log_h > -300))
    h /= h.sum(axis=1, keepdims=True)
    second = h[:, :, None] * (np.eye(h.shape[1], dtype=int) - h[:, None, :])
    kept = slice(-y.shape[1], None)
    return -(truth * log_h).sum(), (h - exactly(truth))[:, kept], second[:, kept, kept]


def solved(H, gradient):
    rows = np.column_stack(
        [H + np.diag(H.diagonal() * Decimal("1e-110") + Decimal("1e-200")), gradient]
    )
    for j in range(len(rows)):
        pivot = rows[j] / rows[j, j]
        rows[:, j:] -= np.outer(rows[:, j], pivot[j:])
        rows[j] = pivot
    return rows[:, -1]


def minimum(is_linear, X, y, l2):
    outputs, n = y.shape[1], X.shape[1]
    theta, ridge = exactly(np.zeros(outputs * n)), exactly(l2 * (np.arange(outputs * n) % n > 0))

    def at(theta):
        loss, *derivatives = losses(is_linear, X @ theta.reshape(outputs, n).T, y)
        return (loss + float(ridge @ theta**2) / 2) / len(X), *derivatives

    cost, first, second = at(theta)
    for _ in range(300):
        gradient = (first.T @ X).ravel() + ridge * theta
        weights = exactly(second)
        blocks = [[(X.T * weights[:, j, k]) @ X for k in range(outputs)] for j in range(outputs)]
        step = solved(np.block(blocks) + np.diag(ridge), gradient)
        moves = np.abs(X @ step.reshape(outputs, n).T).astype(float)
        # A far point can hold a direction back long after J has stopped showing it.
        if (
            gradient @ step < 1e-14
            and moves[np.abs(first).astype(float) > 1e-60].max(initial=0) < 0.01
        ):
            break
        for halvings in range(200):
            if (trial := at(theta - step / 2**halvings))[0] <= cost + 1e-14:
                theta, (cost, first, second) = theta - step / 2**halvings, trial
                break
    return cost


def design(problem):
    points, options = exactly(problem.data.points), problem.options
    exponents = PolynomialFeatures(options["degree"]).fit(problem.tidy).powers_
    X = np.array(
        [
            [
                math.prod(x ** int(p) for x, p in zip(row, powers, strict=True) if p)
                for powers in exponents
            ]
            for row in points
        ],
        dtype=object,
    )
    X[:, 0] = Decimal(1)
    X[:, 1:] -= X[:, 1:].sum(axis=0) / len(X)
    if options["scale"]:
        X[:, 1:] /= [(column @ column / len(X)).sqrt() or 1 for column in X.T[1:]]
    return X


def truth(problem):
    """Whether J has no minimum, and for a convex J that has one, its value."""
    options = problem.options
    may_separate = not options["l2"] and options["model"] != "linear"
    if may_separate and any(separates(powers(problem), y) for y in targets(problem)):
        return True, None
    if options["loss"] == "squared_error":
        return False, None
    with localcontext(prec=150):
        X, is_linear = design(problem), options["model"] == "linear"
        return False, sum(minimum(is_linear, X, y, options["l2"]) for y in targets(problem))


def lowest_nearby(problem, run):
    """The squared error that SciPy reaches from the run's own scores, on the tidy numbers."""
    l2, y = problem.options["l2"], np.hstack(targets(problem))
    X = run.design()[0] if l2 else linalg.orth(powers(problem))
    ridge = np.sqrt(l2) * (np.arange(X.shape[1]) > 0)
    starts = (
        run.history.thetas[-1].reshape(y.shape[1], -1)
        if l2
        else run.scores(problem.data.points).T @ X
    )
    total = 0
    for start, column in zip(starts, y.T, strict=True):

        def residuals(theta, column=column):
            return np.append(special.expit(X @ theta) - column, ridge * theta)

        total += optimize.least_squares(residuals, start, x_scale="jac", max_nfev=30).cost
    return total / len(X)
