"""Errors, intervals and deviance: against statsmodels, published results and simulation."""

import numpy as np
import pytest
import statsmodels.api as sm
from scipy import special

from playground import Dataset, InputError, read_dataset, train
from playground.data.dataset import Counts
from tests.conftest import blobs

SAME = {"rel": 1e-6}
STATS = ["HP", "Attack", "Defense", "Sp. Atk", "Sp. Def", "Speed"]


def theirs(model):
    return model.fit(disp=0, tol=1e-12, maxiter=100)


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize(
    "options", [{}, {"scale": False}, {"model": "softmax"}, {"optimizer": "bfgs"}], ids=str
)
def test_two_classes_match_statsmodels(seed, options):
    data = blobs(seed, 150, inputs=1 + seed)
    run, fit = train(data, **options), theirs(sm.Logit(data.y, sm.add_constant(data.points)))
    table = run.summary()
    assert run.std_errors == pytest.approx(fit.bse, **SAME)
    assert run.intervals == pytest.approx(fit.conf_int(), **SAME, abs=1e-6)
    assert table["p_value"].to_numpy() == pytest.approx(fit.pvalues, rel=1e-5)
    assert table["odds_ratio"].to_numpy() == pytest.approx(np.exp(fit.params), **SAME)
    assert (run.deviance, run.null_deviance, run.aic) == pytest.approx(
        (-2 * fit.llf, -2 * fit.llnull, fit.aic), **SAME
    )
    far = 3 * data.points[:5]
    predicted = fit.get_prediction(sm.add_constant(far))
    assert run.predict_interval(far) == pytest.approx(predicted.conf_int(), rel=1e-5)


def test_powers_of_a_year_have_errors_in_the_datas_own_units():
    random = np.random.default_rng(1)
    years = random.uniform(1990, 2020, 400)
    y = random.random(400) < special.expit(1 - ((years - 2003) / 9) ** 2)
    about = theirs(sm.Logit(y, np.vander(years - 2000, 3, increasing=True)))
    back = np.array([[1, -2000, 2000**2], [0, 1, -4000], [0, 0, 1]])
    errors = np.sqrt(np.diag(back @ about.cov_params() @ back.T))
    assert train(Dataset(years, y), degree=2).std_errors == pytest.approx(errors, **SAME)


def test_only_the_training_points_count():
    run = train(blobs(m=200), test_fraction=0.3)
    points, y = run.training_data
    fit = theirs(sm.Logit(y, sm.add_constant(points)))
    assert [*run.std_errors, run.aic] == pytest.approx([*fit.bse, fit.aic], **SAME)


@pytest.mark.parametrize("seed", range(4))
def test_counts_match_statsmodels(seed):
    random = np.random.default_rng(seed)
    doses, trials = random.uniform(0, 50, (9, 2)), random.integers(5, 400, 9)
    died = random.binomial(trials, special.expit(doses @ [0.1, -0.04] - 1))
    run = train(Dataset.from_counts(Counts(doses, died, trials), ["no", "yes"]))
    outcomes = np.column_stack([died, trials - died])
    fit = theirs(sm.GLM(outcomes, sm.add_constant(doses), sm.families.Binomial()))
    assert run.std_errors == pytest.approx(fit.bse, **SAME)
    assert run.null_deviance - run.deviance == pytest.approx(fit.null_deviance - fit.deviance)


@pytest.mark.parametrize(("seed", "classes"), [(0, 3), (1, 4), (2, 6)])
def test_several_classes_match_statsmodels(seed, classes):
    data = blobs(seed, 400, classes, 3)
    run, fit = train(data), theirs(sm.MNLogit(data.y, sm.add_constant(data.points)))
    table = run.summary()
    assert table.loc[2, "estimate"].to_numpy() == pytest.approx(fit.params[:, 1], **SAME)
    assert table["std_error"].to_numpy() == pytest.approx(fit.bse.T.ravel(), **SAME)
    assert (run.deviance, run.aic) == pytest.approx((-2 * fit.llf, fit.aic), **SAME)

    # θ has a row for each class, and its errors are those of each row less their mean.
    centring = np.kron((np.eye(classes) - 1 / classes)[:, 1:], np.eye(4))
    assert (run.theta - run.theta.mean(axis=0)).ravel() == pytest.approx(
        centring @ fit.params.T.ravel(), abs=1e-6
    )
    errors = np.sqrt(np.diag(centring @ fit.cov_params() @ centring.T))
    assert run.std_errors == pytest.approx(errors.reshape(classes, 4), **SAME)
    assert run.intervals.shape == (classes, 4, 2)

    def log_odds(params):
        return special.logit(
            fit.model.predict(params.reshape(-1, 4).T, np.array([[1, 2, 3, 1]]))[0]
        )

    flat = fit.params.T.ravel()
    slopes = np.array([log_odds(flat + d) - log_odds(flat - d) for d in 1e-6 * np.eye(len(flat))])
    reach = 1.959964 * np.sqrt(np.diag(slopes.T @ fit.cov_params() @ slopes)) / 2e-6
    ends = special.expit(log_odds(flat)[:, None] + np.outer(reach, [-1, 1]))
    assert run.predict_interval([[2, 3, 1]])[0] == pytest.approx(ends, rel=1e-5)


def test_one_vs_all_has_each_classifiers_own_errors():
    data = blobs(3, 300, 3)
    run = train(data, "one_vs_all")
    each = [theirs(sm.Logit(data.y == k, sm.add_constant(data.points))).bse for k in range(3)]
    assert run.std_errors == pytest.approx(np.array(each), **SAME)
    with pytest.raises(InputError, match="no deviance"):
        _ = run.aic


