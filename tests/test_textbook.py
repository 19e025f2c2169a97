"""The board's version, the general one and the speed-ups all give the same numbers."""

import tracemalloc

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import norm

from playground import train
from playground.experiment.changes import Experiment, opening
from playground.experiment.results import Results
from playground.learn import logistic, optimizers
from playground.learn.features import TERMS, Distance, Features, polynomial
from playground.learn.generative import Gaussians
from playground.learn.losses import CrossEntropy
from playground.learn.network import Network
from playground.learn.objective import Objective
from playground.scene.build import build_scene
from playground.training import blocks, speedups
from playground.training.speedups import FastFeatures, FastNetwork, FastObjective
from tests.conftest import blobs
from tests.test_derivatives import LOSSES, problem

seeds = st.integers(0, 999)


@given(seeds)
def test_the_boards_version_equals_the_general_one(seed):
    data = blobs(seed, m=30)
    X, y = Network.with_intercept(data.points), data.y.astype(float)
    theta = np.random.default_rng(seed).normal(size=3) / 2
    general = Objective(Network((2, 1)), CrossEntropy(), X, y[:, None])
    assert logistic.cost(theta, X, y) == pytest.approx(general.cost(theta))
    assert logistic.gradient(theta, X, y) == pytest.approx(general.gradient(theta))
    run = train(data, optimizer="gd", learning_rate=0.1, steps=25, scale=False)
    assert logistic.gradient_descent(X, y, 0.1, 25) == pytest.approx(run.theta)
    assert logistic.hypothesis(run.theta, X) == pytest.approx(run.predict_proba(data.points)[:, 1])


@pytest.mark.parametrize("kind", [Objective, FastObjective])
def test_theta_may_be_updated_in_place(kind):
    run = train(blobs(), optimizer="gd", learning_rate=0.5, steps=40)
    J, theta = kind(run.network, run.loss, *run.design()), np.zeros(3)
    for _ in range(40):
        theta -= 0.5 * J.gradient(theta)
    assert J.cost(theta) == pytest.approx(run.costs[-1])


@pytest.mark.parametrize(("loss", "outputs"), LOSSES)
@pytest.mark.parametrize("hidden", [(), (3, 2)])
def test_the_fast_objective_equals_the_plain_one_in_any_order(loss, outputs, hidden, monkeypatch):
    monkeypatch.setattr(blocks.row_blocks, "__defaults__", (4,))
    plain, theta = problem(0, loss, outputs, hidden)
    network = FastNetwork(plain.network.sizes, "tanh")
    fast, dice = (
        FastObjective(network, loss, plain.X, plain.y, plain.penalties),
        np.random.RandomState(0),
    )
    for name in dice.choice(["cost", "gradient", "hessian"], 20):
        theta += dice.choice([0, 0.1])
        assert getattr(fast, name)(theta) == pytest.approx(getattr(plain, name)(theta), abs=1e-7)


def test_a_network_on_very_many_rows_works_in_blocks_and_gives_the_same():
    random, sizes = np.random.default_rng(0), (2, *[16] * 6, 1)
    X = Network.with_intercept(random.normal(size=(speedups.MANY_ROWS + 77, 2)))
    y, theta = X[:, 1:2] > 0, Network(sizes).random_start(np.random.RandomState(0))
    found, peaks = [], []
    for kind in (Network, FastNetwork):
        J = Objective(kind(sizes, "tanh"), CrossEntropy(), X, y)
        tracemalloc.start()
        found.append([J.cost(theta), *J.gradient(theta), *J.forward(theta)[0][-1][-1]])
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert found[1] == pytest.approx(found[0], abs=1e-12)
    assert peaks[1] < peaks[0] / 3


@given(seeds, st.booleans())
def test_fast_features_equal_plain_ones(seed, is_polynomial):
    points = blobs(seed, m=12).points
    terms = (
        polynomial((None,) * 2, 4)
        if is_polynomial
        else (*list(TERMS.values())[2:], Distance(1, (1, 2)))
    )
    assert FastFeatures.expand(points, terms) == pytest.approx(Features.expand(points, terms))


@given(seeds, st.integers(1, optimizers.MEMORY))
def test_both_forms_of_the_two_loops_give_what_bfgs_would(seed, kept):
    random = np.random.default_rng(seed)
    root, steps, delta = (random.normal(size=shape) for shape in ((6, 9), (kept, 6), 6))
    changes = steps @ root @ root.T
    inverse = np.eye(6) * (steps[-1] @ changes[-1]) / (changes[-1] @ changes[-1])
    for s, y in zip(steps, changes, strict=True):
        V = np.eye(6) - np.outer(y, s) / (s @ y)
        inverse = V.T @ inverse @ V + np.outer(s, s) / (s @ y)
    for two_loops in (optimizers.two_loops, speedups.two_loops_as_matrices):
        assert two_loops(steps, changes, delta) == pytest.approx(inverse @ delta, abs=1e-9)


def test_naive_bayes_factors_are_normal_densities():
    data = blobs(classes=3)
    features = (data.points - data.points.mean(axis=0)) / data.points.std(axis=0)
    groups = [features[data.y == k] for k in range(3)]
    expected = [norm.pdf(features[0], group.mean(axis=0), group.std(axis=0)) for group in groups]
    factors = Gaussians.fit(features, data.y, "diagonal").factors(features[0])
    assert factors == pytest.approx(np.array(expected))


@pytest.mark.parametrize("classes", range(3, 11))
@pytest.mark.parametrize(
    ("model", "formula"),
    [
        ("softmax", "softmax(z)"),
        ("logistic", "softmax(z)"),
        ("one_vs_all", "σ(z)"),
        ("linear", "z"),
    ],
)
def test_the_stage_names_the_hypothesis_for_any_number_of_classes(classes, model, formula):
    settings = opening({"dataset": "upload", "model": model, "steps": 2})
    scene = build_scene(Results(Experiment(settings, upload=blobs(classes=classes))))
    assert scene["formula"][-1].splitlines()[0] == f"h = {formula}"
