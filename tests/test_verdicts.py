"""What the page, the check and Python say of a run is true of it.

For the whole sweep: SWEEP_PROBLEMS=4000 make test ARGS="-k awkward"
"""

import os
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import linalg, optimize

from playground import Dataset, train
from playground.data.drawing import OUTLIER_ID, Drawing
from playground.data.gallery import BLANK, BUILT_IN
from playground.experiment import many_samples
from playground.experiment.changes import Experiment, opening
from playground.experiment.results import Results
from playground.learn.optimizers import OPTIMIZERS
from playground.learn.separation import separating_direction
from playground.scene.advice import advice
from playground.scene.build import build_scene
from playground.scene.status import status
from playground.session.address import parse
from playground.sharing import links
from playground.training import budget, reference
from playground.training.models import MODELS
from playground.training.optimum import Optimum
from tests import problems
from tests.conftest import blobs
from tests.test_hard_inputs import YEAR_LABELS, YEARS

PROBLEMS = int(os.environ.get("SWEEP_PROBLEMS", 250))


def opened(query):
    return Results(links.decode(parse(query)))


def said(query):
    """The status, its tone, and the remedy's words."""
    results = opened(query)
    words, tone = status(results.run)
    offers = [advice(results.run, remedy) for remedy in results.remedy(None)]
    return " ".join([words, *(f"{each['cause']} [{each['action']}]" for each in offers)]), tone


@pytest.mark.parametrize("seed", range(PROBLEMS))
def test_awkward_problems_get_no_false_verdict_and_miss_none(seed):
    problem = problems.problem(seed)
    run = train(problem.data, **problem.options)
    assert "nan" not in status(run).words
    if not MODELS[problem.options["model"]].minimises_a_cost:
        return
    is_separable, lowest = problems.truth(problem)
    if run.outcome != "diverged":
        assert (run.outcome == "separable") == is_separable
    if lowest is not None:
        excess = run.costs[-1] - lowest
        assert excess < 1e-6 if run.outcome == "converged" else excess > 1e-8
        assert run.lowest > lowest - 1e-5  # what it says that J can go down to
    elif run.outcome == "converged":  # squared error: at least no minimum nearby is lower
        assert problems.lowest_nearby(problem, run) > run.costs[-1] - 1e-6


@given(st.integers(0, 9999))
def test_either_a_direction_separates_or_the_rows_balance(seed):
    random = np.random.default_rng(seed)
    A = linalg.orth(random.integers(-1, 4, size=(random.integers(3, 25), 4)).astype(float))
    A = A[A.any(axis=1)]
    direction = separating_direction(A, 1e-11, 200)
    balance = optimize.linprog(np.zeros(len(A)), A_eq=A.T, b_eq=0 * A[0], bounds=(1, None))
    assert direction.any() == (not balance.success)
    assert (A @ direction).min() > -1e-9


@pytest.mark.parametrize(
    ("query", "cost"),
    [
        ("dataset=real_tumors&degree=8", 0.178312),
        ("dataset=real_tumors&degree=5&scale=false", 0.211753),
        ("dataset=lopsided&model=linear&optimizer=closed_form&degree=10", 0.012622),
    ],
)
def test_badly_conditioned_features_reach_their_minimum(query, cost):
    run = opened(query).run
    assert (run.outcome, run.costs[-1]) == ("converged", pytest.approx(cost, abs=1e-6))


def overlapping():
    return np.array([1, 1, 2, 2, 2, 3, 3, 4, 4, 5, 5, 6.0]), np.array(
        [0, 1, 0, 0, 1, 0, 1, 1, 0, 1, 1, 1]
    )


@pytest.mark.parametrize("label", [0, 1])
@pytest.mark.parametrize(("code", "degree"), [(9999, 1), (9999, 2), (-999, 3), (1e9, 1)])
def test_a_missing_value_code_separates_nothing(code, degree, label):
    x, y = overlapping()
    data = Dataset([*x, code], [*y, label])
    run, options = train(data, degree=degree), {"degree": degree, "l2": 0, "scale": True}
    problem = problems.Problem(data, data.points, options | {"model": "logistic", "loss": None})
    assert (run.outcome, run.costs[-1]) == (
        "converged",
        pytest.approx(problems.truth(problem)[1], abs=1e-6),
    )


def test_unscaled_timestamps_separate_nothing():
    x, y = overlapping()
    run = train(Dataset(1.7e9 + 60 * x, y), scale=False)
    assert (run.outcome, run.costs[-1]) == (
        "converged",
        pytest.approx(train(Dataset(x, y)).costs[-1]),
    )


@pytest.mark.parametrize("options", [{}, {"model": "linear", "optimizer": "closed_form"}])
def test_unscaled_years_at_degree_three_reach_the_minimum(options):
    raw, tidy = (
        train(Dataset(x, YEAR_LABELS), degree=3, scale=False, **options)
        for x in (YEARS, YEARS - 2005)
    )
    assert (raw.outcome, raw.costs[-1]) == ("converged", pytest.approx(tidy.costs[-1], abs=1e-7))


