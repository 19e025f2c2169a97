"""Control, plot and number stay in view together, on every screen."""

import re
from itertools import product

import pytest
from playwright.sync_api import expect

from playground.views import VIEWS
from tests.browser.conftest import PHONE, also_in_firefox
from tests.browser.test_drawing import Finger
from tests.browser.test_live import state_of
from tests.course import STEPS

NEEDS = {"duel": "&model=gaussian", "softmax": "&model=softmax"}
VARIANTS = [
    "landscape&surface=true",
    "threshold&judged_by=prices",
    *(f"{name}&optimizer=newton" for name in ("weights", "predict", "uncertainty")),
]
# Whatever scrolls sideways, or lies outside the view's box, with its words.
CUT_OFF = """view => [view, ...view.querySelectorAll(".lp-table, [role=tabpanel], .stPlotlyChart")]
    .filter(each => each.offsetParent && (each.scrollWidth > each.clientWidth + 1
        || (!each.querySelector("code") && each.scrollHeight > each.clientHeight + slack)))
    .map(each => [each.innerText.slice(0, 30), each.scrollHeight - each.clientHeight])"""


def size_of(part):
    return float(part.evaluate("part => getComputedStyle(part).fontSize")[:-2])


def is_unscrolled(app):
    return app.page.get_by_test_id("stMain").evaluate("m => m.scrollHeight <= m.clientHeight + 1")


def apart(one, other):
    a, b = one.bounding_box(), other.bounding_box()
    return any(
        a[at] + a[size] <= b[at] + 1 or b[at] + b[size] <= a[at] + 1
        for at, size in (("x", "width"), ("y", "height"))
    )


@pytest.mark.parametrize(
    ("browser", "size", "present"),
    [
        *product(["chromium"], [(1366, 768), (1280, 720)], ["", "&present=1"]),
        ("firefox", (1280, 720), "&present=1"),
    ],
    indirect=["browser"],
    ids=str,
)
def test_every_view_fits_beside_the_plot(visit, size, present):
    app = visit(viewport={"width": size[0], "height": size[1]})
    for name in [*VIEWS, *VARIANTS]:
        app.open(f"dataset=blobs&view={name}{NEEDS.get(name, '')}{present}")
        if name in ("race", "threshold", "loss", "duel") or "surface" in name:
            app.view.locator(".legendtext").first.wait_for()
        for tab in app.view.get_by_role("tab").all() or [None]:
            if tab:
                tab.click()
            assert app.settle().view.evaluate(CUT_OFF.replace("slack", "2")) == [], name
        stage = [app.part(part) for part in ("plot", "numbers", "transport", "verdict")]
        for part in [*stage, app.view, app.widget("topic")]:
            expect(part).to_be_in_viewport(ratio=0.99)
        assert all(apart(app.view, part) for part in stage), name
        assert is_unscrolled(app), name
        assert app.part("plot").bounding_box()["height"] > 380, name


def test_present_enlarges_the_stage_in_every_lesson_step(visit):
    app = visit("lesson=outlier", viewport={"width": 1280, "height": 720})
    usual = size_of(app.stage)
    app.press("presenter")
    for place, step in STEPS.items():
        if step.answer:
            app.press("skip")
        assert size_of(app.stage) > 1.25 * usual, place
        assert is_unscrolled(app), place
        expect(app.part("legend")).to_be_in_viewport(ratio=0.99)
        if app.view.count():
            assert app.view.evaluate(CUT_OFF.replace("slack", "1e3")) == [], place
        app.press("lesson_next")


def test_present_enlarges_axes_tables_and_charts(visit):
    def sizes(query):
        app = visit(f"dataset=blobs&view=threshold{query}")
        parts = [app.view.locator(each).first for each in ("td", ".xtick text", ".legendtext")]
        margin = float(app.part("plot").get_attribute("data-box").split(",")[1])
        return [*map(size_of, [*parts, app.part("formula"), app.box("threshold")]), margin]

    assert all(
        big > 1.25 * usual for usual, big in zip(sizes(""), sizes("&present=1"), strict=True)
    )


