"""Picking data, training and watching."""

import pytest
from playwright.sync_api import expect

from playground.data.gallery import BUILT_IN
from playground.experiment.changes import Experiment, opening
from playground.experiment.results import Results
from playground.scene.names import dataset_name
from playground.text.numbers import number, percent
from tests.browser.conftest import PHONE, also_in_firefox


def test_the_main_job(visit):
    app = visit("dataset=blobs", reduced_motion="no-preference")
    assert app.part("play").get_attribute("data-playing") == "true"
    app.pick("dataset", "Rings").pick("terms", "x₁²").enter("learning_rate", 1).pick("terms", "x₂²")
    expect(app.part("play")).to_have_attribute("data-playing", "true")
    app.part("scrub").fill("5")
    run = Results(
        Experiment(
            opening({"dataset": "rings", "terms": ["x1", "x2", "x1x1", "x2x2"], "learning_rate": 1})
        )
    ).run
    assert (app.data("step"), app.read("cost")) == ("5", number(run.costs[5]))
    app.part("play").click()
    expect(app.stage).to_have_attribute("data-step", str(run.steps))
    assert app.read("accuracy") == percent(run.accuracy())
    app.changing(lambda: app.click_at(0, 0))
    assert app.data("points") == "201"
    assert float(app.read("cost")) > run.costs[-1]
    app.changing(lambda: app.press("resample"))
    assert app.data("points") == "200"


@also_in_firefox
def test_the_first_screen_makes_the_outliers_point(visit):
    app = visit()
    assert "linear regression's cut from 2.35 to 2.62" in app.read("headline")
    left, right = map(float, app.part("plot").get_attribute("data-ranges").split(",")[:2])
    assert (3.8 - left) / (right - left) > 0.5  # the tumors are not crowded into a corner
    expect(app.slider("learning_rate")).to_be_in_viewport()
    assert app.page.locator("button:visible").count() <= 40
    assert not app.slider("l2").count() + app.slider("hidden").count()
    app.enter("outlier", 3)
    assert "from 2 wrong to 6. Logistic regression ends with 2 wrong" in app.read("headline")


@also_in_firefox
def test_real_tumors_show_the_published_theta(visit):
    app = visit().pick("dataset", "Real tumors")
    assert app.read("formula") == "h = σ(−19.85 + 1.057 x₁ + 0.2181 x₂)"
    cells = app.open_view("weights").view.locator("tbody td:first-of-type").all_inner_texts()
    assert cells[:3] == ["−19.84942", "1.057102", "0.218141"]
    assert "Wolberg" in app.page.locator(".lp-credit").inner_text()


@also_in_firefox
def test_keyboard_transport_and_reduced_motion(visit):
    app = visit("dataset=blobs")
    assert (app.part("play").get_attribute("data-playing"), app.data("step")) == ("false", "1000")
    for key, step in [("Home", "0"), ("ArrowRight", "1"), ("ArrowRight", "2"), ("ArrowLeft", "1")]:
        app.page.keyboard.press(key)
        assert app.data("step") == step
    app.page.keyboard.press("+")
    assert app.part("speed").input_value() == "2"
    app.page.keyboard.press(" ")
    expect(app.stage).to_have_attribute("data-step", "1000")


def test_playback_needs_no_server_and_the_page_no_other_host(visit):
    app, asked, frames = visit(), [], []
    app.page.on("request", lambda request: asked.append(request.url))
    app.page.on(
        "websocket",
        lambda socket: [
            socket.on(way, lambda frame: frames.append(frame))
            for way in ("framesent", "framereceived")
        ],
    )
    app.open("dataset=rings&degree=2&view=landscape&surface=true")
    app.page.locator(".js-plotly-plot").wait_for()
    app.settle()
    traffic = (len(asked), len(frames))
    app.part("play").click()
    expect(app.stage).not_to_have_attribute("data-step", "1000")
    expect(app.stage).to_have_attribute("data-step", "1000")
    assert frames
    assert (len(asked), len(frames)) == traffic
    assert all(url.startswith((app.url, f"blob:{app.url}", "data:")) for url in asked)


