"""Models and optimizers against scikit-learn and SciPy, through the public API."""

import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from scipy import optimize
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis, QuadraticDiscriminantAnalysis
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.metrics import log_loss
from sklearn.multiclass import OneVsRestClassifier
from sklearn.naive_bayes import BernoulliNB, GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler

from playground import Dataset, InputError, train
from playground.learn import optimizers
from playground.learn.optimizers import OPTIMIZERS
from playground.training import reference
from tests.conftest import blobs
from tests.driver import ROOT

SEARCHERS = ["cg", "bfgs", "lbfgs", "newton"]
XOR = Dataset([[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0])


def exact(l2):
    return LogisticRegression(C=1 / l2 if l2 else np.inf, solver="newton-cholesky", tol=1e-12)


def their_answer(model, X, y, l2):
    """scikit-learn's probabilities and its value of our J."""
    if model == "linear":
        line = Ridge(l2).fit(X, y)
        h = line.predict(X)
        cost = np.mean((h - y) ** 2) / 2 + l2 / (2 * len(y)) * np.sum(line.coef_**2)
        return np.column_stack([1 - h, h]).clip(0, 1), cost
    if model == "one_vs_all":
        costs = [their_answer("logistic", X, y == k, l2)[1] for k in np.unique(y)]
        return OneVsRestClassifier(exact(l2)).fit(X, y).predict_proba(X), sum(costs)
    fitted = exact(l2).fit(X, y)
    h = fitted.predict_proba(X)
    return h, log_loss(y, h) + l2 / (2 * len(y)) * np.sum(fitted.coef_**2)


@pytest.mark.parametrize("optimizer", OPTIMIZERS)
@pytest.mark.parametrize(
    ("model", "classes"), [("logistic", 2), ("linear", 2), ("softmax", 4), ("one_vs_all", 3)]
)
@pytest.mark.parametrize(("seed", "l2"), [(0, 0), (1, 0.5), (2, 10)])
def test_every_optimizer_reaches_scikit_learns_optimum(optimizer, model, classes, seed, l2):
    data = blobs(seed, classes=classes, inputs=3)
    h, cost = their_answer(model, StandardScaler().fit_transform(data.points), data.y, l2)
    run = train(data, model, optimizer, l2=l2, steps=3000)
    if optimizer in SEARCHERS:
        assert run.outcome == "converged"
        assert run.costs[-1] == pytest.approx(cost, abs=1e-8)
        assert run.predict_proba(data.points) == pytest.approx(h, abs=1e-4)
        assert (np.diff(run.costs) <= 0).all()
    else:
        assert run.costs[-1] == pytest.approx(cost, abs=0.02 if optimizer == "sgd" else 1e-4)


@pytest.mark.parametrize("optimizer", OPTIMIZERS)
@pytest.mark.parametrize(
    "options",
    [{"loss": "squared_error"}, {"hidden": [3]}, {"hidden": [3], "loss": "squared_error"}],
)
@pytest.mark.parametrize("classes", [2, 3])
def test_every_optimizer_lowers_a_cost_that_is_not_convex(optimizer, options, classes):
    run = train(blobs(3, classes=classes), optimizer=optimizer, steps=150, **options)
    assert run.costs[-1] < 0.9 * run.costs[0]


def test_lambda_acts_on_the_scaled_polynomial_features():
    data = blobs(4)
    theirs = make_pipeline(PolynomialFeatures(3, include_bias=False), StandardScaler(), exact(2))
    expected = theirs.fit(data.points, data.y).predict_proba(data.points)
    assert train(data, degree=3, l2=2).predict_proba(data.points) == pytest.approx(
        expected, abs=1e-7
    )


@pytest.mark.parametrize("classes", [2, 4])
def test_newtons_head_start_on_many_rows_ends_at_the_same_optimum(classes):
    data = blobs(5, m=20_000, classes=classes)
    run = train(data)
    assert run.outcome == "converged"
    assert run.costs[-1] == pytest.approx(
        their_answer("logistic", data.points, data.y, 0)[1], abs=1e-10
    )


class Rosenbrock:
    def __init__(self):
        self.visited = set()

    def cost(self, theta):
        self.visited.add(theta.tobytes())
        return optimize.rosen(theta)

    def gradient(self, theta):
        self.visited.add(theta.tobytes())
        return optimize.rosen_der(theta)


@pytest.mark.parametrize(
    ("path", "method"),
    [
        (optimizers.conjugate_gradient, "CG"),
        (optimizers.bfgs, "BFGS"),
        (optimizers.lbfgs, "L-BFGS-B"),
    ],
)
@pytest.mark.parametrize("start", [[-1.2, 1], [2, -1], [1.3, 0.7, 0.8, 1.9, 1.2]])
def test_rosenbrock_in_at_most_twice_scipys_evaluations(path, method, start):
    options = {"gtol": 1e-5} | ({"ftol": 0} if method == "L-BFGS-B" else {})
    theirs = optimize.minimize(
        optimize.rosen, start, jac=optimize.rosen_der, method=method, options=options
    )
    ours = Rosenbrock()
    end = next(
        at
        for at in path(ours, np.array(start, float))
        if np.abs(optimize.rosen_der(at)).max() < 1e-5
    )
    assert end == pytest.approx(1, abs=1e-3)
    assert len(ours.visited) <= 2 * theirs.nfev


@pytest.mark.parametrize("classes", [2, 4])
@pytest.mark.parametrize(
    ("model", "theirs"),
    [
        ("gaussian", LinearDiscriminantAnalysis(solver="lsqr")),
        ("gaussian_per_class", QuadraticDiscriminantAnalysis()),
        ("naive_bayes", GaussianNB()),
    ],
)
def test_generative_models_match_scikit_learns(model, theirs, classes):
    data = blobs(6, m=103, classes=classes, inputs=3)
    expected = theirs.fit(data.points, data.y).predict_proba(data.points)
    assert train(data, model).predict_proba(data.points) == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize("smoothing", [0, 1])
def test_bernoulli_naive_bayes_matches_scikit_learns(smoothing):
    source = blobs(7, classes=3, inputs=4)
    data = Dataset(source.points > 2, source.y)
    expected = BernoulliNB(alpha=smoothing).fit(data.points, data.y).predict_proba(data.points)
    assert train(data, "naive_bayes", smoothing=smoothing).predict_proba(
        data.points
    ) == pytest.approx(expected)


@pytest.mark.parametrize("activation", ["sigmoid", "tanh"])
def test_four_hidden_units_solve_xor(activation):
    solved = [
        train(XOR, hidden=[4], activation=activation, seed=seed).accuracy() == 1
        for seed in range(20)
    ]
    assert sum(solved) >= 19


def test_a_network_in_a_poor_minimum_says_so():
    assert train(XOR, hidden=[1], learning_rate=0.1).outcome == "stalled"


def test_scaling_is_fitted_on_training_points_only():
    data = blobs()
    run = train(data, l2=5, test_fraction=0.5)
    alone = train(Dataset(data.points[~run.is_test], data.y[~run.is_test]), l2=5)
    assert run.is_test.sum() == 60
    assert run.theta == pytest.approx(alone.theta)


def test_start_is_in_the_datas_own_units():
    run = train(blobs(), degree=2, start=[1, -2, 3, 0.5, 0, 1], steps=0)
    assert run.theta == pytest.approx([1, -2, 3, 0.5, 0, 1])


def test_training_more_carries_on_from_the_end():
    data = blobs()
    first = train(data, optimizer="gd", learning_rate=0.01, steps=20)
    rest = train(data, optimizer="gd", learning_rate=0.3, steps=10, start=first.theta)
    both = train(data, optimizer="gd", learning_rate=0.01, steps=20, more=[(0.3, 10)])
    assert both.costs == pytest.approx([*first.costs, *rest.costs[1:]])


def test_classes_are_in_sorted_order():
    run = train(Dataset([1, 2, 3, 4], ["yes", "yes", "no", "no"]), l2=0.1)
    assert run.data.classes == ("no", "yes")
    assert run.predict([[0], [5]]).tolist() == ["yes", "no"]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"model": "tree"}, "logistic, softmax"),
        ({"l2": -1}, "l2"),
        ({"degree": 1.5}, "whole number"),
        ({"learning_rate": float("nan")}, "learning_rate"),
        ({"start": [1]}, "this model has 3"),
        ({"hidden": [17]}, "1 to 16"),
        ({"hidden": [16, 16], "optimizer": "newton"}, "Hessian"),
        ({"hidden": [2], "model": "gaussian"}, "hidden layers"),
        ({"terms": []}, "No feature"),
        ({"optimizer": "closed_form"}, "closed form"),
        ({"hidden": 3}, "list"),
    ],
)
def test_bad_options_are_named(options, cause):
    with pytest.raises(InputError, match=cause):
        train(blobs(), **options)