def test_where_rounding_hides_the_minimum_none_is_claimed():
    data = Dataset(1.7e9 + YEARS, abs(YEARS[:, 0] - 2005) < 4 + 8 * YEAR_LABELS)
    for options in ({}, {"model": "linear", "optimizer": "closed_form"}):
        run = train(data, degree=2, scale=False, **options)
        assert (run.outcome, run.remedy) == ("stalled", {"scale": True})
        assert "short of the minimum" in status(run).words


def test_where_the_proof_is_too_costly_nothing_is_claimed(monkeypatch):
    monkeypatch.setattr(budget, "DIAGNOSIS_BUDGET", 1)
    run = train(Dataset([-2, -1, 0, 0, 1, 2], [0, 0, 0, 1, 1, 1]))
    assert "separa" not in status(run).words
    assert "minimum" not in status(run).words


@pytest.mark.parametrize(
    ("query", "tone", "words"),
    [
        ("wine&model=one_vs_all&degree=4&optimizer=newton", "attention", "“1” can be separated"),
        (
            "tumors_age&optimizer=momentum&learning_rate=300",
            "attention",
            "0.693 to 5.43. α is too large",
        ),
        ("real_tumors&optimizer=adam&learning_rate=100", "attention", "α is too large"),
        ("rings&hidden=4&l2=10", "attention", "λ is too large. [Use λ = "),
        ("moons&hidden=4&learning_rate=0.00001", "attention", "α is too small. [Use α = "),
        (
            "blobs&loss=squared_error&learning_rate=0.00001",
            "attention",
            "α is too small. [Use α = ",
        ),
        ("xor&hidden=4&activation=relu&optimizer=lbfgs&l2=0.1", "good", "Converged"),
        ("rings", "attention", "A line cannot do this. [Add x₁² and x₂²]"),
        ("tumors&model=linear&outlier=5", "attention", "[Switch to Logistic regression]"),
        ("badly_scaled&scale=false", "attention", "[Scale the features]"),
        ("blobs&optimizer=newton&l2=1000", "attention", "constant guess. λ is too large."),
        ("blobs&steps=1", "attention", "It needs more steps."),
        ("blobs&more=1000~5", "attention", "[Drop the extra steps]"),
        ("real_tumors&scale=false&optimizer=gd", "attention", "the cost went from 0.693 to"),
        ("rings&degree=8", "attention", "The classes are separable"),
        ("moons&hidden=4&l2=30", "good", "18 of 150"),
        ("iris&model=linear", "plain", ""),
        ("badly_scaled", "plain", "Converged"),
    ],
)
def test_the_sentence_and_its_remedy(query, tone, words):
    sentence, shown = said(f"dataset={query}")
    assert (words in sentence, shown) == (True, tone), sentence


@pytest.mark.parametrize(
    ("query", "verdict"),
    [
        ("blobs&l2=1000", "diverged"),
        ("real_tumors&degree=8", "ours_lower"),
        ("xor&hidden=2&steps=3&l2=1", "not_there_yet"),
        ("iris", "no_optimum"),
        ("wine&model=one_vs_all&degree=4&optimizer=newton", "no_optimum"),
    ],
)
def test_the_checks_verdict(query, verdict):
    assert reference.check(opened(f"dataset={query}").run).verdict == verdict


def test_the_check_does_not_borrow_our_verdict():
    told_otherwise = [
        (blobs(), (0,), "agrees"),
        (Dataset([0, 1, 1, 2], [0, 0, 1, 1]), (), "no_optimum"),
    ]
    for data, separable, verdict in told_otherwise:
        run = replace(train(data), known_optimum=Optimum(1.0, True, separable))
        assert (run.outcome == "separable") == bool(separable)
        assert reference.check(run).verdict == verdict


@pytest.mark.parametrize("dataset", [name for name in BUILT_IN if name != BLANK])
def test_the_check_never_finds_a_converged_run_wanting(dataset):
    for changes in (
        "",
        "&degree=5&optimizer=newton",
        "&degree=3&optimizer=lbfgs",
        "&degree=4&scale=false&optimizer=bfgs",
    ):
        run = opened(f"dataset={dataset}{changes}").run
        allowed = {
            "converged": {"agrees", "ours_lower"},
            "separable": {"no_optimum"},
            "step_limit": {"agrees", "ours_lower", "not_there_yet"},
            "stalled": {"ours_lower", "theirs_lower"},
        }
        assert reference.check(run).verdict in allowed[run.outcome]


@pytest.mark.parametrize(
    ("place", "words"), [(14, "correctly labelled"), (-3, "on the wrong side")]
)
def test_the_outlier_is_called_correctly_labelled_only_where_it_is(place, words):
    moved = Drawing().edit([(OUTLIER_ID, place, 0, 1)])
    assert words in build_scene(Results(Experiment(opening({"drawing": moved}))))["headline"]


def test_many_samples_uses_no_hidden_setting():
    query = "dataset=lopsided&model=gaussian&samples=30"
    plain, hidden = (
        many_samples.accuracies(opened(query + more)) for more in ("", "&l2=1000&scale=false")
    )
    assert (plain == hidden).all()


@pytest.mark.parametrize("optimizer", OPTIMIZERS)
def test_a_run_at_its_limit_and_at_the_minimum_has_converged(optimizer):
    best = train(blobs())
    assert (
        train(blobs(), optimizer=optimizer, start=best.theta + 1e-5, steps=0).outcome == "converged"
    )