def test_hovering_reads_out_h_and_cost(visit):
    app = visit("dataset=moons&degree=3")
    run = Results(Experiment(opening({"dataset": "moons", "degree": 3}))).run
    app.page.mouse.move(*app.spot(-3.4, -2))
    words = app.read("tip").replace("−", "-").removesuffix("%")
    x1, x2, h = (float(line.split()[-1]) for line in words.splitlines())
    assert h == pytest.approx(100 * run.predict_proba([[x1, x2]])[0, 1], abs=2)
    app.page.keyboard.press("Home")
    assert app.read("tip").endswith("≈ 50%")
    app.to_end().page.mouse.move(*app.spot(999, 0.3, "cost-0"))
    assert f"training: {number(run.costs[-1])}" in app.read("tip")


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_every_dataset_fits_the_screen(visit, scheme):
    app = visit(color_scheme=scheme).press("more_datasets")
    for name in BUILT_IN:
        app.pick("dataset", dataset_name(name))
        assert float(app.part("plot").get_attribute("data-box").split(",")[3]) >= 420, name
        for part in ("plot", "play", "cost-0")[: 1 if name in ("blank", "xor_corners") else 3]:
            expect(app.part(part)).to_be_in_viewport(ratio=1)


@pytest.mark.parametrize(
    "query", ["", "dataset=spiral&hidden=4_2&view=weights", "lesson=gradient&lang=zh"]
)
def test_nothing_overflows_a_phone(visit, query):
    app = visit(query, **PHONE)
    assert app.page.get_by_test_id("stMain").evaluate("main => main.scrollWidth") <= 390
    assert app.part("plot").bounding_box()["width"] > 340


@also_in_firefox
def test_weights_by_hand_then_training_then_more(visit):
    app = visit("dataset=blobs&steps=10").press("options").press("by_hand")
    app.page.keyboard.press("Escape")
    for index, value in enumerate(["-3", "1", "1"]):
        app.enter(f"theta{index}", value)
    assert app.read("formula") == "h = σ(−3 + 1 x₁ + 1 x₂)"
    by_hand = app.read("cost")
    app.press("train_from_here").page.keyboard.press("Home")
    app.part("rewind").click()
    assert app.read("cost") == by_hand
    assert app.press("more").data("step") == "20"
    assert "more=0.7~10" in app.nudge("more_rate", 1).page.url


def test_the_network_diagram(visit):
    app = visit().unfold("models").press("preset_cascade")
    box = app.part("network").bounding_box()
    assert app.part("feature-space").is_visible()
    tips, before = set(), app.part("plot").screenshot()
    for down in range(40, int(box["height"]), 6):
        for across in (0.3, 0.53):
            app.page.mouse.move(box["x"] + across * box["width"], box["y"] + down)
            tips.add(app.part("tip").text_content())
            if app.data("spotlight") and before:
                assert app.part("plot").screenshot() != before
                before = None
    assert before is None
    assert {"a₁\nb = −1\nw(x₁) = −2\nw(x₂) = 2", "x₁ → a₁: −2"} <= tips


def test_a_long_run_shows_progress_and_gives_way(visit):
    app = visit("dataset=spiral&samples=5000&hidden=16_16_16_16_16&l2=1&steps=10")
    app.press("options").slider("steps").press("End")
    app.page.get_by_role("progressbar").wait_for()
    app.slider("steps").press("Home")
    app.settle()
    assert app.data("step") == "10"
    expect(app.page.get_by_role("progressbar")).to_have_count(0)


def test_newton_on_a_large_network_is_refused_with_the_reason(visit):
    assert "Hessian" in visit("dataset=spiral&hidden=8_8_8").select(
        "optimizer", "Newton's method"
    ).read("status")
