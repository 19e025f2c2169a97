"""The reference check: scikit-learn on the same design matrix and the same objective."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np

from playground.learn import Array, training
from playground.learn.generative import Coins
from playground.learn.objective import Objective
from playground.learn.training import History
from playground.run import Run, against_first

Verdict = Literal["agrees", "not_there_yet", "no_optimum", "disagrees", "no_model", "declined"]
SAME_PROBABILITY = 1e-4
SAME_COST = 1e-7


@dataclass(frozen=True)
class Check:
    verdict: Verdict
    estimator: str = ""
    run: Run | None = None  # scikit-learn's answer, as a one-frame run
    gap: float = 0.0  # the largest difference in a training point's probability


@dataclass(frozen=True)
class _Fitted:
    scores: Callable[[Array], Array]


def check(run: Run) -> Check:
    objective = run.objective()
    has_two_softmax_units = objective.y.shape[1] == 2
    if run.loss.name == "squared_error" or (not run.model.is_linear and has_two_softmax_units):
        return Check("no_model")
    with warnings.catch_warnings(), np.errstate(all="ignore"):
        warnings.simplefilter("ignore")  # the verdict says what its warnings would
        try:
            estimator, answer = _fit(run, objective, run.data.y[~run.is_test])
        except (ValueError, np.linalg.LinAlgError):
            return Check("declined")
    theirs = _as_run(run, objective, answer)
    if not np.isfinite(theirs.costs[-1]):
        return Check("declined")
    points = run.data.points[~run.is_test]
    gap = np.abs(
        run.hypothesis(run.scores(points)) - theirs.hypothesis(theirs.scores(points))
    ).max()
    return Check(
        _verdict(run, objective, theirs, gap), type(estimator).__name__, theirs, float(gap)
    )


def _verdict(run: Run, objective: Objective, theirs: Run, gap: float) -> Verdict:
    unfinished = run.outcome in ("step_limit", "diverged", "stalled")
    if run.outcome == "separable" or (unfinished and _has_no_minimum(run, objective)):
        return "no_optimum"
    excess = run.costs[-1] - theirs.costs[-1]
    if gap <= SAME_PROBABILITY or (run.settings.is_trained and abs(excess) <= SAME_COST):
        return "agrees"
    can_go_on = unfinished or not run.model.is_linear
    return "not_there_yet" if can_go_on and excess > 0 else "disagrees"


def _has_no_minimum(run: Run, objective: Objective) -> bool:
    convex = run.model.is_linear and not run.is_regression
    return convex and not objective.l2 and training.runs_away(objective, training.solve(objective))


def _as_run(run: Run, objective: Objective, answer: Array | _Fitted) -> Run:
    if isinstance(answer, _Fitted):
        z = against_first(answer.scores(objective.X[:, 1:]))
        theta, cost = np.zeros(run.model.size), float(run.loss.cost(z, objective.y).mean())
        return replace(run, history=History.of_one(theta, cost), density=answer)
    return replace(run, history=History.of_one(answer, objective.cost(answer)), density=None)


def _fit(run: Run, objective: Objective, labels: Array) -> tuple[Any, Array | _Fitted]:
    # Imported here because it takes over a second, which the first picture must not wait for.
    from sklearn import discriminant_analysis, linear_model, multiclass, naive_bayes

    model, features, l2 = run.settings.model, objective.X[:, 1:], objective.l2
    if not run.model.is_linear:
        return _network(run, features, labels)
    if model == "linear":
        line = linear_model.Ridge(l2) if l2 else linear_model.LinearRegression(tol=1e-12)
        return line, _theta(line.fit(features, objective.y))
    if model == "gaussian":
        shared = discriminant_analysis.LinearDiscriminantAnalysis(solver="lsqr")
        return shared, _theta(shared.fit(features, labels))
    if model == "gaussian_per_class":
        apart = discriminant_analysis.QuadraticDiscriminantAnalysis(tol=1e-9).fit(features, labels)
        return apart, _Fitted(lambda X: _two_columns(apart.decision_function(X)))
    if isinstance(run.density, Coins):
        cuts = run.density.cuts
        coins = naive_bayes.BernoulliNB(alpha=max(run.settings.smoothing, 1e-12))  # 0 gives it NaN
        coins.fit(features > cuts, labels)
        return coins, _Fitted(lambda X: coins.predict_joint_log_proba(cuts < X))
    if model == "naive_bayes":
        bells = naive_bayes.GaussianNB().fit(features, labels)
        return bells, _Fitted(bells.predict_joint_log_proba)

    # Two softmax units share the log-odds, ±θ/2 each, which halves the penalty.
    halved = objective.y.shape[1] == 2
    logistic = linear_model.LogisticRegression(
        C=(1 + halved) / l2 if l2 else np.inf, solver="newton-cholesky", tol=1e-10, max_iter=100
    )
    if model == "one_vs_all" and not run.is_binary:
        each = multiclass.OneVsRestClassifier(logistic).fit(features, labels)
        return each, np.concatenate([_theta(one) for one in each.estimators_])
    theta = _theta(logistic.fit(features, labels))
    return logistic, np.concatenate([-theta, theta]) / 2 if halved else theta


def _theta(estimator: Any) -> Array:
    return np.column_stack([estimator.intercept_, np.atleast_2d(estimator.coef_)]).ravel()


def _two_columns(scores: Array) -> Array:
    return np.column_stack([np.zeros_like(scores), scores]) if scores.ndim == 1 else scores


def _network(run: Run, features: Array, labels: Array) -> tuple[Any, Array]:
    """A network has many minima, so scikit-learn carries on from our weights."""
    from sklearn.neural_network import MLPClassifier

    activation = {"sigmoid": "logistic"}.get(run.settings.activation, run.settings.activation)
    network = MLPClassifier(
        run.settings.layers,
        activation,
        solver="lbfgs",
        alpha=run.settings.l2,
        max_iter=1,
        tol=1e-7,
        warm_start=True,
        random_state=0,
    ).fit(features, labels)
    layers = run.model.layers(run.history.thetas[-1])
    network.coefs_ = [layer[:, 1:].T.copy() for layer in layers]
    network.intercepts_ = [layer[:, 0].copy() for layer in layers]
    network.set_params(max_iter=max(2, min(100, 30_000 // len(labels)))).fit(features, labels)
    rows = zip(network.intercepts_, network.coefs_, strict=True)
    return network, np.concatenate([np.column_stack([b, w.T]) for b, w in rows], axis=None)