def test_the_intervals_cover_the_truth_95_times_in_100():
    random, truth, covered = np.random.default_rng(0), np.array([-0.5, 1.0, -0.7]), []
    for _ in range(1000):
        points = random.normal(size=(300, 2))
        y = random.random(300) < special.expit(truth[0] + points @ truth[1:])
        run = train(Dataset(points, y))
        low, high = np.vstack([run.intervals, run.predict_interval([[1, 1]])]).T
        wanted = np.append(truth, special.expit(truth.sum()))
        covered.append((low < wanted) & (wanted < high))
    assert np.mean(covered, axis=0) == pytest.approx([0.95] * 4, abs=0.02)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"l2": 1}, "a penalty"),
        ({"l1": 1}, "a penalty"),
        ({"class_weight": "balanced"}, "class weights"),
        ({"optimizer": "gd", "steps": 5}, "stopped before"),
        ({"optimizer": "gd", "learning_rate": 1e9}, "stopped before"),
        ({"hidden": [2]}, "network"),
        ({"loss": "squared_error"}, "squared error"),
        ({"model": "linear"}, "squared error"),
        ({"model": "gaussian"}, "counting"),
        ({"model": "naive_bayes"}, "counting"),
        ({"degree": 10}, "separated"),
    ],
    ids=str,
)
def test_where_errors_are_not_valid_the_reason_is_given(options, cause):
    run = train(blobs(m=50), **options)
    for read in (lambda: run.std_errors, lambda: run.intervals, run.summary):
        with pytest.raises(InputError, match=cause):
            read()
    with pytest.raises(InputError, match=f"{cause}|no deviance"):
        _ = run.aic


def test_ties_on_the_boundary_leave_no_errors():
    with pytest.raises(InputError, match="separated"):
        train(Dataset([-2, -1, 0, 0, 1, 2], [0, 0, 0, 1, 1, 1])).summary()


@pytest.mark.parametrize("scale", [True, False])
@pytest.mark.parametrize(
    ("made", "words"),
    [
        (lambda a, b: a + b, "“c” is the sum of “a”, “b”."),
        (lambda a, b: a - b, "“a” is the sum of “b”, “c”."),
        (lambda a, b: b, "“c” is a copy of “b”."),
        (lambda a, b: 1.8 * a + 32, "“c” can be worked out from “a”."),
    ],
)
def test_a_column_that_others_determine_is_named(made, words, scale):
    data = blobs()
    more = Dataset(np.c_[data.points, made(*data.points.T)], data.y, input_names="abc")
    run = train(more, scale=scale)
    with pytest.raises(InputError, match=words):
        run.summary()
    assert run.aic == pytest.approx(train(data).aic)


@pytest.mark.parametrize("optimizer", ["newton", "gd", "adam", "lbfgs"])
@pytest.mark.parametrize("scale", [True, False])
def test_a_constant_column_takes_no_share_of_the_intercept(scale, optimizer):
    data = blobs()
    options = {"scale": scale, "optimizer": optimizer}
    run = train(Dataset(np.c_[data.points, np.full(120, 14.62)], data.y), **options)
    assert run.theta == pytest.approx([*train(data, **options).theta, 0], abs=1e-6)
    if optimizer == "newton":
        assert run.std_errors == pytest.approx([*train(data).std_errors, np.inf])
        assert not run.summary().isna().to_numpy().any()
        assert run.aic == pytest.approx(train(data).aic)


@pytest.mark.parametrize("scale", [True, False])
def test_a_weight_given_to_a_constant_input_still_tilts_the_boundary(scale):
    data = Dataset([[0, 2], [1, 2], [2, 2], [3, 2]], [0, 1, 0, 1])
    run = train(data, start=[-3, 1, 1], steps=0, scale=scale)
    assert run.scores([[1, 2], [1, 5]]).ravel() == pytest.approx([0, 3])


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_challenger(published):
    run = train(read_dataset(published / "challenger_data.csv"))
    assert run.feature_names == ["intercept", "Temperature"]
    assert run.std_errors == pytest.approx([7.378636, 0.108237], abs=1e-6)
    assert run.intervals[1] == pytest.approx([-0.444302, -0.020023], abs=1e-6)
    assert run.summary().loc["Temperature", "p_value"] == pytest.approx(0.0320, abs=5e-5)
    assert (run.deviance, run.null_deviance, run.aic) == pytest.approx(
        (20.31519, 28.26715, 24.31519), abs=1e-5
    )
    found = np.c_[run.predict_proba([31, 70])[:, 1], run.predict_interval([31, 70])]
    wanted = [[0.99961, 0.48161, 1], [0.22997, 0.08509, 0.48955]]
    assert found == pytest.approx(np.array(wanted), abs=1e-5)


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_bank(published):
    run = train(read_dataset(published / "bank.csv", ["duration", "marital"], "y"))
    assert run.feature_names[2:] == ["marital = married", "marital = single"]
    assert run.std_errors == pytest.approx([0.152769, 0.0001717, 0.153156, 0.165276], abs=1e-6)
    assert run.deviance == pytest.approx(2689.716, abs=1e-3)


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_pokemons_total(published):
    data = read_dataset(
        published / "Pokemon.csv", ["Total", *STATS], "Type 1", classes=["Water", "Normal"]
    )
    with pytest.raises(InputError, match=r"“Total” is the sum of “HP”, .*“Speed”"):
        _ = train(data).std_errors