@pytest.mark.parametrize(
    ("points", "labels", "cause"),
    [
        ([[1], [np.nan]], [0, 1], "row 1, column 0"),
        ([[1], [2, 3]], [0, 1], "equal length"),
        ([["a"], ["b"]], [0, 1], "real numbers"),
        ([[1], [2]], [0], "one label for each"),
        ([[1], [2]], [0, None], "missing"),
        ([[1], [2]], [0, np.nan], "missing"),
        (np.arange(11), np.arange(11), "limit is 10"),
        (np.ones((2, 51)), [0, 1], "limit is 50"),
    ],
)
def test_bad_data_is_named(points, labels, cause):
    with pytest.raises(InputError, match=cause):
        Dataset(points, labels)


def test_the_package_imports_no_heavy_library():
    heavy = {"streamlit", "sklearn", "pandas", "plotly", "chardet", "python_calamine"}
    code = f"import sys, playground; print({heavy} & set(sys.modules))"
    assert (
        subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True).strip()
        == "set()"
    )


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("l2", [0, 2])
@pytest.mark.parametrize(
    "model",
    [
        "logistic",
        "softmax",
        "one_vs_all",
        "linear",
        "gaussian",
        "gaussian_per_class",
        "naive_bayes",
    ],
)
def test_the_reference_check_agrees_with_every_finished_model(model, l2, classes):
    assert (
        reference.check(train(blobs(classes=classes), model, l2=l2, degree=1 + bool(l2))).verdict
        == "agrees"
    )


