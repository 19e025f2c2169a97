"""The right answer to each question of the course, worked out apart from its lesson's file."""

import math

import numpy as np
import pytest
from scipy.special import expit, logit, softmax

from playground import Dataset, train
from playground.experiment import fresh_fits
from playground.lessons import facts
from playground.lessons.answers import Choices, Line
from tests.conftest import blobs
from tests.course import STEPS, at, solved

CORNERS = np.array([[0, 0], [0, 1], [1, 0], [1, 1]])
XOR = Dataset(CORNERS, [0, 1, 1, 0])


def fact(name, slug, number, **changes):
    return facts.value(name, at(slug, number, **changes))


def score(slug, number, *points, **changes):
    return at(slug, number, **changes).run.scores(points)[:, 0]


def spam_let_through(outliers):
    links = [*range(20), *outliers]
    line = train(Dataset(links, [n >= 10 for n in links]), "linear", "closed_form")
    return (~line.predict([*range(10, 20)])).sum()


def trench():
    run = at("scaling", 3).run
    return np.linalg.cond(run.objective().hessian(run.history.thetas[-1]))


def houses(**options):
    random = np.random.default_rng(0)
    points = np.c_[random.uniform(50, 300, 300), random.integers(1, 6, 300)]
    data = Dataset(points, points @ [0.01, 0.8] + random.logistic(size=300) > 4)
    return train(data, optimizer="gd", **options).outcome


def classifiers(classes, inputs):
    return train(blobs(0, 300, classes, inputs), "one_vs_all", l2=1).theta.shape


def crossing_with(benign):
    return train(Dataset([1, 3] * benign + [4, 6], [0, 0] * benign + [1, 1]), "gaussian").crossing()


def both_words():
    spam = [[1, 0]] * 5 + [[0, 1]] * 2 + [[0, 0]] * 3
    run = train(Dataset([*spam, [0, 0]], [1] * 10 + [0]), "naive_bayes")
    return 100 * run.density.probabilities[1].prod()


def fewest_wrong(features):
    lines = np.random.default_rng(0).normal(size=(3000, features.shape[1] + 1))
    return ((lines[:, :1] + lines[:, 1:] @ features.T >= 0) != XOR.y).sum(axis=1).min()


def slopes():
    return np.array([run.theta[1] for run in fresh_fits.fits(at("uncertainty", 1)).drawn])


def cheapest(false_alarm, miss):
    chances = np.linspace(0, 1, 1001)
    return 100 * chances[np.argmax((1 - chances) * false_alarm <= chances * miss)]


def one_step():
    before = [logit(0.25), 0]
    run = train(
        Dataset([2, 0], [1, 0]), optimizer="gd", scale=False, start=before, steps=1, learning_rate=2
    )
    return run.theta[1]  # the point at 0 adds nothing to δ₁, and α = 2 makes up for m = 2


def is_bent(z):
    """For scores at three places in a row."""
    return abs(z[0] + z[2] - 2 * z[1]) > 1e-6


def second_layer():
    run = solved("deep", 2).run
    inputs, _ = run.network.forward(
        run.history.thetas[-1], run.features(np.outer([0, 1, 2], [1, 1]))
    )
    return inputs[1] @ run.network.layers(run.history.thetas[-1])[1][0]


