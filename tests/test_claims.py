"""The claim of each lesson, on that lesson's own settings."""

import math
from dataclasses import replace

import numpy as np
import pytest

from playground import train
from playground.data.drawing import OUTLIER_ID
from playground.elements.content import flattened
from playground.experiment import fresh_fits, many_samples
from playground.experiment.point_losses import PointLosses
from playground.experiment.presets import PRESETS
from playground.learn.generative import class_moments
from playground.learn.hypotheses import sigmoid, softmax
from playground.lessons import facts
from playground.text.numbers import numbers
from playground.training import reference
from playground.views import VIEWS
from tests.course import LESSONS, STEPS, at, solved

CORNERS = np.array([[0, 0], [0, 1], [1, 0], [1, 1]])


def test_every_lesson_has_its_claim_here():
    assert {f"test_{lesson.slug.replace('-', '_')}" for lesson in LESSONS} <= globals().keys()


def test_outlier():
    far, before = solved("outlier", 2), at("outlier", 2, outlier=0)
    outlier = far.sample.ids == OUTLIER_ID
    assert far.run.data.labels[outlier].tolist() == ["malignant"]
    assert far.run.outcome == before.run.outcome == "converged"
    assert far.baseline.wrong.sum() >= before.baseline.wrong.sum() + 3
    assert far.baseline.scores(far.run.data.points).max() > 1
    assert abs(facts.value("crossing", far) - facts.value("crossing", before)) < 0.01 * np.ptp(
        before.run.data.points
    )
    assert far.run.wrong.sum() == before.run.wrong.sum()


def test_sigmoid():
    run = at("sigmoid", 1).run
    assert run.predict_proba(np.linspace(0, 5, 50)).sum(axis=1) == pytest.approx(1)
    assert run.predict_proba([[-run.theta[0] / run.theta[1]]])[0] == pytest.approx([0.5, 0.5])


def test_boundary():
    along = np.linspace(0, 6, 9)
    assert at("boundary", 1).run.scores(np.column_stack([along, 3 - along])) == pytest.approx(
        0, abs=1e-12
    )
    for results in (at("boundary", 2), at("boundary", 3), solved("boundary", 3)):
        assert results.run.scores(np.column_stack([np.cos(along), np.sin(along)])) == pytest.approx(
            0, abs=1e-12
        )


def test_cost():
    run = at("cost", 4).run
    likelihood = run.predict_proba(run.data.points)[np.arange(len(run.data)), run.data.y].prod()
    assert -math.log(likelihood) == pytest.approx(len(run.data) * run.costs[-1])
    losses = np.sort(PointLosses.at(solved("cost", 2).run, 0).losses)
    assert losses[-1] > max(losses[:-1].sum(), 10 * math.log(2))


@pytest.mark.parametrize(
    ("model", "hypothesis"), [("logistic", lambda z: 1 / (1 + math.exp(-z))), ("linear", float)]
)
def test_gradient(model, hypothesis):
    run = at("gradient", 2, model=model).run
    theta, delta = run.theta_at(2), np.zeros(2)
    for point, y in zip(run.data.points, run.data.y, strict=True):
        x = [1, *point]
        for j in range(2):
            delta[j] += (hypothesis(sum(theta * x)) - y) * x[j] / len(run.data)
    assert run.theta_at(3) == pytest.approx(theta - run.settings.learning_rate * delta)
    table, *_ = flattened(VIEWS["step"].elements(replace(at("gradient", 2, model=model), rest=2)))
    assert table.rows[-1][-1] == numbers(delta, 3)


def test_scaling():
    def fewest_steps(scale):
        runs = [
            at("scaling", 3, scale=scale, learning_rate=rate).run
            for rate in (0.03, 0.1, 0.2, 0.3, 1, 3, 5)
        ]
        return min(run.steps for run in runs if run.outcome == "converged")

    assert fewest_steps(False) >= 10 * fewest_steps(True)
    assert np.diff(solved("scaling", 2).run.costs).max() > 0


def test_optimizers():
    descent = at("optimizers", 1, steps=10_000).run
    for name in ("cg", "bfgs", "lbfgs"):
        run = at("optimizers", 1, optimizer=name).run
        assert run.costs[-1] == pytest.approx(descent.costs[-1], abs=1e-8)
        assert run.steps < descent.steps / 10
        assert run.history.passes[-1] > run.steps
        assert (at("optimizers", 1, optimizer=name, learning_rate=50).run.costs == run.costs).all()


def test_one_vs_all():
    assert facts.value("probe_sum", solved("one-vs-all", 2)) < 0.9
    assert facts.value("probe_claims", solved("one-vs-all", 2)) == 0
    assert facts.value("probe_claims", solved("one-vs-all", 3)) == 2


def test_squared_error():
    results = at("squared-error", 1, steps=30_000)
    assert facts.value("pin_steps_to_90", results) < 30
    assert facts.value("steps_to_90", results) is None
    assert at("squared-error", 1).run.outcome == "stalled"


