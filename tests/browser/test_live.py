"""Sliders and the boundary move the picture while they are held."""

import numpy as np
import pytest
from playwright.sync_api import expect

from playground.experiment.results import Results
from playground.session import address
from playground.text.numbers import typed_number
from tests.browser.conftest import also_in_firefox

# Each slider with a page that has it, and its setting.
SLIDERS = {
    "learning_rate": "dataset=blobs&steps=100",
    "l2": "dataset=real_tumors&l2=1",
    "degree": "dataset=moons&steps=100",
    "outlier": "",
    "threshold": "dataset=real_tumors&view=threshold",
    "probe0": "dataset=blobs&probe=0_0",
    "theta1": "dataset=blobs&by_hand=true&start=0_1_1",
}


def state_of(app):
    return address.arrive(address.parse(app.page.url.partition("?")[2]))


def reading(app):
    return app.data("cost"), app.read("numbers"), app.part("probe").text_content()


@pytest.mark.parametrize("name", SLIDERS)
@also_in_firefox
def test_a_held_slider_shows_what_letting_go_gives_and_is_one_undo(visit, name):
    app = visit(SLIDERS[name])
    first, url, entries = reading(app), app.page.url, app.page.evaluate("history.length")
    assert int(app.slider(name).get_attribute("max")) >= (9 if name == "degree" else 30)
    seen = {first, reading(app.hold(name, 0.3))}
    for share in (0.9, 0.42, 0.8):
        app.page.mouse.move(*app.along(name, share), steps=5)
        seen.add(held := reading(app.settle()))
    assert (len(seen), app.page.url) == (5, url)
    assert reading(app.let_go()) == held
    assert float(held[0]) == pytest.approx(Results(state_of(app).experiment).run.costs[-1])
    assert app.page.evaluate("history.length") == entries + 1
    app.changing(app.part("undo").click)
    assert (reading(app), app.part("undo").is_disabled()) == (first, True)


@also_in_firefox
def test_the_open_views_numbers_follow_a_held_slider(visit):
    app = visit(SLIDERS["threshold"])
    table = app.view.get_by_role("table")
    first, held = table.inner_text(), app.hold("threshold", 0.5, 0.1) and table.inner_text()
    app.let_go().page.wait_for_timeout(400)
    assert first != held == table.inner_text()
    app.page.keyboard.press("Control+z")
    expect(table).to_have_text(first, use_inner_text=True)


def test_a_slider_keeps_the_paused_step(visit):
    app = visit("dataset=blobs")
    app.part("scrub").fill("15")
    step, cost = app.settle().data("step"), app.data("cost")
    assert app.hold("learning_rate", 0.5, 0.75).data("step") == step
    assert (app.let_go().data("step"), app.data("cost") != cost) == (step, True)


@also_in_firefox
def test_typing_a_value(visit):
    app = visit("dataset=blobs&view=threshold")
    assert state_of(app.enter("learning_rate", "1e-3")).settings.learning_rate == 0.001
    assert state_of(app.enter("threshold", "30")).settings.threshold == 0.3
    for words, fault in [("<b>c", "“<b>c” is not one"), ("-1", "α must be a number from")]:
        expect(app.enter("learning_rate", words).page.locator(".lp-fault")).to_contain_text(fault)
        assert app.box("learning_rate").input_value() == "0.001"
    assert not app.press("dismiss").page.locator(".lp-fault").count()


def test_undo_straight_after_a_key_takes_back_that_key(visit):
    app = visit("dataset=blobs").enter("learning_rate", 2)
    app.slider("learning_rate").press("ArrowRight")
    app.page.keyboard.press("Control+z")
    assert app.settle().box("learning_rate").input_value() == "2"
    assert state_of(app).settings.learning_rate == 2


def test_the_outliers_slider_follows_the_point(visit):
    app = visit()
    app.drag((6.86, 1), (5.5, 1))
    assert typed_number(app.settle().box("outlier").input_value()) == pytest.approx(0.5, abs=0.02)
    assert not state_of(app.enter("outlier", 0.9)).settings.drawing