# For a choice: words of the right one, and the evidence. Otherwise the true numbers.
RIGHT = {
    ("outlier", 1): ("More than 1", lambda: score("outlier", 1, [4.5]) > 1),
    ("outlier", 2): lambda: np.roots(
        np.polyfit(at("outlier", 2).run.data.points[:, 0], at("outlier", 2).run.data.y - 0.5, 1)
    ),
    ("outlier", 3): ("spam gets through", lambda: spam_let_through([1000]) > spam_let_through([])),
    ("sigmoid", 1): lambda: 100 * expit(-logit(0.9)),
    ("sigmoid", 2): lambda: logit(0.5),
    ("sigmoid", 4): lambda: 100 * expit(-2),
    ("boundary", 1): lambda: (3, 0, 0, 3),
    ("boundary", 2): (
        "circle",
        lambda: abs(score("boundary", 2, [0.6, 0.8], [-1, 0], [0, -1])).max() < 1e-9,
    ),
    ("boundary", 3): (
        "stays",
        lambda: np.allclose(score("boundary", 3, *CORNERS), score("boundary", 3, *CORNERS, seed=5)),
    ),
    ("boundary", 5): (
        "2 or less",
        lambda: (score("boundary", 5, [1.9, 9], [2.1, -9]) > 0).tolist() == [True, False],
    ),
    ("cost", 1): lambda: (4, 1),
    ("cost", 2): ("all the others", lambda: facts.value("worst_share", solved("cost", 2)) > 50),
    ("cost", 4): ("2.3", lambda: round(-math.log(1 - 0.9), 1) == 2.3),
    ("cost", 5): lambda: 2 * math.log(2),
    ("gradient", 1): lambda: expit(0) - 1,
    ("gradient", 2): (
        "Only how h",
        lambda: (
            len(
                {
                    at("gradient", 2, model=m).run.loss.derivative_formula
                    for m in ("linear", "logistic")
                }
            )
            == 1
        ),
    ),
    ("gradient", 4): one_step,
    ("vectorise", 1): lambda: np.dot([-3, 1, 2], [1, 2, 1]),
    ("vectorise", 3): (
        "differently",
        lambda: fact("delta1_too_late", "vectorise", 3) != pytest.approx(-0.875),
    ),
    ("vectorise", 4): lambda: len(train(blobs(m=500, inputs=7)).theta),
    ("scaling", 1): ("near the start", lambda: 0.65 < fact("cost", "scaling", 1) < 0.69),
    ("scaling", 2): ("jumps about", lambda: fact("cost_rises", "scaling", 2, learning_rate=50) > 5),
    ("scaling", 3): ("trench", lambda: trench() > 100),
    ("scaling", 4): (
        "Scale",
        lambda: (
            houses(learning_rate=3)
            == "converged"
            not in [houses(scale=False, learning_rate=a) for a in (1e-2, 1e-3, 1e-4)]
        ),
    ),
    ("optimizers", 1): (
        "the same",
        lambda: np.allclose(
            solved("optimizers", 1).run.theta, at("optimizers", 1, steps=9000).run.theta, 1e-3
        ),
    ),
    ("optimizers", 2): (
        "More than",
        lambda: (
            fact("race_passes_cg", "optimizers", 2) > 1.5 * fact("race_steps_cg", "optimizers", 2)
        ),
    ),
    ("optimizers", 3): (
        "features",
        lambda: (
            fact("errors", "optimizers", 3, degree=4)
            < fact("errors", "optimizers", 3)
            == fact("errors", "optimizers", 3, optimizer="newton")
        ),
    ),
    ("one-vs-all", 1): lambda: classifiers(3, 2)[0],
    ("one-vs-all", 2): (
        "can say no",
        lambda: (
            score("one-vs-all", 2, [0, 0]) < 0
            and fact("probe_top", "one-vs-all", 2, probe=[0, 0]) < 0.5
        ),
    ),
    ("one-vs-all", 3): ("Yes", lambda: facts.value("probe_sum", solved("one-vs-all", 3)) > 1),
    ("one-vs-all", 4): lambda: classifiers(10, 4)[0] * (64 + classifiers(10, 4)[1] - 4),
    ("overfitting", 1): (
        "rises on test",
        lambda: (
            [
                fact(n, "overfitting", 1, degree=10) > fact(n, "overfitting", 1, degree=3)
                for n in ("cost", "test_cost")
            ]
            == [False, True]
        ),
    ),
    ("overfitting", 2): (
        "falls, and then rises",
        lambda: (
            np.argmin([fact("test_cost", "overfitting", 2, l2=l2) for l2 in (1e-4, 1, 1e3)]) == 1
        ),
    ),
    ("overfitting", 3): (
        "larger λ",
        lambda: (
            fact("test_accuracy", "overfitting", 3)
            > fact("test_accuracy", "overfitting", 3, l2=0.001) + 10
        ),
    ),
    ("likelihood", 1): (
        "weights",
        lambda: score("likelihood", 1, [1, 1]) != score("likelihood", 1, [1, 1], start=[0, 1, 1]),
    ),
    ("likelihood", 2): lambda: 0.5**4,
    ("likelihood", 4): (
        "(h − y)x",
        lambda: (
            fact("nudged1", "likelihood", 3, model="linear", by_hand=True, start=[0, 0])
            == pytest.approx(-(4 + 6) / 4)
        ),
    ),
    ("likelihood", 5): ("B", lambda: 0.5**3 > 0.9 * 0.9 * 0.1),
    ("squared-error", 1): (
        "Cross-entropy",
        lambda: (
            fact("pin_steps_to_90", "squared-error", 1) < 30
            and fact("accuracy", "squared-error", 1) < 50
        ),
    ),
    ("squared-error", 2): (
        "plateau",
        lambda: (
            np.ptp(at("squared-error", 2).run.costs[:20]) < 0.001
            and fact("cost", "squared-error", 2) > 0.45
        ),
    ),
    ("squared-error", 4): lambda: 0.99 / (0.99 * 0.01 * 0.99),
    ("generative", 1): (
        "another straight",
        lambda: (
            not is_bent(score("generative", 1, [0, 0], [1, 2], [2, 4]))
            and abs(fact("theta1", "generative", 1) - fact("pin_theta1", "generative", 1)) > 0.1
        ),
    ),
    ("generative", 2): (
        "few",
        lambda: (
            fact("duel_lead", "generative", 2, samples=10)
            > fact("duel_lead", "generative", 2, samples=1000) + 1
        ),
    ),
    ("generative", 3): ("Logistic", lambda: facts.value("duel_lead", solved("generative", 3)) < -2),
    ("generative", 5): ("larger", lambda: crossing_with(10) > crossing_with(1)),
    ("naive-bayes", 1): ("Class 0", lambda: score("naive-bayes", 1, [1, 1]) < 0),
    ("naive-bayes", 2): ("Yes", lambda: score("naive-bayes", 2, [1, 1], model="logistic") > 0),
    ("naive-bayes", 4): both_words,
    ("softmax", 1): lambda: 100 * softmax([3, 1, -3])[0],
    ("softmax", 2): lambda: 100 * facts.value("probe_sum", solved("softmax", 2)),
    ("softmax", 4): lambda: 100 * softmax([3, 1, -3])[0],
    ("xor", 1): lambda: 4 - fewest_wrong(CORNERS),
    ("xor", 2): (
        "x₁x₂",
        lambda: (
            [fact("errors", "xor", 2, terms=["x1", "x2", t]) == 0 for t in ("x1x1", "x1x2", "sin1")]
            == [False, True, False]
        ),
    ),
    ("xor", 3): (
        "Both at (1, 1)",
        lambda: np.allclose(at("xor", 3).run.features.plain(CORNERS[1:3]), 1),
    ),
    ("xor", 4): (
        "x₁² and x₂²",
        lambda: (
            fact("accuracy", "xor", 4)
            > 90
            > 65
            > max(fact("accuracy", "xor", 4, terms=t) for t in (["x1+x2", "x1-x2"], ["x1x2"]))
        ),
    ),
    ("cascade", 1): lambda: expit(-2 + 2 - 1),
    ("cascade", 2): (
        "some starts",
        lambda: (
            {fact("errors", "cascade", 2, weights_seed=s) == 0 for s in range(6)} == {True, False}
        ),
    ),
    ("cascade", 3): (
        "No",
        lambda: fewest_wrong(CORNERS @ np.random.default_rng(0).normal(size=(2, 5))) > 0,
    ),
    ("deep", 1): lambda: 100 * at("deep", 1).run.accuracy(test=True),
    ("deep", 2): ("bent", lambda: is_bent(second_layer())),
    ("deep", 3): lambda: 4 * 3 + 3 * 5 + 4,
    ("odds", 1): (
        "less",
        lambda: expit(3) - expit(2) < 0.08 and round(expit(0.5) - expit(-0.5), 2) == 0.24,
    ),
    ("odds", 2): lambda: math.exp(logit(0.8)),
    ("odds", 4): lambda: 100 * expit(logit(0.25) + math.log(3)),
    ("uncertainty", 1): ("Often", lambda: np.mean((slopes() < 0.8) | (slopes() > 1.3)) > 0.25),
    ("uncertainty", 2): lambda: 100 - fact("coverage", "uncertainty", 2),
    ("uncertainty", 3): lambda: 50 * 2**2,
    ("uncertainty", 4): (
        "certain pass",
        lambda: fact("case_low", "uncertainty", 4, case=[24]) > 0.999,
    ),
    ("uncertainty", 5): ("too small", lambda: math.sqrt(0.7 * 5.7) == pytest.approx(2, abs=0.01)),
    ("threshold", 1): lambda: (
        at("threshold", 1).run.predict(at("threshold", 1).run.data.points)
        & at("threshold", 1).run.data.y
    )[at("threshold", 1).run.is_test].sum(),
    ("threshold", 2): lambda: cheapest(1, 9),
    ("threshold", 3): (
        "the same",
        lambda: fact("roc_area", "threshold", 3) == fact("roc_area", "threshold", 3, threshold=0.1),
    ),
    ("threshold", 5): lambda: cheapest(19, 1),
}


@pytest.mark.parametrize("place", [place for place in STEPS if STEPS[place].question], ids=str)
def test_the_answer_that_counts_as_right_is(place):
    answer, start = STEPS[place].answer, at(*place)
    if isinstance(answer, Choices):
        words, evidence = RIGHT[place]
        verdicts = [answer.judge((k,), start).is_right for k in range(len(answer.options))]
        assert words in str(answer.options[verdicts.index(True)].words)
        assert sum(verdicts) == 1
        assert evidence()
        return
    truth = tuple(np.ravel(RIGHT[place]()).tolist())
    if not isinstance(answer, Line):
        assert answer.true_values(start) == pytest.approx(truth, rel=2e-3, abs=1e-9)
    assert answer.judge(tuple(round(value, 6) for value in truth), start).is_right
    assert not answer.judge((truth[0] + 2 * answer.within + 0.1, *truth[1:]), start).is_right
