"""Nothing that a visitor has set up is lost or altered without their asking."""

from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from playground.data.drawing import FIRST_DRAWN_ID, Drawing
from playground.experiment.changes import Experiment, opening
from playground.sharing import project
from tests.browser.conftest import also_in_firefox
from tests.browser.test_drawing import open_project
from tests.browser.test_live import state_of


def drawing_of(count):
    points = [
        (FIRST_DRAWN_ID + i, i * count % 887 / 100 - 4.5, i * 91 % 883 / 100 - 4.5, i % 2)
        for i in range(count)
    ]
    settings = {"dataset": "blank", "drawing": Drawing().edit(points), "steps": 30}
    return project.encode(Experiment(opening(settings)))


@also_in_firefox
def test_a_second_large_drawing_leaves_the_first_at_its_address(visit):
    app = visit()
    first = app.changing(lambda: open_project(app, drawing_of(900))).page.url
    second = app.changing(lambda: open_project(app, drawing_of(1200))).page.url
    assert "draft=" in first != second
    app.page.go_back()
    expect(app.stage).to_have_attribute("data-points", "900")
    assert (app.settle().open(second).data("points"), app.open(first).data("points")) == (
        "1200",
        "900",
    )


def test_full_storage_drops_a_drawings_old_versions_before_another_drawing(visit):
    app = visit()
    first = app.changing(lambda: open_project(app, drawing_of(900))).page.url
    app.page.evaluate(
        """() => [1, 2, 3].forEach(n => localStorage.setItem(`logistic-playground-draft:v${n}`,
            JSON.stringify({query: "x".repeat(900000), family: "other", saved: Date.now() + n})))"""
    )
    app.changing(lambda: open_project(app, drawing_of(1200)))
    kept = app.page.evaluate("Object.keys(localStorage).map(key => key.split(':')[1])")
    assert {"v1", "v2", "v3"} & set(kept) == {"v2", "v3"}
    assert app.open(first).data("points") == "900"


def test_a_draft_from_version_1_opens(visit):
    app = visit()
    app.page.evaluate(
        """localStorage.setItem("logistic-playground-draft:aB3_x9Qz",
            JSON.stringify({query: "v=1&check=2b5a5aeb&dataset=iris", saved: 1}))"""
    )
    assert app.open("draft=aB3_x9Qz").data("points") == "150"


def test_opening_and_closing_landmarks_moves_none(visit):
    app = visit("dataset=xor_corners&terms=x1&landmarks=0~0_1~0.5")
    app.pick("terms", "dist.").pick("terms", "x₁")
    app.page.get_by_role("button", name="Landmarks").click()
    app.settle().page.keyboard.press("Escape")
    app.settle().drag((1, 0.5), (1, 1))
    marks = state_of(app.settle()).settings.landmarks
    assert marks[1] == pytest.approx((1, 1), abs=0.02)
    assert state_of(app.nudge("learning_rate", 1)).settings.landmarks == marks
    assert app.read("accuracy") == "100%"


def test_train_more_carries_on_at_this_runs_rate(visit):
    app = visit("dataset=rings&degree=2&steps=10").press("more").enter("more_rate", 30)
    app.unfold("models").press("preset_spiral").press("more")
    assert state_of(app).settings.more == ((0.02, 600),)
    assert float(app.read("accuracy").rstrip("%")) > 95


@also_in_firefox
def test_space_after_a_click_plays(visit):
    app = visit("dataset=rings").pick("terms", "x₁²")
    app.page.keyboard.press(" ")
    expect(app.part("play")).to_have_attribute("data-playing", "true")
    assert "x1x1" in state_of(app.settle()).settings.terms
    app.widget("terms").locator("button").first.press("Tab")
    app.widget("terms").locator("button").first.press(" ")  # from the keyboard it still switches
    assert "x1" not in state_of(app.settle()).settings.terms


def test_weights_by_hand_begin_at_the_paused_step_and_outlast_a_new_feature(visit):
    app = visit("dataset=blobs")
    app.part("scrub").fill("3")
    paused = app.settle().read("formula")
    app.press("options").press("by_hand").page.keyboard.press("Escape")
    assert app.read("formula") == paused
    app.enter("theta0", -3).enter("theta1", 1).enter("theta2", 2).pick("terms", "x₁²")
    assert app.read("formula") == "h = σ(−3 + 1 x₁ + 2 x₂ + 0 x₁²)"
    expect(app.pick("dataset", "Moons").page.locator(".lp-fault")).to_contain_text("Undo brings")


def test_a_drawing_waits_on_its_dataset_and_a_new_class_stays_there(visit):
    app = visit("dataset=blank")
    app.part("new-class").click()
    app.changing(lambda: app.click_at(1, 1)).pick("dataset", "Rings")
    app.changing(lambda: app.click_at(2, 2))
    assert app.part("classes").locator("button").count() == 2
    assert app.pick("dataset", "Moons").pick("dataset", "Blank canvas").data("points") == "1"
    assert app.pick("dataset", "Rings").data("points") == "201"


def test_a_student_link_accounts_for_each_control_and_share_remembers_them(visit):
    app = visit("dataset=real_tumors").press("share")
    app.widget("restrict").locator("label").click()
    app.widget("shown_controls").get_by_role("combobox").fill("Learning")
    app.page.get_by_role("option", name="Learning rate α").click()
    app.widget("shown_controls").get_by_role("combobox").blur()
    expect(app.page.get_by_role("dialog")).to_contain_text("do not apply to this run")
    link = app.page.locator("code").inner_text()
    app.page.get_by_role("button", name="Close").click()
    expect(app.page.get_by_role("dialog")).to_have_count(0)
    assert app.settle().press("share").page.locator("code").inner_text() == link
    expect(visit(link).widget("side")).to_contain_text("Learning rate α: this control does not")


def test_share_says_that_a_pin_on_an_upload_stays_out_of_the_link(visit):
    app = visit("view=compare").upload("a.csv", b"x,y\n1,a\n2,b\n3,a\n4,b\n").press("use_data")
    app.press("pin").pick("dataset", "Rings").press("share")
    expect(app.page.get_by_role("dialog")).to_contain_text("stay out of the link: 1")


@pytest.mark.parametrize("damage", ["cut", "escaped"])
def test_a_link_that_was_cut_says_so_and_one_that_was_escaped_opens(visit, damage):
    link = visit("dataset=rings&lang=en&controls=degree").nudge("degree", 1).page.url
    assert urlsplit(link).query.startswith("v=1&check=")
    if damage == "cut":
        expect(visit(link.partition("&dataset")[0]).page.locator(".lp-fault")).to_be_visible()
    else:
        assert visit(link.replace("&", "&amp;")).box("degree").input_value() == "2"


def test_spraying_past_the_limit_says_so(visit):
    app = visit()
    app.changing(lambda: open_project(app, drawing_of(4995))).part("more-tools").click()
    app.part("tool-spray").click()
    app.drag((-3, 0), (3, 0))
    expect(app.settle().page.locator(".lp-fault")).to_contain_text("5,000 points")


def test_an_embedded_page_leaves_its_hosts_history_alone(visit, server):
    app = visit()
    app.page.set_content(f'<iframe src="{server.url}/?embed=true" width="1200" height="740">')
    framed = type(app)(app.page, server.url, app.page.frame_locator("iframe")).ready()
    entries = app.page.evaluate("history.length")
    framed.nudge("outlier", 3)
    assert app.page.evaluate("history.length") == entries
    assert "outlier=1.2" in app.page.frames[-1].evaluate("location.search")
