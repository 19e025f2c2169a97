"""Inputs that break other implementations, across the models and optimizers that they apply to."""

import math

import numpy as np
import pytest
from scipy.optimize import linprog
from scipy.special import softmax
from scipy.stats import norm

from playground import Dataset, InputError, train
from playground.experiment.changes import Experiment, opening
from playground.experiment.results import Results
from playground.learn.optimizers import OPTIMIZERS
from playground.scene.build import build_scene
from playground.scene.status import status
from playground.training.fitting import fit
from playground.training.models import MODELS
from playground.training.settings import Settings
from tests.conftest import blobs
from tests.test_training import SEARCHERS, XOR

TRAINED_MODELS = [name for name, model in MODELS.items() if model.minimises_a_cost]
GENERATIVE_MODELS = [name for name in MODELS if name not in TRAINED_MODELS]
LOGISTIC = ["logistic", "softmax", "one_vs_all"]
every_optimizer = pytest.mark.parametrize("optimizer", OPTIMIZERS)
FITS = [(model, optimizer) for model in TRAINED_MODELS for optimizer in OPTIMIZERS]
FITS += [(model, None) for model in GENERATIVE_MODELS]
every_fit = pytest.mark.parametrize(("model", "optimizer"), FITS)
# Naive Bayes takes features as independent, so copies and shifted powers rightly change it.
every_fit_but_naive_bayes = pytest.mark.parametrize(
    ("model", "optimizer"), [pair for pair in FITS if pair[0] != "naive_bayes"]
)
YEARS = np.arange(1990, 2021.0).repeat(3)[:, None]
YEAR_LABELS = np.random.default_rng(0).random(93) < np.linspace(0.1, 0.9, 93)


@every_optimizer
@pytest.mark.parametrize("model", LOGISTIC)
def test_separable_classes(model, optimizer):
    data = Dataset([[0, 0], [0, 1], [3, 0], [3, 1], [1, 4], [2, 5]], [0, 0, 1, 1, 2, 2])
    for rows in (4, 6):
        some = Dataset(data.points[:rows], data.y[:rows])
        run = train(some, model, optimizer, steps=200)
        assert (run.outcome, run.accuracy()) == ("separable", 1)
        assert "grow without bound" in status(run).words
        assert "λ" in status(run).words
        assert train(some, model, optimizer, l2=1, steps=200).outcome != "separable"


@every_optimizer
@pytest.mark.parametrize("model", LOGISTIC)
def test_ties_on_the_boundary(model, optimizer):
    run = train(Dataset([-2, -1, 0, 0, 1, 2], [0, 0, 0, 1, 1, 1]), model, optimizer)
    assert run.outcome == "separable"
    assert run.costs[-1] == pytest.approx(
        math.log(2) / 3, abs=1e-6 if optimizer in SEARCHERS else 0.02
    )


@every_optimizer
def test_a_slight_overlap_is_not_called_separable(optimizer):
    data = Dataset([-2, -1, 0.01, 0, 1, 2], [0, 0, 0, 1, 1, 1])
    assert train(data, optimizer=optimizer).outcome != "separable"


@pytest.mark.parametrize("optimizer", ["newton", "gd", "lbfgs"])
@pytest.mark.parametrize("dataset", ["moons", "rings", "xor", "blobs3", "iris", "wine"])
def test_separable_agrees_with_a_linear_programme(dataset, optimizer):
    for seed, degree in np.ndindex(5, 5):
        changes = {"samples": 80, "seed": seed, "degree": degree + 1, "steps": 60}
        run = Results(
            Experiment(opening({"dataset": dataset, "optimizer": optimizer, **changes}))
        ).run
        # Is there a direction in which no point's margin shrinks and some point's grows?
        J = run.objective()
        margins = np.array(
            [
                J.loss.margins(J.network.scores(unit, J.X), J.y).ravel()
                for unit in np.eye(J.network.size)
            ]
        ).T
        best = linprog(-margins.sum(axis=0), -margins, np.zeros(len(margins)), bounds=(-1, 1))
        assert (run.outcome == "separable") == (-best.fun > 1e-6), (seed, degree, best.fun)


@every_optimizer
@pytest.mark.parametrize("options", [{}, {"loss": "squared_error"}, {"model": "softmax"}])
def test_scores_of_a_thousand(optimizer, options):
    start = [0, -500, 0, 500] if "model" in options else [0, 1000]
    run = train(
        Dataset([-1, 1, -1, 1], [0, 1, 1, 0]), optimizer=optimizer, start=start, steps=50, **options
    )
    assert run.costs[0] == pytest.approx(0.25 if "loss" in options else 500)
    assert np.isfinite(run.costs).all()
    assert np.isfinite(run.predict_proba([[-1e6], [1e6]])).all()


def probabilities(points, labels, model, optimizer, degree=1):
    return train(Dataset(points, labels), model, optimizer, degree, steps=150).predict_proba(points)


@every_fit
@pytest.mark.parametrize(("times", "plus"), [(1e-6, 0), (1e9, 0), (1, 1.7e9)])
def test_units_make_no_difference(model, optimizer, times, plus):
    data = blobs()
    tidy = probabilities(data.points, data.y, model, optimizer)
    assert probabilities(data.points * times + plus, data.y, model, optimizer) == pytest.approx(
        tidy, abs=1e-4
    )


@every_fit_but_naive_bayes
def test_years_at_degree_three(model, optimizer):
    tidy = probabilities((YEARS - 2005) / 10, YEAR_LABELS, model, optimizer, 3)
    assert probabilities(YEARS, YEAR_LABELS, model, optimizer, 3) == pytest.approx(tidy, abs=1e-6)


