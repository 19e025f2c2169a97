"""Each tool by mouse and by touch, undo, and never losing the result."""

import io
import json

import pytest
from PIL import Image
from playwright.sync_api import expect

from playground.data.drawing import FIRST_DRAWN_ID, Drawing
from playground.experiment.changes import Experiment, opening
from playground.sharing import project
from tests.browser.conftest import PHONE, also_in_firefox
from tests.driver import Server


class Finger:
    def __init__(self, app):
        self.app, self.session = app, app.page.context.new_cdp_session(app.page)

    def drag(self, start, end):
        self.swipe(self.app.spot(*start), self.app.spot(*end))

    def swipe(self, start, end, steps=8, lift=True):
        (x0, y0), (x1, y1) = start, end
        for step in range(steps + 1):
            point = {"x": x0 + (x1 - x0) * step / steps, "y": y0 + (y1 - y0) * step / steps}
            kind = "touchMove" if step else "touchStart"
            self.session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [point]})
        if lift:
            self.lift()

    def lift(self):
        self.session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})

    def click_at(self, x, y):
        self.app.page.touchscreen.tap(*self.app.spot(x, y))


class Pen(Finger):
    def drag(self, start, end):
        for kind, place in (("Pressed", start), ("Moved", end), ("Released", end)):
            x, y = self.app.spot(*place)
            event = {"type": f"mouse{kind}", "x": x, "y": y, "button": "left", "pointerType": "pen"}
            self.session.send("Input.dispatchMouseEvent", event | {"clickCount": 1})

    def click_at(self, x, y):
        self.drag((x, y), (x, y))


def drawn(app):
    """The drawing as the server has it: (x₁, x₂, class) for each point."""
    saved = project.decode(app.settle().press("share").download("project"))
    app.page.get_by_role("button", name="Close").click()
    expect(app.page.get_by_role("dialog")).to_have_count(0)
    app.settle()
    return [point[1:] for point in saved.settings.drawing.placed]


def near(*points):
    return [pytest.approx(point, abs=0.08) for point in points]


@pytest.mark.parametrize("pointer", [None, Finger, Pen], ids=["mouse", "touch", "pen"])
def test_each_tool_and_undo(visit, pointer):
    app = visit("dataset=blank", **PHONE if pointer is Finger else {})
    hand = pointer(app) if pointer else app
    assert "no points yet" in app.read("status")
    hand.click_at(2, 2)
    assert "another class" in app.settle().read("status")
    app.part("class-0").click()
    hand.click_at(-2, -2)
    app.part("tool-move").click()
    hand.drag((2, 2), (3, -1))
    assert drawn(app) == near((3, -1, 1), (-2, -2, 0))

    app.part("new-class").click()
    app.part("tool-spray").click()
    hand.drag((-3, 3), (3, 3))
    sprayed = drawn(app)[2:]
    assert len(sprayed) > 8
    assert all(slot == 2 and abs(y - 3) < 1 for _, y, slot in sprayed)

    app.part("class-1").click()
    app.part("tool-relabel").click()
    app.part("brush").fill("45")
    hand.drag((-4, 3), (4, 3))
    assert drawn(app)[2:] == [(x, y, 1) for x, y, _ in sprayed]
    app.part("tool-erase").click()
    hand.drag((-4, 3), (4, 3))
    assert app.settle().data("points") == "2"
    app.changing(app.part("clear").click)
    assert app.data("points") == "0"

    for _ in range(3):
        app.part("undo").click()
    assert drawn(app)[2:] == sprayed
    app.part("undo").click()
    app.part("undo").click()
    app.part("redo").click()
    assert drawn(app) == near((3, -1, 1), (-2, -2, 0))


def test_quick_strokes_lose_and_double_nothing(visit):
    app = visit("dataset=rings&degree=4")
    places = [(x / 4 - 2, y - 2) for x in range(15) for y in (0, 4)]
    for spot in [app.spot(*place) for place in places]:
        app.page.mouse.click(*spot)
    assert drawn(app) == near(*((x, y, 1) for x, y in places))
    for _ in range(10):
        app.page.keyboard.press("Control+z")
    assert app.settle().data("points") == "220"


@also_in_firefox
def test_a_drag_refits_live_while_the_axes_hold_still(visit):
    app = visit("outlier=3")
    axes, before = app.part("plot").get_attribute("data-ranges"), app.read("legend")
    app.page.mouse.move(*app.spot(14, 1))
    app.page.mouse.down()
    app.changing(lambda: app.page.mouse.move(*app.spot(21, 1), steps=5))
    assert app.read("legend") != before
    assert app.part("plot").get_attribute("data-ranges") == axes
    app.changing(app.page.mouse.up)
    assert float(app.part("plot").get_attribute("data-ranges").split(",")[1]) > 21
    assert "Logistic regression: 2 wrong" in app.read("legend")
    app.changing(app.part("undo").click)
    assert app.read("legend") == before