@pytest.mark.parametrize(
    "screen", [PHONE, {"viewport": {"width": 800, "height": 760}}], ids=["phone", "column"]
)
@pytest.mark.parametrize(
    ("query", "name"),
    [
        ("", "outlier"),
        ("dataset=rings", "degree"),
        ("dataset=rings&degree=2", "learning_rate"),
        ("dataset=real_tumors&view=threshold", "threshold"),
        ("lesson=cost&step=3", "theta1"),
        ("lesson=sigmoid&step=3", "probe0"),
    ],
)
def test_the_plot_stays_in_sight_and_the_slider_under_the_finger(visit, screen, query, name):
    app = visit(query, **screen)
    app.slider(name).evaluate(
        "s => s.scrollIntoView({block: location.search.includes('lesson') ? 'start' : 'end'})"
    )
    place, scene = app.settle().slider(name).bounding_box(), app.data("scene")
    for move in (lambda: app.hold(name, 0.3, 0.97), app.let_go):
        move()
        assert app.data("scene") != scene
        assert app.slider(name).bounding_box() == pytest.approx(place, abs=1.5)
        for part in (app.part("plot"), app.part("readouts")):
            expect(part).to_be_in_viewport(ratio=0.99)
            assert apart(part, app.slider(name))


def test_a_finger_drags_a_slider_moves_a_point_by_two_taps_and_inspects_a_unit(visit):
    app = visit("dataset=xor_corners&hidden=2&steps=10", **PHONE)
    finger = Finger(app)
    app.part("more-tools").tap()
    app.part("tool-move").tap()
    finger.click_at(1, 1)
    app.changing(lambda: finger.click_at(1.3, 0.5))
    assert state_of(app).settings.drawing.placed[0][1:3] == pytest.approx((1.3, 0.5), abs=0.03)

    app.part("network").evaluate("network => network.scrollIntoView({block: 'end'})")
    box = app.settle().part("network").bounding_box()
    app.page.touchscreen.tap(box["x"] + box["width"] - 25, box["y"] + box["height"] / 2 + 10)
    expect(app.stage).to_have_attribute("data-spotlight", "z")

    app.slider("learning_rate").evaluate("slider => slider.scrollIntoView({block: 'end'})")
    app.settle()
    finger.swipe(app.along("learning_rate", 0.67), app.along("learning_rate", 0.2), lift=False)
    held = app.settle().data("cost")
    assert state_of(app).settings.learning_rate == 0.03
    finger.lift()
    assert (app.settle().data("cost"), state_of(app).settings.learning_rate < 0.001) == (held, True)


def test_nothing_is_cut_off_at_1024_pixels(visit):
    app = visit("model=gaussian_per_class&l2=1", viewport={"width": 1024, "height": 768})
    for name, choice in [("model", "Logistic regression"), ("optimizer", "Conjugate gradient")]:
        box = app.select(name, choice).widget(name).get_by_role("combobox")
        assert box.evaluate("box => box.scrollWidth <= box.clientWidth")
    assert is_unscrolled(app)


@also_in_firefox
def test_a_switch_of_theme_reaches_the_stage_and_the_charts(visit):
    app = visit("dataset=blobs&view=threshold")
    curve, ink = app.view.locator(".js-line").nth(1), "s => s.style.getPropertyValue('--ink')"
    expect(curve).to_have_css("stroke", "rgb(27, 34, 48)")
    app.page.get_by_test_id("stMainMenu").get_by_role("button").click()
    app.page.get_by_role("menu").get_by_text(re.compile("Dark$")).click()
    expect(curve).to_have_css("stroke", "rgb(238, 241, 246)")
    assert app.stage.evaluate(ink) == "#eef1f6"


def test_dialogs_can_be_read_in_the_dark(visit):
    app = visit("controls=l2", color_scheme="dark").press("share")
    dialog = app.page.get_by_role("dialog")
    expect(dialog.locator("[data-tag]")).to_have_css("color", "rgb(17, 21, 29)")  # on light blue
    red = dialog.locator(".lp-note").first.evaluate(
        "note => getComputedStyle(note).color.split(' ')[1]"
    )
    assert float(red) > 0.9
    app.open().upload("a.csv", b"x,y\n1,a\n2,b\n3,a\n4,b\n")
    expect(app.widget("use_data").locator("button")).to_have_css("color", "rgb(17, 21, 29)")