def test_naive_bayes_on_years_multiplies_one_density_for_each_power():
    powers = YEARS ** np.arange(1, 4)
    joint = [
        np.log(rows.mean())
        + norm.logpdf(powers, powers[rows].mean(axis=0), powers[rows].std(axis=0)).sum(axis=1)
        for rows in (~YEAR_LABELS, YEAR_LABELS)
    ]
    ours = probabilities(YEARS, YEAR_LABELS, "naive_bayes", None, 3)
    assert ours == pytest.approx(softmax(joint, axis=0).T, abs=1e-9)


def test_naive_bayes_counts_a_duplicated_inputs_evidence_twice():
    data = blobs()  # its classes are of equal size, so the priors add nothing

    def log_odds(columns):
        points = data.points[:, columns]
        return train(Dataset(points, data.y), "naive_bayes").scores(points)

    assert log_odds([0, 1, 0]) == pytest.approx(2 * log_odds([0]) + log_odds([1]))


@every_fit
def test_a_constant_input_changes_nothing(model, optimizer):
    data = blobs(m=1000)
    wider = np.column_stack([data.points, np.full(1000, 14.62)])
    plain = probabilities(data.points, data.y, model, optimizer)
    assert probabilities(wider, data.y, model, optimizer) == pytest.approx(plain, abs=1e-6)


@every_fit_but_naive_bayes
def test_a_duplicated_input_changes_nothing_at_the_optimum(model, optimizer):
    data = blobs()
    runs = [
        train(Dataset(points, data.y), model, optimizer)
        for points in (data.points, data.points[:, [0, 1, 0]])
    ]
    plain, doubled = (run.predict_proba(run.data.points) for run in runs)
    assert doubled == pytest.approx(plain, abs=0.1 if optimizer == "sgd" else 1e-4)


@every_fit
def test_too_few_points_or_classes(model, optimizer):
    with pytest.raises(InputError, match="no points"):
        train(Dataset([], []), model, optimizer)
    with pytest.raises(InputError, match="Add a point of another class"):
        train(Dataset([1, 2], ["a", "a"]), model, optimizer)
    lonely = Dataset([[0, 0], [1, 0], [0, 1], [1, 1], [5, 5]], [0, 0, 0, 0, 1])
    with pytest.raises(InputError, match="only test points"):
        fit(Settings(model=model), lonely, lonely.y == 1)
    run = train(lonely, model, optimizer, test_fraction=0.9, steps=200)
    assert run.predict([[5, 5]]).tolist() == [1]


@every_optimizer
@pytest.mark.parametrize("model", LOGISTIC)
@pytest.mark.parametrize("data", [XOR, Dataset([[1, 2], [1, 2]], [0, 1])])
def test_no_line_to_be_had(model, optimizer, data):
    run = train(data, model, optimizer)
    assert (run.outcome, run.steps) == ("converged", 0)
    assert run.costs[-1] == pytest.approx(math.log(2))


@pytest.mark.parametrize("model", [*TRAINED_MODELS, "gaussian"])
def test_the_page_says_that_there_is_no_boundary(model):
    scene = build_scene(Results(Experiment(opening({"dataset": "xor_corners", "model": model}))))
    assert "no boundary" in scene["status"]


@pytest.mark.parametrize("optimizer", SEARCHERS)
@pytest.mark.parametrize("start", [[5, -5, 5], [300, -300, 300]])
def test_a_bad_start_is_damped_and_never_goes_uphill(optimizer, start):
    run = train(blobs(), optimizer=optimizer, start=start)
    assert run.outcome == "converged"
    assert (np.diff(run.costs) <= 0).all()
    assert run.theta == pytest.approx(train(blobs()).theta, abs=1e-5)


@pytest.mark.parametrize("activation", ["sigmoid", "tanh", "relu"])
def test_newton_on_an_indefinite_hessian(activation):
    run = train(blobs(), optimizer="newton", hidden=[3], activation=activation, steps=30)
    assert np.linalg.eigvalsh(run.objective().hessian(run.history.thetas[0])).min() < 0
    assert (np.diff(run.costs) <= 0).all()
    assert run.costs[-1] < 0.9 * run.costs[0]


@pytest.mark.parametrize("optimizer", SEARCHERS)
@pytest.mark.parametrize("model", TRAINED_MODELS)
def test_running_out_of_precision_is_convergence(model, optimizer):
    for seed in range(10):
        run = train(blobs(seed, m=200, classes=2 + seed % 2), model, optimizer, l2=0.1)
        assert (run.outcome, run.costs[-1]) == ("converged", run.costs.min())


@pytest.mark.parametrize("optimizer", ["gd", "sgd", "momentum"])
@pytest.mark.parametrize("model", TRAINED_MODELS)
def test_a_huge_learning_rate_diverges(model, optimizer):
    run = train(blobs(), model, optimizer, l2=100, learning_rate=10)
    assert run.outcome == "diverged"
    assert run.steps > 1
    assert np.isfinite(run.costs).all()
    assert np.isfinite(run.theta).all()
    assert "α is too large" in status(run).words


@pytest.mark.parametrize("model", GENERATIVE_MODELS)
def test_singular_covariance_in_any_column_order(model):
    data = blobs(m=40, inputs=3)
    points = np.column_stack([data.points, data.points.sum(axis=1)])
    points[data.y == 0, 1] = 2  # one class is flat in a direction in which the other is not
    first = probabilities(points, data.y, model, None)
    assert probabilities(points[:, [3, 1, 0, 2]], data.y, model, None) == pytest.approx(
        first, abs=1e-6
    )
