"""Each model's counterpart in scikit-learn, fitted to the same design matrix.

An answer is plain numbers, so that the server can draw it without loading scikit-learn.
"""

from typing import Any

import numpy as np

from playground.learn import Array
from playground.learn.generative import Bernoulli, Gaussians
from playground.learn.losses import CrossEntropy
from playground.training.run import Run


def _training_data(run: Run) -> tuple[Array, Array]:
    return np.asarray(run.design()[0])[:, 1:], run.data.y[~run.is_test]


def _theta(estimator: Any) -> Array:
    return np.column_stack([estimator.intercept_, np.atleast_2d(estimator.coef_)]).ravel()


def _passes(run: Run) -> int:
    """As many as a solver for L1 can make in a few seconds."""
    return min(100_000, 400_000_000 // (len(run.data) * (run.network.size + 20)))


def _logistic_regression(run: Run, l2: float, features: Array, labels: Array) -> Any:
    from sklearn.linear_model import LogisticRegression

    l1, options = run.settings.l1, {"solver": "newton-cholesky", "tol": 1e-10}
    if l1:  # saga is its only solver that takes L1 and leaves the intercept unpenalised
        options |= {"solver": "saga", "l1_ratio": l1 / (l1 + l2), "max_iter": _passes(run)}
    # saga's step size allows for no weight above 1, so C takes over their common factor.
    weights = _row_weights(run, labels)
    C = weights.max() / (l1 + l2) if l1 + l2 else np.inf
    estimator = LogisticRegression(C=C, random_state=0, **options)
    return estimator.fit(features, labels, weights / weights.max())


def logistic(run: Run) -> tuple[Any, Array] | None:
    if not isinstance(run.loss.unweighted, CrossEntropy):
        return None
    if run.has_hidden_layers:
        return None if run.outputs == 2 or run.settings.l1 else _network(run)
    # Two softmax units share the log-odds, ±θ/2 each, which halves the L2 penalty.
    halved = run.outputs == 2
    fitted = _logistic_regression(run, run.settings.l2 / (1 + halved), *_training_data(run))
    theta = _theta(fitted)
    return fitted, np.concatenate([-theta, theta]) / 2 if halved else theta


def one_vs_all(run: Run) -> tuple[Any, Array] | None:
    if not isinstance(run.loss.unweighted, CrossEntropy):
        return None
    features, y = _training_data(run)[0], run.design()[1]
    each = [_logistic_regression(run, run.settings.l2, features, labels) for labels in y.T]
    return each[0], np.concatenate([*map(_theta, each)])


def least_squares(run: Run) -> tuple[Any, Array]:
    from sklearn.linear_model import ElasticNet, LinearRegression, Ridge

    X, y, l1, l2 = _training_data(run)[0], run.design()[1], run.settings.l1, run.settings.l2
    line = Ridge(l2) if l2 else LinearRegression(tol=1e-12)
    if l1:
        line = ElasticNet(
            (l1 + l2) / len(X), l1_ratio=l1 / (l1 + l2), tol=1e-12, max_iter=_passes(run)
        )
    return line, np.concatenate([_theta(line.fit(X, t, _row_weights(run, t))) for t in y.T])


def _row_weights(run: Run, labels: Array) -> Array:
    from sklearn.utils.class_weight import compute_sample_weight

    return compute_sample_weight(run.settings.class_weight or None, labels)


def shared_gaussian(run: Run) -> tuple[Any, Array]:
    from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

    fitted = LinearDiscriminantAnalysis(solver="lsqr").fit(*_training_data(run))
    return fitted, _theta(fitted)


def _gaussians(priors: Array, means: Array, axes: Array, variances: Array) -> Gaussians:
    log_heights = np.log(priors) - np.log(variances).sum(axis=1) / 2
    return Gaussians(means, axes / np.sqrt(variances)[:, None], log_heights)


def gaussian_per_class(run: Run) -> tuple[Any, Gaussians]:
    from sklearn.discriminant_analysis import QuadraticDiscriminantAnalysis

    qda = QuadraticDiscriminantAnalysis(tol=1e-9).fit(*_training_data(run))
    return qda, _gaussians(qda.priors_, qda.means_, *map(np.array, (qda.rotations_, qda.scalings_)))


def naive_bayes(run: Run) -> tuple[Any, Gaussians | Bernoulli]:
    from sklearn.naive_bayes import BernoulliNB, GaussianNB

    features, labels = _training_data(run)
    if not isinstance(run.density, Bernoulli):
        fitted, axes = GaussianNB().fit(features, labels), np.eye(features.shape[1])
        return fitted, _gaussians(fitted.class_prior_, fitted.theta_, axes, fitted.var_)
    cuts = run.density.cuts
    fitted = BernoulliNB(alpha=max(run.settings.smoothing, 1e-12))  # 0 gives it NaN
    fitted.fit(features > cuts, labels)
    return fitted, Bernoulli(
        cuts, *map(np.exp, (fitted.class_log_prior_, fitted.feature_log_prob_))
    )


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
    network.set_params(max_iter=max(2, min(100, 30_000 // len(labels))))
    network.fit(features, labels, _row_weights(run, labels))
    rows = zip(network.intercepts_, network.coefs_, strict=True)
    return network, np.concatenate([np.column_stack([b, w.T]) for b, w in rows], axis=None)
