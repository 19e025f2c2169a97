"""Every derivative against finite differences, and every score against another implementation."""

import warnings

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import special
from sklearn.metrics import confusion_matrix, roc_auc_score
from sklearn.neural_network import MLPClassifier
from sklearn.preprocessing import PolynomialFeatures

from playground import train
from playground.learn import hypotheses, losses
from playground.learn.class_weights import Weighted
from playground.learn.features import Features, polynomial
from playground.learn.losses import targets
from playground.learn.metrics import Confusion, area_under, roc
from playground.learn.network import ACTIVATIONS, Network
from playground.learn.objective import Objective
from playground.learn.penalties import L1, L2
from playground.training import models
from tests.conftest import blobs

LOSSES = [
    (loss, outputs)
    for loss in (*models.LOSSES.values(), *(getattr(m, "loss", 0) for m in models.MODELS.values()))
    for outputs in (1, 3)
    if loss and (outputs > 1 or not loss.hypothesis.is_joint)
]


def problem(seed, loss, outputs, hidden=(), activation="tanh"):
    random = np.random.default_rng(seed)
    model = Network((3, *hidden, outputs), activation)
    X = Network.with_intercept(random.normal(size=(15, 3)))
    y = targets(random.integers(max(outputs, 2), size=15), outputs)
    return Objective(model, loss, X, y, [L2(0.7, 15)]), random.normal(size=model.size)


def differences(function, theta):
    steps = 1e-6 * np.eye(len(theta))
    return np.array([function(theta + step) - function(theta - step) for step in steps]) / 2e-6


@pytest.mark.parametrize(("loss", "outputs"), LOSSES)
@pytest.mark.parametrize("activation", ACTIVATIONS)
@pytest.mark.parametrize("hidden", [(), (4,), (3, 2, 3)])
def test_gradient_and_hessian(loss, outputs, activation, hidden):
    for seed in range(3):
        objective, theta = problem(seed, loss, outputs, hidden, activation)
        slope, bend = differences(objective.cost, theta), differences(objective.gradient, theta)
        assert objective.gradient(theta) == pytest.approx(slope, rel=1e-5, abs=1e-6)
        assert objective.hessian(theta) == pytest.approx(
            bend, rel=1e-3, abs=1e-3 if hidden else 1e-7
        )


@pytest.mark.parametrize(("loss", "outputs"), LOSSES)
@pytest.mark.parametrize("hidden", [(), (3,)])
def test_gradient_and_hessian_with_class_weights_and_l1(loss, outputs, hidden):
    plain, theta = problem(0, loss, outputs, hidden)
    weighted = Weighted.balanced(loss, plain.y)
    objective = Objective(plain.network, weighted, plain.X, plain.y, [L1(0.7, 15)])
    slope, bend = differences(objective.cost, theta), differences(objective.gradient, theta)
    assert objective.gradient(theta) == pytest.approx(slope, rel=1e-5, abs=1e-6)
    assert objective.hessian(theta) == pytest.approx(bend, rel=1e-3, abs=1e-3 if hidden else 1e-7)


def test_cost_is_the_formula_on_the_board():
    objective, theta = problem(0, losses.CrossEntropy(), 1)
    h, y = special.expit(objective.X @ theta), objective.y[:, 0]
    board = np.mean(-y * np.log(h) - (1 - y) * np.log(1 - h)) + 0.7 / 30 * np.sum(theta[1:] ** 2)
    assert objective.cost(theta) == pytest.approx(board, rel=1e-13)


@given(st.lists(st.floats(-500, 500), min_size=3, max_size=6))
def test_softmax_and_its_log_odds(scores):
    z = np.array([scores])
    assert hypotheses.softmax(z) == pytest.approx(special.softmax(z), abs=1e-12)
    odds = [score - special.logsumexp(np.delete(scores, k)) for k, score in enumerate(scores)]
    assert hypotheses.Softmax().single_scores(z)[0] == pytest.approx(odds, abs=1e-2)


@given(st.integers(0, 999), st.integers(1, 3), st.integers(1, 4), st.booleans())
def test_weights_in_the_datas_own_units_give_the_same_scores(seed, inputs, degree, recentre):
    random = np.random.default_rng(seed)
    points = random.normal(2, 3, size=(30, inputs))
    features, X = Features.fit(points, polynomial((None,) * inputs, degree), True, recentre)
    weights = random.normal(size=X.shape[1])
    own = features.to_own_units(weights)
    assert PolynomialFeatures(degree).fit_transform(points) @ own == pytest.approx(X @ weights)
    assert features.from_own_units(own) == pytest.approx(weights)
    assert features(points) == pytest.approx(X)


@pytest.mark.parametrize("activation", ACTIVATIONS)
@pytest.mark.parametrize("classes", [2, 4])
def test_a_network_gives_scikit_learns_probabilities(activation, classes):
    data = blobs(classes=classes)
    run = train(data, hidden=[5, 3], activation=activation, steps=30)
    theirs = MLPClassifier((5, 3), activation.replace("sigmoid", "logistic"), max_iter=1)
    with warnings.catch_warnings(action="ignore"):
        theirs.fit(data.points, data.y)
    layers = run.network.layers(run.weights)
    theirs.coefs_, theirs.intercepts_ = [w[:, 1:].T for w in layers], [w[:, 0] for w in layers]
    assert run.predict_proba(data.points) == pytest.approx(theirs.predict_proba(data.points))


@given(st.integers(0, 999))
def test_metrics_match_scikit_learns(seed):
    random = np.random.default_rng(seed)
    truth, scores = np.arange(30) % 3 == 0, random.integers(8, size=30).astype(float)
    alarms, hits = roc(truth, scores)
    assert area_under(alarms, hits) == pytest.approx(roc_auc_score(truth, scores))
    tn, fp, fn, tp = confusion_matrix(truth, scores > 3).ravel()
    assert Confusion.of(truth, scores > 3) == (tp, fp, fn, tn)