def test_generative():
    results = at("generative", 1, samples=31)
    data = results.run.data
    priors, (mean0, mean1), covariances = class_moments(data.points, data.y, "shared")
    w = np.linalg.solve(covariances[0], mean1 - mean0)
    assert results.run.theta == pytest.approx(
        [-(mean1 + mean0) @ w / 2 + math.log(priors[1] / priors[0]), *w]
    )
    assert results.run.theta != pytest.approx(train(data).theta, rel=0.05)
    for winner, case in enumerate([solved("generative", 2), at("generative", 3)]):
        lead = (
            many_samples.accuracies(case)[:, winner] - many_samples.accuracies(case)[:, 1 - winner]
        )
        assert lead.mean() > 3 * lead.std() / math.sqrt(len(lead))


def test_naive_bayes():
    assert reference.check(at("naive-bayes", 1).run).verdict == "agrees"
    assert at("naive-bayes", 1).run.predict_proba([[1, 1]])[0, 1] == pytest.approx(3 / 7)
    assert solved("naive-bayes", 2).run.predict([[1, 1]]).tolist() == [1]


def test_softmax():
    assert softmax(np.array(at("softmax", 1).settings.scores)) == pytest.approx(
        [0.878878, 0.118943, 0.002179], abs=1e-6
    )
    two = at("softmax", 1, dataset="blobs").run
    z = two.raw_scores(two.features(CORNERS))
    assert softmax(z)[:, 1] == pytest.approx(sigmoid(z[:, 1] - z[:, 0]))


def test_xor():
    lines = np.random.default_rng(0).normal(size=(300, 3))
    assert min(at("xor", 1, start=theta).run.wrong.sum() for theta in lines) == 1
    run = at("xor", 3).run
    assert run.features.plain(CORNERS)[:, 1:] == pytest.approx(
        np.array([[0, 2**0.5], [1, 1], [1, 1], [2**0.5, 0]])
    )
    assert run.accuracy() == 1


def test_cascade():
    run = at("cascade", 1).run
    hidden = run.network.forward(run.history.thetas[0], run.features(CORNERS))[0][1][:, 1:]
    assert hidden == pytest.approx(
        np.array([[0.27, 0.27], [0.73, 0.05], [0.05, 0.73], [0.27, 0.27]]), abs=0.005
    )
    assert run.accuracy() == at("cascade", 2).run.accuracy() == 1
    assert run.settings.start == PRESETS["cascade"]["start"]


def test_deep():
    assert at("deep", 1).run.accuracy(test=True) < 0.7
    assert at("deep", 1, **PRESETS["spiral"]).run.accuracy(test=True) > 0.95


def test_overfitting():
    low, high = at("overfitting", 1, degree=1), solved("overfitting", 1)
    assert high.run.costs[-1] < low.run.costs[-1]
    assert facts.value("test_cost", high) > facts.value("test_cost", low)
    little, middling, much = (
        facts.value("test_cost", at("overfitting", 2, l2=l2)) for l2 in (0.001, 1, 1000)
    )
    assert middling < min(little, much)


def test_vectorise():
    """By running the code that the lesson prints."""
    run = at("vectorise", 3, by_hand=False, steps=1).run
    X, y = run.design()
    for line in STEPS["vectorise", 3].derivation[:2]:
        for words in line.words.versions.values():
            names = {"np": np, "sigmoid": sigmoid, "X": X, "y": y[:, 0], "m": 4, "alpha": 1}
            names["theta"] = np.zeros(3)
            exec(words.split("```")[1].removeprefix("python"), names)
            assert names["theta"] == pytest.approx(run.theta)
    start = at("vectorise", 3)
    assert abs(facts.value("delta1_too_late", start) - facts.value("delta1", start)) > 0.1


def test_likelihood():
    weights = np.random.default_rng(0).normal(size=(30, 2))
    each = [at("likelihood", 3, start=theta) for theta in weights]
    h = sigmoid(weights @ [[1] * 4, [1, 3, 4, 6]])
    products = ((1 - h[:, :2]) * h[:, 2:]).prod(axis=1)
    assert np.argsort(-products).tolist() == np.argsort([r.run.costs[0] for r in each]).tolist()
    for results in each:
        assert facts.value("delta1", results) == pytest.approx(
            facts.value("nudged1", results), abs=1e-6
        )


def test_odds():
    run = at("odds", 1, by_hand=False, start=()).run
    h = run.predict_proba(np.arange(7.0))[:, 1]
    odds = h / (1 - h)
    assert odds[1:] / odds[:-1] == pytest.approx(np.exp(run.theta[1]))
    assert np.diff(h).max() > 3 * np.diff(h).min()


def test_uncertainty():
    few, many = (fresh_fits.fits(at("uncertainty", 3, samples=m)).intervals for m in (50, 200))
    low, high = np.vstack([few, many]).T
    assert np.mean((low < 1) & (high > 1)) == pytest.approx(0.95, abs=0.03)
    assert np.median(np.diff(many)) / np.median(np.diff(few)) == pytest.approx(0.5, abs=0.05)
    assert at("uncertainty", 1, samples=5000).run.theta == pytest.approx([-3, 1], rel=0.07)


@pytest.mark.parametrize("miss", [4, 9, 19])
def test_threshold(miss):
    thresholds = np.arange(1, 60) / 100
    each = [at("threshold", 2, samples=5000, prices=[1, miss], threshold=t) for t in thresholds]
    for results in each:
        results.cache = each[0].cache
    bills = [facts.value("bill", results) for results in each]
    assert thresholds[np.argmin(bills)] == pytest.approx(1 / (1 + miss), rel=0.35)
    assert len({facts.value("roc_area", results) for results in each}) == 1
