"""A seeded random walk over whatever controls are on screen.

For a long one: WALK_ACTIONS=3000 WALK_SEED=1 make test ARGS="-k random_walk"
"""

import os
import random
import re
from urllib.parse import urlsplit

from playwright.sync_api import TimeoutError as NotClickable

from playground.experiment.results import Results
from playground.session import address
from playground.sharing import links
from playground.text.numbers import number

ACTIONS, SEED = int(os.environ.get("WALK_ACTIONS", 60)), int(os.environ.get("WALK_SEED", 0))
STARTS = ["", "dataset=rings&terms=distance", "dataset=blobs3", "dataset=xor&hidden=2"]
CONTROLS = (
    ":is(.stButton button, .stPopover button, .stButtonGroup button, .stSelectbox input,"
    " .stNumberInput input, [role=tab], [role=slider], [enterkeyhint]):not(:disabled):visible,"
    " .stCheckbox label:visible"
)
PANELS = (
    ':is(.stPopover, [class*="st-key-topic-"], .st-key-share, .st-key-upload, .st-key-open_lessons)'
    " button:visible"
)
CLIPPED = """all => all.filter(each => each.offsetWidth && each.scrollWidth > each.clientWidth + 1
    && getComputedStyle(each).overflowX === "hidden").map(each => each.innerText)"""


def act(app, dice):
    """Do one thing, and say what it was."""
    page = app.page
    if page.get_by_test_id("stDialog").count():
        lessons = page.locator(".st-key-contents button:visible")
        target = (
            lessons.nth(dice.randrange(lessons.count()))
            if lessons.count()
            else page.get_by_role("button", name="Close")
        )
        target.click(timeout=3000)
        return "dialog"
    popover = page.get_by_test_id("stPopoverBody")
    if popover.count() and dice.random() < 0.3:
        page.keyboard.press("Escape")
        return "escape"
    if not popover.count() and dice.random() < 0.3:
        return act_on_the_stage(app, dice)
    if not popover.count() and "draft=" not in page.url and dice.random() < 0.3:
        return dice.choice([open_and_close_a_panel, nudge_a_slider])(app, dice)
    controls = (popover.last if popover.count() else page).locator(CONTROLS)
    control = controls.nth(dice.randrange(controls.count()))
    kind, name = control.evaluate("e => [e.role ?? e.type, e.ariaLabel ?? e.innerText]")
    if kind == "slider" and dice.random() < 0.5:
        control.scroll_into_view_if_needed()
        drag_within(app, control, dice, 1)
    elif kind == "slider":
        control.press(dice.choice(["ArrowRight", "ArrowLeft", "PageUp", "PageDown", "Home", "End"]))
    elif kind == "combobox":
        control.evaluate("control => control.scrollIntoView({block: 'center'})")
        app.settle()
        control.click(timeout=3000)
        options = page.get_by_role("listbox").get_by_role("option")
        options.first.wait_for(timeout=3000)
        options.nth(dice.randrange(options.count())).click(timeout=3000)
    elif kind in ("number", "spinbutton", "text"):
        control.fill(dice.choice(["0", "1", "3", "-2.5", "", "1e9"]))
        control.press("Enter")
    else:
        control.click(timeout=3000)
    return f"{kind} {name}"


def act_on_the_stage(app, dice):
    if dice.random() < 0.5:
        buttons = app.stage.locator("button:enabled:visible:not([data-testid=picture])")
        buttons.nth(dice.randrange(buttons.count())).click(timeout=3000)
        return "stage button"
    canvases = app.stage.locator(".panel canvas")
    canvas = canvases.nth(0 if dice.random() < 0.7 else dice.randrange(canvases.count()))
    canvas.scroll_into_view_if_needed()
    drag_within(app, canvas, dice, 0.6)
    return "stroke"


def drag_within(app, part, dice, chance_of_moving):
    box = part.bounding_box()
    start, end = (
        [box["x"] + dice.random() * box["width"], box["y"] + dice.random() * box["height"]]
        for _ in range(2)
    )
    app.page.mouse.move(*start)
    app.page.mouse.down()
    if dice.random() < chance_of_moving:
        app.page.mouse.move(*end, steps=3)
    app.page.mouse.up()


def settings_of(app):
    return address.arrive(address.parse(urlsplit(app.page.url).query)).experiment.changed(view="")


def open_and_close_a_panel(app, dice):
    """That changes nothing, and nor does the next rerun, in which stale widgets would report."""
    page, before = app.page, settings_of(app)
    panels = page.locator(PANELS)
    panel = panels.nth(dice.randrange(panels.count()))
    name = panel.inner_text()
    panel.click(timeout=3000)
    app.settle().page.keyboard.press("Escape")
    if app.settle().widget("close_view").count():
        app.press("close_view")
    for _ in range(2):
        app.press("presenter")
    assert settings_of(app) == before, name
    return f"panel {name}"


def nudge_a_slider(app, dice):
    """It changes its own setting, and otherwise only what follows from that."""
    names = [name for name in ("learning_rate", "l2", "degree") if app.slider(name).is_visible()]
    if names:
        name, before = dice.choice(names), settings_of(app)
        app.slider(name).press(dice.choice(["ArrowRight", "ArrowLeft"]))
        after = settings_of(app.settle())
        assert after == before.changed(**{name: getattr(after.settings, name)}), name
    return "nudge"


def check(app):
    page = app.page
    words = page.locator("body").inner_text() + app.stage.inner_text()
    assert not re.search(r"\b(nan|inf|infinity|undefined|null|traceback)\b", words, re.IGNORECASE)
    assert not page.get_by_test_id("stException").count()
    assert app.faults == []
    assert page.get_by_test_id("stMain").evaluate("main => main.scrollWidth <= main.clientWidth")
    assert page.locator(".stButton p, .stButtonGroup p, label p").evaluate_all(CLIPPED) == []
    query = address.parse(urlsplit(page.url).query)
    if "v" in query:  # the numbers on screen are those of the experiment in the address
        results = Results(links.decode(query))
        step, cost = app.stage.evaluate(
            "s => [s.dataset.step, s.querySelector('[data-testid=cost]')?.textContent]"
        )
        assert app.data("points") == str(len(results.sample.data))
        assert cost == (
            results.run and number(results.run.costs[min(int(step), results.run.steps)])
        )


def test_random_walk(visit):
    app, dice, done, missed = visit(), random.Random(SEED), [], 0
    for count in range(ACTIONS):
        if count % 50 == 49:  # or it would spend most of its time in one slow corner
            app.open(dice.choice(STARTS))
        try:
            try:
                done.append(act(app, dice))
            except NotClickable:
                missed += 1
            check(app.settle())
        except AssertionError as fault:
            fault.add_note(f"After {count} actions, the last {done[-4:]}, at {app.page.url}")
            raise
    assert missed <= ACTIONS / 20
