"""Our trainer against scikit-learn, SciPy and statsmodels, on one thread."""

import math
import statistics
import time
import warnings
from functools import partial
from itertools import product

import numpy as np
import statsmodels.api as sm
from scipy import optimize
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler

import playground
from benchmarks.report import medians, row
from playground.data import generators
from playground.learn.optimizers import OPTIMIZERS
from playground.training import loop
from playground.training.speedups import fast_path

L2 = 1.0
SAME_COST = 1e-8


def overlapping(rows: int, classes: int) -> tuple[np.ndarray, np.ndarray]:
    """New data on every run, so that nothing can be tuned to it."""
    random = np.random.default_rng()
    labels = random.integers(classes, size=rows)
    angle = 2 * np.pi * labels / classes
    return random.normal(size=(rows, 2)) + np.column_stack([np.cos(angle), np.sin(angle)]), labels


def our_fit(points, labels, degree):
    return playground.train(playground.Dataset(points, labels), degree=degree, l2=L2)


def their_fit(points, labels, degree, solver, tolerance):
    model = LogisticRegression(C=1 / L2, solver=solver, tol=tolerance, max_iter=2000)
    expand = PolynomialFeatures(degree, include_bias=False)
    return make_pipeline(expand, StandardScaler(copy=False), model).fit(points, labels)


def fastest_rival(points, labels, degree, best):
    """Each solver at the loosest tolerance that reaches the cost; then the quickest of them."""
    rivals = []
    # liblinear minimises another cost, and sag and saga are many times slower on dense data.
    for solver in ("newton-cholesky", "lbfgs", "newton-cg"):
        for tolerance in 10.0 ** -np.arange(3, 11):
            job = partial(their_fit, points, labels, degree, solver, tolerance)
            start = time.perf_counter()
            fitted = job()
            taken = time.perf_counter() - start
            penalty = L2 / (2 * len(labels)) * np.sum(fitted[-1].coef_ ** 2)
            if log_loss(labels, fitted.predict_proba(points)) + penalty - best < SAME_COST:
                rivals.append((taken if taken > 0.2 else medians(job, seconds=0)[0], solver, job))
                break
            if rivals and taken > 3 * min(rivals)[0] + 0.05:
                break
    return min(rivals)[1:]


def contest(rows: int, classes: int, degree: int) -> tuple[float, float, str]:
    """How many times faster we are with our default stop, our seconds, and the rival."""
    points, labels = overlapping(rows, classes)
    ours = partial(our_fit, points, labels, degree)
    solver, theirs = fastest_rival(points, labels, degree, ours().costs[-1])
    our_time, their_time = medians(ours, theirs, seconds=0.2)
    return their_time / our_time, our_time, solver


def newton() -> None:
    ratios = []
    for classes, rows, degree in product((2, 4), (450, 10_000, 120_000), (2, 6)):
        samples = sorted(contest(rows, classes, degree) for _ in range(5 if rows < 1e5 else 1))
        ratio, seconds, solver = samples[len(samples) // 2]
        ratios.append(ratio)
        what = f"Newton, {rows:,} × {math.comb(degree + 2, 2)}, {classes} classes"
        row(what, ratio, "×", least=2, note=f"{seconds * 1000:.1f} ms; {solver}")
    row("Newton, geometric mean", statistics.geometric_mean(ratios), "×", least=4)


def searchers() -> None:
    for rows, degree in ((300, 2), (10_000, 4)):
        run = playground.train(playground.Dataset(*overlapping(rows, 2)), degree=degree, l2=L2)
        objective, zero = run.objective(), np.zeros(run.network.size)

        def both(theta, objective=objective):
            return objective.cost(theta), objective.gradient(theta)

        for name, method in (("cg", "CG"), ("bfgs", "BFGS"), ("lbfgs", "L-BFGS-B")):
            options = {"gtol": 1e-6} | ({"ftol": 0} if name == "lbfgs" else {})
            theirs = partial(
                optimize.minimize, both, zero, jac=True, method=method, options=options
            )

            def ours(name=name, objective=objective, zero=zero):
                path = loop.step_by_step(objective, fast_path(OPTIMIZERS[name])(objective, zero))
                return loop.minimise(
                    objective, zero, path, 9999, lambda at, _: objective.slope(at) < 1e-6
                )

            assert abs(ours().costs[-1] - theirs().fun) < SAME_COST
            our_time, their_time = medians(ours, theirs)
            row(
                f"{method} against SciPy's, {rows:,} × {run.network.size}",
                their_time / our_time,
                "×",
                least=1,
            )


def network(epochs: int = 40) -> None:
    points, labels = generators.spiral(250, 0.15, np.random.RandomState())
    data = playground.Dataset(points, labels)
    rival = MLPClassifier(
        (8, 8, 8), "tanh", batch_size=10, max_iter=epochs, n_iter_no_change=epochs
    )
    ours = partial(playground.train, data, hidden=(8, 8, 8), batch_size=10, steps=25 * epochs)
    our_time, their_time = medians(ours, partial(rival.fit, points, labels), seconds=3)
    row("Network 8-8-8 against MLPClassifier", their_time / our_time, "×", least=2)
    row("Network 8-8-8, epochs a second", epochs / our_time, "", least=300)


def summary(rows: int = 200_000) -> None:
    random = np.random.default_rng()
    points = random.normal(size=(rows, 10))
    y = (random.logistic(size=rows) < points @ random.normal(size=10) / 3).astype(int)
    our_time, their_time = medians(
        lambda: playground.train(playground.Dataset(points, y)).summary(),
        lambda: sm.Logit(y, sm.add_constant(points)).fit(disp=0).summary(),
        seconds=3,
    )
    what, note = f"Fit and summary against statsmodels, {rows:,} × 10", f"{our_time * 1000:.0f} ms"
    row(what, their_time / our_time, "×", least=2, note=note)


def main() -> None:
    with warnings.catch_warnings(action="ignore"):
        newton()
        searchers()
        network()
        summary(300)
        summary()
