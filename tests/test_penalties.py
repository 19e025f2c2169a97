"""The L1 penalty and class weights, against scikit-learn."""

import numpy as np
import pytest
from sklearn.linear_model import ElasticNet, LogisticRegression
from sklearn.preprocessing import PolynomialFeatures, StandardScaler

from playground import Dataset, InputError, train
from playground.experiment.changes import change, opening
from playground.learn.optimizers import OPTIMIZERS
from playground.training.reference import check
from tests.conftest import blobs
from tests.test_verdicts import opened


def uneven(seed, classes=2, inputs=6):
    data = blobs(seed, 600, classes, inputs)
    kept = (data.y == 0) | (np.arange(600) < 150)
    return Dataset(data.points[kept], data.y[kept])


def fitted(data, l1=0.0, l2=0.0, **options):
    """θ in the data's units, from standardised inputs."""
    scaler = StandardScaler().fit(data.points)
    largest = 1
    if l1 and options.get("class_weight"):  # saga does not converge with weights above 1
        weights = len(data) / (len(data.classes) * np.bincount(data.y))
        largest, options["class_weight"] = weights.max(), dict(enumerate(weights / weights.max()))
    if l1:
        options |= {"solver": "saga", "l1_ratio": l1 / (l1 + l2), "max_iter": 50_000}
    options = {"solver": "newton-cholesky", "tol": 1e-11, "random_state": 0} | options
    model = LogisticRegression(C=largest / (l1 + l2) if l1 + l2 else np.inf, **options)
    slopes = model.fit(scaler.transform(data.points), data.y).coef_ / scaler.scale_
    return np.c_[model.intercept_ - slopes @ scaler.mean_, slopes].squeeze()


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize(
    "options",
    [
        {"l1": 12},
        {"l1": 15, "l2": 2},
        {"class_weight": "balanced"},
        {"class_weight": "balanced", "l2": 3},
        {"class_weight": "balanced", "l1": 25},
    ],
    ids=str,
)
def test_fits_match_scikit_learn_with_the_same_zeros(seed, classes, options):
    data = uneven(seed, classes)
    run, theirs = train(data, **options), fitted(data, **options)
    assert run.outcome == "converged"
    shift = (run.theta - theirs).mean(axis=0) * (classes > 2)  # it changes no probability
    assert run.theta - shift == pytest.approx(theirs, abs=1e-4)
    assert ((run.theta == 0) == (theirs == 0)).all()
    assert (run.theta == 0).any() == ("l1" in options)


def test_the_cost_is_the_formula():
    data = uneven(0)
    run = train(data, l1=4, scale=False, class_weight="balanced")
    own = run.predict_proba(data.points)[np.arange(len(data)), data.y]
    each_class = [-np.log(own[data.y == k]).mean() for k in (0, 1)]
    penalty = 4 / len(data) * np.abs(run.theta[1:]).sum()
    assert run.costs[-1] == pytest.approx(np.mean(each_class) + penalty)


@pytest.mark.parametrize("optimizer", sorted(OPTIMIZERS.keys() - {"sgd"}))
def test_each_optimizer_reaches_the_same_zeros(optimizer):
    data = uneven(1)
    run, theirs = train(data, l1=12, optimizer=optimizer, steps=5000), fitted(data, 12)
    assert run.theta == pytest.approx(theirs, abs=1e-3)
    assert ((run.theta == 0) == (theirs == 0)).all()
    assert OPTIMIZERS[optimizer].learning_rate or (np.diff(run.costs) < 0).all()


def test_a_strong_penalty_leaves_only_the_intercept():
    data = uneven(0)
    assert train(data, l1=1e6).theta == pytest.approx([np.log(75 / 300), *[0] * 6], abs=1e-8)


def test_linear_regression_with_l1_is_the_lasso():
    data = blobs(2, 200)
    X = StandardScaler().fit_transform(PolynomialFeatures(3).fit_transform(data.points)[:, 1:])
    theirs = ElasticNet(2 / 200, l1_ratio=1, tol=1e-13, max_iter=10**6).fit(X, data.y)
    run = train(data, "linear", degree=3, l1=2)
    assert run.history.thetas[-1][1:] == pytest.approx(theirs.coef_, abs=1e-6)
    with pytest.raises(InputError, match="without an L1"):
        train(data, "linear", "closed_form", l1=2)
    closed = opening({"model": "linear", "optimizer": "closed_form"})
    assert change(closed, {"l1": 1}).optimizer == "newton"


@pytest.mark.parametrize("dataset", ["real_tumors", "spiral", "iris", "xor_corners", "thirteen"])
@pytest.mark.parametrize("l1", [1e-4, 0.01, 3])
def test_newton_meets_the_conditions_for_a_minimum_on_awkward_features(dataset, l1):
    run = opened(f"dataset={dataset}&degree=6&l1={l1}&optimizer=newton").run
    (X, y), theta = run.design(), run.history.thetas[-1].reshape(run.outputs, -1)
    slopes = (run.loss.hypothesis(X @ theta.T) - y).T @ X / len(X)
    allowed = np.append(0, np.full(X.shape[1] - 1, l1 / len(X)))
    unmet = np.where(theta == 0, abs(slopes) - allowed, abs(slopes + allowed * np.sign(theta)))
    assert run.outcome == "converged"
    assert unmet.max() < 1e-7


@pytest.mark.parametrize(
    "extra", ["l1=2", "class_weight=balanced&l2=1", "l1=2&class_weight=balanced"]
)
@pytest.mark.parametrize("model", ["logistic", "softmax", "one_vs_all", "linear"])
@pytest.mark.parametrize("dataset", ["rare", "wine"])
def test_the_check_agrees(dataset, model, extra):
    run = opened(f"dataset={dataset}&degree=2&optimizer=newton&model={model}&{extra}").run
    assert check(run).verdict == "agrees"


def test_a_balanced_run_is_judged_with_every_class_alike():
    assert opened("dataset=rare").run.trouble == "rare"
    run = opened("dataset=rare&class_weight=balanced").run
    assert run.trouble is None
    assert run.constant_cost == pytest.approx(np.log(2))