def test_landmarks_are_dragged(visit):
    app = visit("dataset=xor_corners&terms=distance")
    assert app.read("accuracy") == "100%"
    app.drag((1, 1), (1, 0.5))
    assert app.settle().read("accuracy") != "100%"
    assert app.data("points") == "4"


@also_in_firefox
def test_another_dataset_or_sample_can_be_undone_also_with_back(visit):
    app = visit("dataset=rings")
    app.changing(lambda: app.click_at(2, 2))
    for leave, come_back in [
        (lambda: app.pick("dataset", "Spiral"), app.part("undo").click),
        (lambda: app.press("resample"), app.part("undo").click),
        (lambda: app.pick("dataset", "Moons"), app.page.go_back),
    ]:
        leave()
        assert app.data("points") != "201"
        assert app.changing(come_back).data("points") == "201"


def test_the_table_edits_from_the_keyboard(visit):
    app = visit("dataset=xor_corners&view=points")
    app.page.get_by_test_id("data-grid-canvas").focus()
    for keys in (["ArrowDown", "Enter"], ["Enter"]):
        for key in keys:
            app.page.keyboard.press(key)
            app.settle()
        expect(app.page.locator(".gdg-input")).to_be_focused()
        app.page.keyboard.type("2.5e-1")
        app.settle()
        app.changing(lambda: app.page.keyboard.press("Enter"))
    assert [point[0] for point in drawn(app)] == [0.25, 0.25]


def open_project(app, content):
    app.press("share").give("project_file", {"a.json": content})


def large_project():
    points = [
        (FIRST_DRAWN_ID + i, (i * 37 % 900) / 100 - 4.5, (i * 91 % 887) / 100 - 4.5, i % 2)
        for i in range(4990)
    ]
    return project.encode(
        Experiment(opening({"dataset": "blank", "drawing": Drawing().edit(points), "steps": 30}))
    )


@pytest.mark.parametrize("size", ["small", "large"])
def test_a_reload_and_a_restart_lose_nothing(visit, size):
    with Server() as server:
        app = visit("dataset=moons", on=server)
        if size == "large":
            app.changing(lambda: open_project(app, large_project()))
        app.unfold("penalties").nudge("l2", 1).changing(lambda: app.click_at(3, 3))
        points, formula = int(app.data("points")), app.read("formula")
        assert len(app.page.url) <= 2000
        app.page.reload()
        assert (app.ready().data("points"), app.read("formula")) == (str(points), formula)

        server.stop()
        app.click_at(-3, 3)  # drawn while there is no server
        server.start()
        expect(app.stage).to_have_attribute("data-points", str(points + 1))
        app.settle().nudge("l2", 1).page.reload()
        assert app.ready().data("points") == str(points + 1)
        assert app.box("l2").input_value() == "0.00015"
        assert "Traceback" not in server.log()
        app.page.close()
        app.faults.clear()  # the browser logged the lost connection


@also_in_firefox
def test_a_link_gives_another_browser_the_same_theta(visit):
    app = visit("dataset=blobs&l2=1").nudge("l2", 2)
    app.part("more-tools").click()
    app.part("tool-spray").click()
    app.drag((-3, 2), (0, 3))
    link = app.settle().press("share").page.locator("code").inner_text()
    assert link == app.page.url
    other = visit(link, locale="zh-CN")
    assert (other.read("formula"), other.data("points")) == (
        app.read("formula"),
        app.data("points"),
    )
    assert "cut off" in visit(link[:-9]).page.get_by_role("alert").first.inner_text()


def test_too_much_for_a_link_offers_the_project_file(visit):
    app = visit()
    app.changing(lambda: open_project(app, large_project()))
    assert "project file instead" in app.press("share").page.get_by_role("dialog").inner_text()
    assert json.loads(app.download("project")) == json.loads(large_project())
    assert (
        "only in the browser where it was made"
        in visit(app.page.url).page.locator(".lp-fault").inner_text()
    )


def test_a_damaged_project_leaves_the_work_alone(visit):
    app = visit("dataset=rings")
    open_project(app.changing(lambda: app.click_at(2, 2)), large_project()[:-99])
    expect(app.page.locator(".lp-fault")).to_contain_text("cut off")
    assert app.data("points") == "201"


@pytest.mark.parametrize("query", ["", "dataset=iris&degree=2"])
def test_the_picture(visit, query):
    app = visit(query)
    with app.page.expect_download() as started:
        app.part("picture").click()
    picture = Image.open(io.BytesIO(started.value.path().read_bytes()))
    assert picture.format == "PNG"
    assert len(picture.getcolors(2**24)) > 200
