"""What Weights, Predict, Uncertainty, Threshold and the U-curve say is true of the run."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import special, stats
from sklearn import metrics as theirs
from sklearn.calibration import calibration_curve

from playground import Dataset, train
from playground.elements.content import Chart, IntervalTable, Text
from playground.elements.inputs import Button, Input
from playground.experiment.changes import Experiment, opening
from playground.experiment.resamples import resamples
from playground.experiment.results import Results
from playground.experiment.u_curve import u_curve
from playground.learn import metrics
from playground.sharing import links
from playground.views import VIEWS
from tests.conftest import blobs
from tests.test_verdicts import opened
from tests.test_views import floats, rows, scene_of, shown


def uploaded(data, **changes):
    return Results(Experiment(opening({"dataset": "upload", **changes}), upload=data))


def words(results, step=None):
    return " ".join(each.words for each in shown(results, Text, step))


def after(results, name, *value):
    (part,) = (each for each in shown(results, Button | Input) if each.name == name)
    return Results(results.experiment.changed(**part.changes(*value, results.settings)))


def layers(results, kind):
    return [layer for layer in scene_of(results)["panels"][0]["layers"] if layer["kind"] == kind]


def wards():
    random = np.random.default_rng(0)
    ward, income = random.integers(3, size=900), random.uniform(0, 5000, 900)
    y = random.random(900) < special.expit(income / 2000 - ward)
    names = {"input_names": ["income", "ward = b", "ward = c"], "classes": [False, True]}
    return Dataset(
        np.c_[income, ward == 1, ward == 2], y, categories=[("ward", [*"abc"], 1)], **names
    )


def test_the_sentence_gives_the_ratio_that_the_model_has():
    results = uploaded(wards(), view="weights")
    odds = np.exp(results.run.scores([[0, 0, 0], [1000, 0, 0], [0, 0, 1]]).ravel())
    assert (
        f"adding 1000 to “income” multiplies the odds of “True” by {odds[1] / odds[0]:.2g} "
        in words(results)
    )
    assert (
        f"“ward” from “a” to “c” multiplies the odds of “True” by {odds[2] / odds[0]:.2g} "
        in words(after(results, "weight", 3))
    )
    assert "not evidence of a cause" in words(results)
    assert "share its input" not in words(results)
    assert "share its input" in words(opened("dataset=real_tumors&degree=2&view=weights"))


def test_the_interval_plot_is_logarithmic_and_marks_1():
    results = uploaded(wards(), view="weights")
    (table,) = shown(results, IntervalTable)
    places = np.array(table.intervals)[:, [0, 2]] - table.mark[0]
    ratios = places / results.run.inference.estimates.intervals[1:]
    assert ratios == pytest.approx(np.full((3, 2), ratios[0, 0]))
    assert 0 < np.min(table.intervals) < np.max(table.intervals) < 1


@pytest.mark.parametrize(
    ("query", "cause", "button"),
    [
        ("", "stopped before", "mend_unfinished"),
        ("optimizer=newton&l1=1&l2=1", "penalty", "mend_penalty"),
        ("optimizer=newton&class_weight=balanced", "class weights", "mend_class_weight"),
    ],
)
@pytest.mark.parametrize("view", ["weights", "predict", "uncertainty"])
def test_a_view_says_why_there_are_no_errors_and_its_button_brings_them(view, query, cause, button):
    results = opened(f"view={view}&{query}")
    assert cause in words(results)
    assert "95% confidence" not in str(shown(results))
    assert not layers(results, "band")
    assert "No standard errors" not in words(after(results, button))


def test_errors_are_not_shown_beside_an_earlier_steps_weights():
    results = opened("dataset=real_tumors&view=weights")
    assert len(rows(results, 2)["intercept"]) == 1
    assert "Deviance" not in words(results, 2)
    assert len(rows(results)["intercept"]) == 4


def test_few_points_in_doubt_make_the_intervals_rough():
    assert "only rough" in words(opened("optimizer=newton&view=weights"))
    assert "only rough" not in words(opened("dataset=real_tumors&view=weights"))


def test_compare_has_aic_only_where_it_holds():
    now = opening({"dataset": "real_tumors", "view": "compare"})
    results = Results(Experiment(now, (now.updated({"l2": 9}), now.updated({"degree": 2}))))
    assert rows(results)["AIC"][:2] == ["297.1233", "—"]
    assert floats(rows(results)["Deviance"])[1] > 291.1234
    assert "cannot be compared" not in words(results)
    assert "cannot be compared" in words(Results(results.experiment.changed(test_fraction=0.2)))


def test_the_band_is_the_interval_of_h_and_the_log_odds_are_a_line():
    results = opened("optimizer=newton&view=uncertainty")
    (band,) = layers(results, "band")
    ends = train(results.run.data).predict_interval(band["x"][:, None])
    assert np.c_[band["low"], band["high"]] == pytest.approx(ends)
    for scale, of_z in (("log_odds", lambda z: z), ("odds", np.exp)):
        rescaled = Results(results.experiment.changed(h_scale=scale))
        (curve,) = (each for each in layers(rescaled, "curve") if each["stroke"]["width"] == 3)
        axis = scene_of(rescaled)["panels"][0]["y"]
        wanted, values = (
            of_z(results.run.scores(curve["x"][:, None])[:, 0]),
            floats(axis["words"][:-2]),
        )
        is_numbered = (values[0] < wanted) & (wanted < values[-1])
        read = np.interp(curve["y"][-1], axis["ticks"][:-2], values)
        assert read[is_numbered] == pytest.approx(wanted[is_numbered], abs=1e-4)
        assert is_numbered.sum() > 50


def test_the_fan_spreads_as_the_errors_say():
    results = uploaded(blobs(m=2000))
    fits = resamples(results, results.run).fits
    spread = fits.theta_at(np.arange(20)).std(axis=0, ddof=1)
    assert spread == pytest.approx(results.run.inference.estimates.errors, rel=0.4)
    assert len(layers(Results(results.experiment.changed(view="uncertainty")), "contour")) == 22


def test_a_case_gets_its_h_and_a_word_on_extrapolating():
    results = after(after(uploaded(wards(), view="predict"), "case1", 2), "case0", 900.0)
    assert results.settings.case == (900, 0, 1)
    h, ends = (
        results.run.predict_proba([[900, 0, 1]])[0, 1],
        results.run.inference.h_intervals(np.array([[900, 0, 1]])),
    )
    assert rows(results)["True"] == [
        f"{h:.1%}",
        "{:.1%} to {:.1%}".format(*ends[0, 0]).replace(".0%", "%"),
    ]
    assert "Extrapolating" not in words(results)
    assert "“income” is 9000" in words(after(results, "case0", 9000.0))
    assert "case" not in links.encode(results.experiment)
    assert "together" in words(opened("dataset=iris&view=predict&case=6.5_0.2"))


@pytest.mark.parametrize(
    ("dataset", "share"),
    [("rare", "95%"), ("real_tumors", "62.7%"), ("blobs", None), ("wine", None)],
)
def test_the_commonest_class_stands_beside_an_accuracy_that_flatters(dataset, share):
    readouts = {
        each["name"]: each["values"][0]
        for each in scene_of(opened(f"dataset={dataset}"))["readouts"]
    }
    assert readouts.get("commonest") == share


def test_a_rare_class_is_not_blamed_on_the_features():
    results = opened("dataset=rare")
    found = (results.run.predict(results.run.training_data[0]) & results.run.training_data[1]).sum()
    assert f"It finds {found} of the 25 rare “1”" in scene_of(results)["status"]
    assert results.remedy(None) == []
    assert opened("dataset=rare&terms=sin1&noise=2").run.trouble == "poor"


@pytest.mark.parametrize("seed", range(5))
def test_precision_calibration_and_mistakes_match_other_libraries(seed):
    random = np.random.default_rng(seed)
    h = random.random(200).round(2)
    truth = random.random(200) < h / 3
    average = metrics.average_precision(*metrics.precision_recall(truth, h))
    assert average == pytest.approx(theirs.average_precision_score(truth, h))
    said, found, sizes = metrics.calibration(truth, h, 10)
    assert np.array([found, said]) == pytest.approx(
        np.array(calibration_curve(truth, h, n_bins=10, strategy="quantile"))
    )
    interval = stats.binomtest(round(found[3] * sizes[3]), sizes[3]).proportion_ci(method="wilson")
    assert metrics.share_interval(found[3], sizes[3]) == pytest.approx(interval, abs=1e-12)
    table = theirs.confusion_matrix(truth, h >= h[0])
    assert metrics.mistakes(truth, h, h[:1]).ravel().tolist() == [table[0, 1], table[1, 0]]


def test_the_cheapest_threshold_is_cheapest_on_the_test_points():
    results = opened("dataset=rare&samples=5000&view=threshold&judged_by=prices&prices=1_9")
    run, best = results.run, after(results, "cheapest").settings.threshold
    h, y = run.predict_proba(run.data.points[run.is_test])[:, 1], run.data.y[run.is_test]
    bills = {
        t: ((h >= t) & (y == 0)).sum() + 9 * ((h < t) & (y == 1)).sum()
        for t in np.arange(1, 100) / 100
    }
    assert bills[best] == min(bills.values())
    assert best == pytest.approx(0.1, abs=0.04)
    assert f"total {bills[0.5]}. Cheapest on these points: {best:.0%}, at {bills[best]}." in words(
        results
    )


@pytest.mark.parametrize("chart", ["scores", "roc", "precision", "calibration", "prices"])
@pytest.mark.parametrize("query", ["dataset=rare", "model=linear", "dataset=xor_corners"])
def test_every_chart_has_only_numbers(chart, query):
    for step in (0, None):
        (drawn,) = shown(opened(f"{query}&view=threshold&judged_by={chart}"), Chart, step)
        assert all(np.isfinite([each["x"], each["y"]]).all() for each in drawn.drawn()["data"])


@pytest.mark.parametrize(
    "query",
    [
        "varied=l2&degree=5",
        "varied=l1&degree=4&l2=0.1",
        "varied=degree&l2=0.01&class_weight=balanced",
    ],
)
def test_each_point_of_the_u_curve_is_the_run_that_clicking_it_gives(query):
    results = opened(f"dataset=moons&noise=0.8&samples=80&optimizer=newton&view=u_curve&{query}")
    view, curve = VIEWS["u_curve"], u_curve(results)
    places = scene_of(results)["panels"][1]["columns"]["at"]
    for fit, place in [*zip(curve.fits, places, strict=True)][3::2]:
        changes = view.clicked(results, results.run, (place + 0.1, 0))
        run = replace(results, experiment=results.experiment.changed(**changes)).run
        assert changes == {curve.varied: fit.value}
        assert (fit.training, fit.test) == pytest.approx((run.mean_loss(), run.test_loss), rel=3e-3)
        assert [w == 0 for w in fit.weights.values()] == (run.history.thetas[-1][1:] == 0).tolist()
    assert curve.best.test == min(fit.test for fit in curve.fits if fit.is_minimum)


def test_the_u_curve_claims_no_minimum_where_the_classes_separate():
    curve = u_curve(opened("dataset=moons&samples=40&varied=degree"))
    assert [fit.is_minimum for fit in (curve.fits[0], curve.fits[-1])] == [True, False]
    assert curve.best.is_minimum


def test_l1_is_named_in_one_step():
    results = opened("dataset=moons&degree=2&l1=9&view=step")
    table, thetas = rows(results, 30), results.run.history.thetas
    assert 0 in floats(table["gradient δ"])
    assert -0.5 * floats(table["gradient δ"]) == pytest.approx(thetas[31] - thetas[30], rel=1e-3)
    assert "H, row θ₀" in rows(Results(results.experiment.changed(optimizer="newton")), 1)
    assert "direction" in rows(Results(results.experiment.changed(optimizer="lbfgs")), 3)


def test_predict_uses_the_chosen_threshold():
    query = "dataset=rare&view=predict&case=1.5_1"
    assert "“0”" in shown(opened(query))[0].caption
    assert (
        "5%, the final model calls this case “1”"
        in shown(opened(f"{query}&threshold=0.05"))[0].caption
    )


def test_a_case_that_breaks_a_total_is_extrapolation():
    data = blobs()
    a, b = data.points[7]
    results = uploaded(Dataset(np.c_[data.points, data.points.sum(axis=1)], data.y), view="predict")
    assert "Extrapolating" not in words(Results(results.experiment.changed(case=(a, b, a + b))))
    assert "Extrapolating" in words(Results(results.experiment.changed(case=(a, b, a + b + 0.1))))


def test_compare_lists_only_features_that_the_run_has():
    now = opening({"view": "compare"})
    pin = now.updated({"terms": ["x1", "x2", "x1x1", "log(x1)"]})
    assert rows(Results(Experiment(now, (pin,))))["Features"] == ["x₁", "x₁, x₁², log(x₁)"]


def test_an_edited_upload_says_so():
    assert "your edits" not in scene_of(uploaded(blobs()))["status"]
    assert "your edits" in scene_of(uploaded(blobs(), outlier=1))["status"]


def test_a_balanced_h_is_not_called_a_probability():
    scene = scene_of(uploaded(blobs(), class_weight="balanced", probe=[1, 1]))
    assert "P(" not in scene["formula"][0] + scene["probe"][0]
