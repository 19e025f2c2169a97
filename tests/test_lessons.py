"""Each lesson's claim, run on that lesson's own settings, and each of its goals."""

import math
from dataclasses import replace

import numpy as np
import pytest

from playground import InputError, train
from playground.data.drawing import OUTLIER_ID, Drawing
from playground.elements.content import flattened
from playground.experiment import many_samples
from playground.experiment.point_losses import PointLosses
from playground.experiment.presets import PRESETS
from playground.experiment.results import Results
from playground.learn.generative import class_moments
from playground.learn.hypotheses import sigmoid, softmax
from playground.lessons import facts, files
from playground.text import LANGUAGES, language
from playground.text.numbers import numbers
from playground.training import reference
from playground.views import VIEWS

LESSONS, FAULTS = files.all_lessons()
STEPS = {
    (lesson.slug, number): step for lesson in LESSONS for number, step in enumerate(lesson.steps, 1)
}
CORNERS = np.array([[0, 0], [0, 1], [1, 0], [1, 1]])

# What a student does to meet each goal.
SOLUTIONS = {
    ("outlier", 1): {"probe": [4]},
    ("outlier", 2): {"outlier": 3},
    ("sigmoid", 1): {"probe": [3]},
    ("sigmoid", 2): {"probe": [2.4]},
    ("boundary", 1): {"start": [-3, 1, 1]},
    ("boundary", 2): {"start": [-1, 0, 0, 1, 1]},
    ("boundary", 3): {"seed": 1},
    ("cost", 1): {"point": 14},
    ("cost", 2): {"drawing": Drawing().edit([(5, 4.5, 0, 0)])},
    ("gradient", 2): {"model": "linear"},
    ("scaling", 1): {"learning_rate": 1},
    ("scaling", 2): {"learning_rate": 20},
    ("scaling", 3): {"scale": True, "learning_rate": 3},
    ("optimizers", 1): {"optimizer": "bfgs"},
    ("optimizers", 2): {"race_axis": "passes"},
    ("one-vs-all", 1): {"focus": 2},
    ("one-vs-all", 2): {"probe": [0, 0]},
    ("one-vs-all", 3): {"probe": [0, -3.5]},
    ("overfitting", 1): {"degree": 6},
    ("overfitting", 2): {"l2": 1},
    ("squared-error", 2): {"loss": "cross_entropy"},
    ("generative", 1): {"seed": 1},
    ("generative", 2): {"samples": 20},
    ("naive-bayes", 1): {"probe": [1, 1]},
    ("naive-bayes", 2): {"model": "logistic"},
    ("softmax", 1): {"scores": [0, 1, 3]},
    ("softmax", 2): {"probe": [0, 0]},
    ("xor", 1): {"start": [-2, 4, 4]},
    ("xor", 2): {"terms": ["x1", "x2", "x1x2"]},
    ("xor", 3): {"landmarks": [[0, 0], [1, 1]]},
    ("cascade", 2): {"weights_seed": 1},
    ("deep", 1): {"hidden": [12]},
    ("deep", 2): {"hidden": [8, 8, 8]},
}
# Settings that are changed by dragging, by a view's own control, or by a control of another name.
OTHER_WAYS = {"drawing": None, "point": None, "race_axis": None, "scores": None, "seed": "resample"}


def at(slug, number, **changes):
    return Results(STEPS[slug, number].experiment.changed(**changes))


def solved(slug, number):
    return at(slug, number, **SOLUTIONS[slug, number])


def test_there_are_sixteen_sound_lessons_in_both_languages():
    assert (len(LESSONS), FAULTS) == (16, [])
    for lesson in LESSONS:
        assert 2 <= len(lesson.steps) <= 4
        parts = [
            part for step in lesson.steps for part in (step.question, step.task, step.explanation)
        ]
        for prose in [lesson.title, *parts]:
            assert prose.versions.keys() == LANGUAGES.keys()
            english, chinese = (
                set(files._PLACEHOLDER.findall(words)) for words in prose.versions.values()
            )
            assert english == chinese


@pytest.mark.parametrize("place", STEPS, ids=str)
def test_each_goal_is_unmet_at_first_and_can_be_met_with_the_controls_shown(place):
    step = STEPS[place]
    assert bool(step.goal) == (place in SOLUTIONS)
    assert not step.is_met(at(*place))
    if step.goal:
        assert step.is_met(solved(*place))
        assert {OTHER_WAYS.get(name, name) for name in SOLUTIONS[place]} <= {*step.controls, None}
    for code in LANGUAGES:
        language.set(code)
        assert "—" not in step.explanation.filled(at(*place))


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
    assert solved("boundary", 1).run.scores(np.column_stack([along, 3 - along])) == pytest.approx(
        0, abs=1e-12
    )
    for results in (solved("boundary", 2), at("boundary", 3), solved("boundary", 3)):
        assert results.run.scores(np.column_stack([np.cos(along), np.sin(along)])) == pytest.approx(
            0, abs=1e-12
        )


def test_cost():
    run = at("cost", 1).run
    likelihood = run.predict_proba(run.data.points)[np.arange(len(run.data)), run.data.y].prod()
    assert -math.log(likelihood) == pytest.approx(len(run.data) * run.costs[-1])
    losses = np.sort(PointLosses.at(solved("cost", 2).run, 0).losses)
    assert losses[-1] > max(losses[:-1].sum(), 10 * math.log(2))


@pytest.mark.parametrize(
    ("model", "hypothesis"), [("logistic", lambda z: 1 / (1 + math.exp(-z))), ("linear", float)]
)
def test_gradient(model, hypothesis):
    run = at("gradient", 2, model=model).run
    theta, delta = run.theta_at(2), np.zeros(3)
    for point, y in zip(run.data.points, run.data.y, strict=True):
        x = [1, *point]
        for j in range(3):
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
    run = solved("xor", 3).run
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
    low, high = at("overfitting", 1), solved("overfitting", 1)
    assert high.run.costs[-1] < low.run.costs[-1]
    assert facts.value("test_cost", high) > facts.value("test_cost", low)
    little, middling, much = (
        facts.value("test_cost", at("overfitting", 2, l2=l2)) for l2 in (0.001, 1, 1000)
    )
    assert middling < min(little, much)


@pytest.mark.parametrize(
    ("old", "new", "field"),
    [
        ("lecture = 1", "", "lecture"),
        ("order = 2", "order = 2\ncolour = 1", "colour"),
        ('"tumors"', '"cats"', "settings"),
        ('["probe"]', '["knob"]', r"step\[1\].controls"),
        ("probe_h >= 0.9", "happy > 1", r"step\[1\].goal"),
        ("{crossing}", "{x}", r"step\[2\].explanation"),
        ("[3.5]", '"far"', r"step\[2\].settings"),
        ("[[step]]", "[[step]", "TOML"),
    ],
)
def test_a_faulty_lesson_is_reported_by_name_and_field(tmp_path, old, new, field):
    path = tmp_path / "mine.toml"
    path.write_text((files.FOLDER / "sigmoid.toml").read_text("utf-8").replace(old, new), "utf-8")
    with pytest.raises(InputError, match=rf"mine\.toml, field {field}"):
        files.read(path)
