"""Each model's counterpart in scikit-learn, fitted to the same design matrix.

scikit-learn is imported late because it takes over a second, which no picture should wait for.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from playground.learn import Array
from playground.learn.generative import Bernoulli
from playground.learn.losses import CrossEntropy
from playground.training.run import Run


@dataclass(frozen=True)
class _Density:
    scores: Callable[[Array], Array]


def _training_data(run: Run) -> tuple[Array, Array]:
    return run.design()[0][:, 1:], run.data.y[~run.is_test]


def _theta(estimator: Any) -> Array:
    return np.column_stack([estimator.intercept_, np.atleast_2d(estimator.coef_)]).ravel()


def _logistic_regression(l2: float) -> Any:
    from sklearn.linear_model import LogisticRegression

    return LogisticRegression(C=1 / l2 if l2 else np.inf, solver="newton-cholesky", tol=1e-10)


def logistic(run: Run) -> tuple[Any, Array] | None:
    if not isinstance(run.loss, CrossEntropy):
        return None
    if run.has_hidden_layers:
        return None if run.outputs == 2 else _network(run)
    # Two softmax units share the log-odds, ±θ/2 each, which halves the penalty.
    halved = run.outputs == 2
    fitted = _logistic_regression(run.settings.l2 / (1 + halved)).fit(*_training_data(run))
    theta = _theta(fitted)
    return fitted, np.concatenate([-theta, theta]) / 2 if halved else theta


def one_vs_all(run: Run) -> tuple[Any, Array] | None:
    from sklearn.multiclass import OneVsRestClassifier

    if not isinstance(run.loss, CrossEntropy):
        return None
    if run.is_binary:
        return logistic(run)
    each = OneVsRestClassifier(_logistic_regression(run.settings.l2)).fit(*_training_data(run))
    return each, np.concatenate([_theta(one) for one in each.estimators_])


def least_squares(run: Run) -> tuple[Any, Array]:
    from sklearn.linear_model import LinearRegression, Ridge

    X, y = run.design()
    line = Ridge(run.settings.l2) if run.settings.l2 else LinearRegression(tol=1e-12)
    return line, _theta(line.fit(X[:, 1:], y))


def shared_gaussian(run: Run) -> tuple[Any, Array]:
    from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

    fitted = LinearDiscriminantAnalysis(solver="lsqr").fit(*_training_data(run))
    return fitted, _theta(fitted)


def gaussian_per_class(run: Run) -> tuple[Any, _Density]:
    from sklearn.discriminant_analysis import QuadraticDiscriminantAnalysis

    fitted = QuadraticDiscriminantAnalysis(tol=1e-9).fit(*_training_data(run))
    return fitted, _Density(lambda X: fitted.decision_function(X).reshape(len(X), -1))


def naive_bayes(run: Run) -> tuple[Any, _Density]:
    from sklearn.naive_bayes import BernoulliNB, GaussianNB

    features, labels = _training_data(run)
    if not isinstance(run.density, Bernoulli):
        gaussian = GaussianNB().fit(features, labels)
        return gaussian, _Density(gaussian.predict_joint_log_proba)
    cuts = run.density.cuts
    bernoulli = BernoulliNB(alpha=max(run.settings.smoothing, 1e-12))  # 0 gives it NaN
    bernoulli.fit(features > cuts, labels)
    return bernoulli, _Density(lambda X: bernoulli.predict_joint_log_proba(cuts < X))


def _network(run: Run) -> tuple[Any, Array]:
    """A network has many minima, so scikit-learn carries on from our weights."""
    from sklearn.neural_network import MLPClassifier

    features, labels = _training_data(run)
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
    layers = run.network.layers(run.history.thetas[-1])
    network.coefs_ = [layer[:, 1:].T.copy() for layer in layers]
    network.intercepts_ = [layer[:, 0].copy() for layer in layers]
    network.set_params(max_iter=max(2, min(100, 30_000 // len(labels)))).fit(features, labels)
    rows = zip(network.intercepts_, network.coefs_, strict=True)
    return network, np.concatenate([np.column_stack([b, w.T]) for b, w in rows], axis=None)
