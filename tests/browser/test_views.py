"""Each view beside the plot, with two classes and with four."""

import pytest
from playwright.sync_api import expect

from playground.experiment.changes import Experiment, opening
from playground.experiment.results import Results
from playground.text.numbers import number
from tests.browser.conftest import also_in_firefox

both = pytest.mark.parametrize("dataset", ["blobs", "blobs4"])


def row(app, name):
    return app.view.get_by_role("row").filter(has_text=name).first.locator("td").all_inner_texts()


@both
def test_reference(visit, dataset):
    app = visit(f"dataset={dataset}&steps=5").open_view("reference")
    expect(app.view).to_contain_text("Not there yet")
    expect(app.part("legend")).to_contain_text("scikit-learn")
    app.select("optimizer", "Newton's method").press("options").nudge("steps", 2)
    expect(app.view).to_contain_text("Agrees")
    assert len(set(row(app, "Cost J"))) == 1


@both
def test_compare(visit, dataset):
    app = visit(f"dataset={dataset}&view=compare").press("pin")
    app.unfold("models", "penalties").select("optimizer", "Adam").press("pin")
    app.select("model", "Linear regression").press("pin").nudge("l2", 1)
    assert row(app, "Optimizer") == ["Adam", "Gradient descent", "Adam", "Adam"]
    assert row(app, "Cost: Cross-entropy")[0] == "—"
    assert app.part("cost-1").is_visible()
    assert app.page.locator(".st-key-pin button").first.is_disabled()
    app.page.reload()
    assert "Pin 3" in app.ready().read("legend")
    assert "Pin 3" not in app.press("unpin0").read("legend")


@both
def test_race(visit, dataset):
    app = visit(f"dataset={dataset}&l2=1").open_view("race")
    expect(app.view.locator(".legendtext")).to_have_count(8)
    app.pick("race_axis", "By passes over the data")
    expect(app.view.locator(".xtitle")).to_have_text("Passes over the data")
    app.view.get_by_role("tab", name="Results").click()
    assert int(row(app, "Newton")[1]) < int(row(app, "L-BFGS")[1]) < int(row(app, "Momentum")[1])


@both
def test_landscape(visit, dataset):
    app = visit(f"dataset={dataset}&view=landscape")
    assert "slice" in app.part("landscape").get_attribute("aria-label")
    app.widget("surface").locator("label").click()
    losses = ["Cross-entropy", "Squared error"][: 2 if dataset == "blobs" else 1]
    expect(app.view.locator(".legendtext")).to_contain_text(losses)
    app.widget("surface").locator("label").click()
    expect(app.part("landscape")).to_be_visible()
    app.settle()
    left, right, bottom, top = map(
        float, app.part("landscape").get_attribute("data-ranges").split(",")
    )
    app.changing(
        lambda: app.click_at(0.9 * left + 0.1 * right, 0.1 * bottom + 0.9 * top, "landscape")
    )
    assert "start=" in app.page.url
    assert "start=" not in app.press("forget_start").page.url


@both
@also_in_firefox
def test_one_step(visit, dataset):
    app = visit(f"dataset={dataset}").open_view("step")
    assert (app.data("step"), row(app, "θ now")) == ("0", ["0", "0", "0"])
    after = row(app, "new θ")
    app.part("forward").click()
    expect(app.view).to_contain_text("at step 1")
    assert row(app.settle(), "θ now") == after
    app.view.get_by_role("tab", name="In code").click()
    assert "theta = theta - alpha * delta" in app.view.locator("code").inner_text()


@both
def test_loss_per_point(visit, dataset):
    app = visit(f"dataset={dataset}&view=loss")
    run = Results(Experiment(opening({"dataset": dataset}))).run
    expect(app.view).to_contain_text(f"× {number(run.costs[-1])},")
    expect(app.view.locator(".subplot")).to_have_count(2 if run.is_binary else 1)


@also_in_firefox
def test_threshold(visit):
    app = visit("dataset=real_tumors&view=threshold")
    found, picture = int(row(app, "Really malignant")[0]), app.part("plot").screenshot()
    app.changing(lambda: app.slider("threshold").press("Home"))
    assert int(row(app, "Really malignant")[0]) > found
    assert "h = 1%" in app.read("legend")
    assert app.part("plot").screenshot() != picture
    expect(app.press("more_datasets").pick("dataset", "Four blobs").view).to_contain_text(
        "two classes"
    )


@both
def test_weights_and_generative_working(visit, dataset):
    app = (
        visit(f"dataset={dataset}&view=weights&test_fraction=0")
        .unfold("models")
        .select("model", "Naive Bayes")
    )
    priors = [*map(float, row(app, "Prior"))]
    assert sum(priors) == 1
    app.select("model", "Gaussian, shared Σ")
    assert row(app, "intercept")
    assert f"{priors[0]:.0%} of the points" in app.read("legend")


def test_each_classifier_of_one_vs_all(visit):
    app = visit("dataset=iris&model=one_vs_all")
    assert "versicolor against the rest" in app.select("focus", "versicolor").read("legend")


def test_many_samples_and_three_scores(visit):
    app = visit("dataset=lopsided&model=gaussian").open_view("duel")
    assert int(row(app, "Logistic regression")[1]) > int(row(app, "Gaussian")[1])
    app.select("model", "Softmax regression").open_view("softmax")
    assert row(app, "Σeᶻ")[:3] == ["87.9%", "11.9%", "0.22%"]


def test_leaving_one_step_leaves_no_view_at_step_0(visit):
    app = visit("dataset=blobs&view=step")
    expect(app.open_view("threshold").view).to_contain_text("at step 1,000")
    app.open_view("step").part("forward").click()
    expect(app.settle().open_view("weights").view).to_contain_text("at step 1,")
    assert app.open_view("step").open_view("landscape").data("step") == "1000"