def test_the_reference_check_tells_its_other_verdicts_apart():
    def verdict(data, **options):
        return reference.check(train(data, **options)).verdict

    data, separable = blobs(), Dataset([1, 2, 3, 4], [0, 0, 1, 1])
    assert verdict(data, optimizer="gd", steps=3) == "not_there_yet"
    assert verdict(separable) == verdict(separable, steps=0) == "no_optimum"
    assert verdict(data, loss="squared_error") == "no_model"
    assert verdict(data, hidden=[3], steps=5) == "not_there_yet"
    assert verdict(data, hidden=[2], optimizer="bfgs", l2=1) == "agrees"
    assert (
        verdict(Dataset([[0, 1], [1, 0], [2, 2]], [0, 0, 1]), model="gaussian_per_class")
        == "declined"
    )
    short = train(data, optimizer="gd", steps=3)
    falsely_finished = replace(short, history=short.history._replace(stop="flat"))
    assert reference.check(falsely_finished).verdict == "theirs_lower"


@pytest.mark.parametrize("model", ["naive_bayes", "gaussian_per_class"])
def test_a_model_without_weights_says_so(model):
    run = train(blobs(), model)
    for name in ("weights", "theta"):
        with pytest.raises(InputError, match="no weights"):
            getattr(run, name)


def test_an_optimizer_may_update_theta_in_place(monkeypatch):
    def in_place(gradient, theta, rates):
        for alpha in rates:
            delta = gradient(theta)
            delta *= alpha
            theta -= delta
            yield theta

    monkeypatch.setitem(OPTIMIZERS, "in_place", optimizers.Optimizer(in_place, 0.5))
    theirs, ours = (train(blobs(), optimizer=name, steps=20) for name in ("in_place", "gd"))
    assert theirs.history.thetas == pytest.approx(ours.history.thetas)
    assert theirs.costs == pytest.approx(ours.costs)