@also_in_firefox
def test_the_boundary_is_turned_and_shifted_by_hand(visit):
    app = visit("dataset=blobs&optimizer=newton")
    run = Results(state_of(app).experiment).run
    on_line = -2.6, (2.6 * run.theta[1] - run.theta[0]) / run.theta[2]
    app.page.mouse.move(*app.spot(*on_line))
    assert "turn" in app.read("tip")
    app.page.mouse.down()
    app.changing(lambda: app.page.mouse.move(*app.spot(-3, 0.5), steps=4))
    assert float(app.read("cost")) > float(app.read("lowest"))
    assert float(app.read("lowest")) == pytest.approx(run.costs[-1], rel=1e-3)
    turned = np.array(state_of(app.let_go()).settings.start)
    assert turned @ [1, -3, 0.5] == pytest.approx(0, abs=0.1)
    assert np.hypot(*turned[1:]) == pytest.approx(np.hypot(*run.theta[1:]), rel=0.01)
    middle = np.array([0, -turned[0] / turned[2]])
    app.drag(middle, middle + np.array([0, 1]))
    shifted = np.array(state_of(app.settle()).settings.start)
    assert shifted == pytest.approx(turned - [turned[2], 0, 0], abs=0.1)
    for _ in range(2):
        app.changing(app.part("undo").click)
    assert (state_of(app).settings.by_hand, app.data("points")) == (False, "200")


def test_a_lesson_without_weights_by_hand_has_no_grip(visit):
    app = visit("lesson=sigmoid").press("skip")
    app.page.mouse.move(*app.spot(2.403, 0.25))
    assert "Drag" not in app.read("tip")


def test_a_probe_or_a_star_dragged_past_the_edge_stays_on_the_plot(visit):
    app = visit("dataset=xor_corners&terms=distance&probe=0.5_0.2")
    for place, past, axis in [((1, 1), (1.7, 1), 1), ((0.5, 0.2), (0.5, -0.6), 2)]:
        app.drag(place, past)
        edge = float(app.settle().part("plot").get_attribute("data-ranges").split(",")[axis])
        assert abs(edge) > abs(past[axis - 1])


@also_in_firefox
def test_the_keyboard_moves_a_point_and_inspects_a_unit(visit):
    app = visit("dataset=xor_corners&hidden=2&steps=10")
    app.part("plot").focus()
    for key in ["n", " ", "ArrowLeft", "ArrowLeft", "ArrowUp", " ", "ArrowDown"]:
        app.page.keyboard.press(key)
    ((id_, x1, x2, _),) = state_of(app.settle()).settings.drawing.placed
    assert (id_, -0.2 < x1 < 0 < x2 < 0.1) == (0, True)
    app.changing(lambda: app.page.keyboard.press("Enter"))
    assert app.data("points") == "5"
    app.part("network").focus()
    for _ in range(3):
        app.page.keyboard.press("n")
    assert (app.data("spotlight"), app.read("tip")[:6]) == ("a₁", "a₁\nb =")


def test_tab_passes_through_a_sliders_box_and_takes_what_was_typed(visit):
    app = visit("dataset=blobs")
    app.slider("learning_rate").press("Tab")
    app.page.keyboard.type("0.25")
    app.page.keyboard.press("Tab")
    expect(app.box("learning_rate")).not_to_be_focused()
    assert state_of(app.settle()).settings.learning_rate == 0.25


def test_a_second_click_on_train_more_trains_more(visit):
    app = visit("dataset=blobs&steps=10")
    box = app.widget("more").locator("button").first.bounding_box()
    for _ in range(2):
        app.changing(lambda: app.page.mouse.click(box["x"] + 30, box["y"] + box["height"] / 2))
    assert state_of(app).settings.more == ((0.5, 10), (0.5, 10))
