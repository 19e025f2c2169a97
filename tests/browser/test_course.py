"""The course as a student meets it: by keyboard, by touch, and with what the browser keeps."""

import re

import numpy as np
import pytest
from playwright.sync_api import expect

from playground.elements.inputs import Button, Dropdown, NumberBox, Pills, Segments, Slider
from playground.experiment.results import Results
from playground.lessons.answers import Amount, Choices, Line
from playground.text import language, text
from tests.browser.conftest import PHONE, also_in_firefox
from tests.course import LESSONS, inputs_of, used, values_of
from tests.driver import Server

LATIN_IN_CHINESE = {"BFGS", "Softmax", "Sigmoid", "Adam", "tanh", "ReLU", "softmax", "dist"}
LATIN_IN_CHINESE |= {"Python", "NumPy"}
BY_DRAGGING = {("cost", 2), ("xor", 3)}  # which the other tests here and in test_drawing.py do


class Keys:
    """A student with no pointer."""

    def __init__(self, app):
        self.app, self.keys = app, app.page.keyboard

    def reach(self, target):
        target = target.element_handle()
        for _ in range(90):
            if target.evaluate("node => node.matches(':focus-within')"):
                return
            self.keys.press("Tab")
        raise AssertionError(f"Tab does not reach {target.evaluate('node => node.outerHTML')}")

    def press(self, target, key="Enter"):
        self.reach(target)
        self.keys.press(key)

    def choose(self, options, place):
        """In a group that takes one Tab, and then the arrows."""
        self.reach(
            options.first.locator(
                "xpath=ancestor::*[@role='radiogroup' or @role='toolbar' or @role='group'][1]"
            )
        )
        for _ in range(options.count()):
            if options.nth(place).evaluate("node => node.matches(':focus-within')"):
                return self.keys.press("Space")
            self.keys.press("ArrowRight")
        raise AssertionError("The arrows do not reach it")

    def select(self, box, label):
        self.press(box, "ArrowDown")
        option = self.app.page.get_by_role("option", name=label, exact=True)
        option.wait_for()
        self.keys.press("Home")
        for _ in range(20):
            if option.get_attribute("data-focused"):
                break
            self.keys.press("ArrowDown")
        self.keys.press("Enter")

    def type(self, box, words):
        self.press(box, "Control+a")
        self.keys.type(f"{words}\n")

    def point(self, x, y):
        canvas = self.app.part("plot")
        self.reach(canvas)
        mark, (across, down) = self.app.part("cursor").bounding_box(), self.app.spot(x, y)
        right = round((across - mark["x"] - mark["width"] / 2) / 10)
        lower = round((down - mark["y"] - mark["height"] / 2) / 10)
        for key, count in (("Right", right), ("Left", -right), ("Down", lower), ("Up", -lower)):
            for _ in range(count):
                self.keys.press(f"Arrow{key}")
        self.keys.press("Enter")


class Thumb:
    """A student on a phone, whose keyboard comes up only in a box."""

    def __init__(self, app):
        self.app = app

    def press(self, target, _=None):
        target.evaluate("node => node.scrollIntoView({block: 'center'})")
        self.app.settle()
        target.tap()

    def choose(self, options, place):
        self.press(options.nth(place))

    def select(self, box, label):
        self.press(box)
        self.app.page.get_by_role("option", name=label, exact=True).tap()

    def type(self, box, words):
        self.press(box)
        self.app.page.keyboard.press("Control+a")
        self.app.page.keyboard.type(f"{words}\n")

    def point(self, x, y):
        self.app.part("plot").evaluate("node => node.scrollIntoView({block: 'center'})")
        self.app.page.touchscreen.tap(*self.app.settle().spot(x, y))


def button(app, key):
    return app.page.locator(f".st-key-{key} button:visible").first


def answer_rightly(student, step):
    app, answer, start = student.app, step.answer, Results(step.experiment)
    if isinstance(answer, Choices):
        student.choose(
            app.widget("answer").get_by_role("radiogroup").locator("label"),
            answer.options.index(answer.right),
        )
    elif isinstance(answer, Amount):
        student.type(app.widget("answer").locator("input"), f"{answer.true_values(start)[0]:.4g}")
        return
    else:
        places = (
            [(3, 0), (0, 3)]
            if isinstance(answer, Line)
            else [(*answer.true_values(start), 0.5)[:2]]
        )
        for place in places:
            app.changing(lambda place=place: student.point(*place))
    student.press(button(app, "commit"))


def distance(settings, goal):
    def apart(a, b):
        if isinstance(a, tuple) and isinstance(b, tuple):
            return 2 * abs(len(a) - len(b)) + sum(map(apart, a, b))
        return np.tanh(abs(a - b)) / 2 + (a != b) / 2 if isinstance(a, int | float) else a != b

    return sum(apart(getattr(settings, name), getattr(goal, name)) for name in vars(goal))


def next_move(step, results):
    """The input and value that lead nearest to the step's solution, if any leads nearer."""
    goal = step.solution.settings
    options = [
        (distance(used(shown, value, results).settings, goal), place, shown, value)
        for place, shown in enumerate(inputs_of(step, results))
        for value in [*values_of(shown), *goal.start * shown.name.startswith("theta")]  # typed
        if not shown.name.startswith("landmark")
    ]
    best = min(options, key=lambda option: option[:2], default=(np.inf,))
    return best[2:] if best[0] < distance(results.settings, goal) else None


def operate(student, shown, value):
    app = student.app
    if isinstance(shown, Slider):
        student.type(app.box(shown.name), shown.write(value) if shown.write else value)
    elif isinstance(shown, NumberBox):
        student.type(app.widget(shown.name).locator("input"), value)
    elif isinstance(shown, Dropdown):
        student.select(app.widget(shown.name).get_by_role("combobox"), shown.options[value])
    elif isinstance(shown, Pills | Segments):
        (option,) = value ^ shown.value if isinstance(value, frozenset) else (value,)
        student.choose(app.widget(shown.name).locator("button"), [*shown.options].index(option))
    elif isinstance(shown, Button):
        student.press(button(app, shown.name))
    else:
        student.press(app.widget(shown.name).locator("label").first, "Space")
    app.settle()


def finish(student, lesson, number):
    app, step = student.app, lesson.steps[number - 1]
    expect(app.widget("lesson_title")).to_have_text(str(lesson.title))
    assert f"lesson={lesson.slug}&step={number}" in app.page.url
    if step.answer:
        expect(app.widget("explanation")).to_have_count(0)
        answer_rightly(student, step)
        expect(app.widget("explanation")).to_contain_text(text("lesson.right"))
    results = Results(step.experiment)
    while step.goal and not step.is_met(results) and (move := next_move(step, results)):
        operate(student, *move)
        results = used(*move, results)
    if step.goal and not step.is_met(results):
        assert (lesson.slug, number) in BY_DRAGGING
        student.press(button(app, "show_me"))
    if step.goal:
        expect(app.widget("goal")).to_contain_text(text("lesson.met"))
    for line in range(1, len(step.derivation)):
        expect(app.settle().widget("next_line")).to_contain_text(
            text("lesson.next_line", line=line, count=len(step.derivation))
        )
        student.press(button(app, "next_line"))
    app.settle()


@pytest.mark.parametrize("lecture", [1, 2, 3])
@pytest.mark.parametrize(("kind", "code"), [(Keys, "en"), (Thumb, "zh")])
def test_every_lesson_can_be_finished(visit, kind, code, lecture):
    language.set(code)
    lessons = [lesson for lesson in LESSONS if lesson.lecture == lecture]
    app = visit(f"lesson={lessons[0].slug}&step=1&lang={code}", **PHONE if kind is Thumb else {})
    student, read = kind(app), app.page.locator(":is(.st-key-side, .st-key-view) p")
    for lesson in lessons:
        for number in range(1, len(lesson.steps) + 1):
            finish(student, lesson, number)
            assert app.page.locator(".katex-error, .lp-fault").count() == 0
            shown = " ".join(read.all_inner_texts())
            assert not re.search(r"\{[=\w]+[}:]|\bnan\b|\*\*|#term", shown)
            if code == "zh":
                shown = shown.replace("theta @ x", "") + app.stage.inner_text()
                assert set(re.findall(r"[A-Za-z]{4,}", shown)) <= LATIN_IN_CHINESE
            assert app.page.evaluate("document.querySelector('.stMain').scrollWidth <= innerWidth")
            student.press(button(app, "lesson_next"))
            app.settle()
    if lecture == 3:
        expect(app.page.get_by_role("dialog")).to_contain_text(
            text("lesson.some_done", done=3, count=21)
        )
    else:
        app.press("open_lessons")
        expect(app.widget("contents").get_by_text("check_circle")).to_have_count(len(lessons))


@also_in_firefox
def test_a_wrong_guess_gets_its_own_reply_and_a_term_its_meaning(visit):
    app = visit("lesson=outlier")
    app.page.get_by_role("link", name="linear regression").click()
    expect(app.page.get_by_test_id("meaning")).to_contain_text("Fitting a straight line")
    assert "#" not in app.page.url
    expect(app.press("commit").page.get_by_role("alert").first).to_contain_text(
        "Give an answer first"
    )
    app.widget("answer").get_by_text("Exactly 1").click()
    expect(app.press("commit").widget("explanation")).to_contain_text(
        "nothing tells the line to stop"
    )
    app.changing(lambda: app.click_at(4.6, 0.3))
    expect(app.widget("conclusion")).to_contain_text("At 4.6 cm")
    app.changing(lambda: app.click_at(2, 0.3))
    expect(app.widget("goal")).to_contain_text("Goal reached earlier")
    expect(app.widget("conclusion")).to_have_count(0)
    assert app.data("points") == "21"


@also_in_firefox
def test_a_line_is_drawn_by_dragging(visit):
    app = visit("lesson=boundary")
    app.changing(lambda: app.drag((3, 0.1), (0, 3)))
    expect(app.press("commit").widget("explanation")).to_contain_text("Right.")


def test_only_what_the_task_names_can_be_dragged(visit):
    app = visit("lesson=outlier&step=2").press("skip")
    app.drag((1.0, 0), (6, 0))
    assert app.settle().part("undo").is_disabled()
    app.changing(lambda: app.drag((10.6, 1), (16, 1)))
    expect(app.widget("conclusion")).to_contain_text("against 2 before")
    app.open("lesson=cost&step=2").press("skip")
    app.changing(lambda: app.drag((1.0, 0), (4.8, 0)))
    expect(app.widget("conclusion")).to_contain_text("The ringed point")
    expect(app.part("tool-add")).to_be_hidden()


def test_progress_outlasts_a_reload_and_a_restart_until_it_is_forgotten(visit):
    with Server() as server:
        app = visit("lesson=xor&step=2", on=server).press("skip").press("show_me")
        server.stop()
        server.start()
        app.page.reload()
        expect(app.ready().widget("goal")).to_contain_text("Goal reached")
        expect(app.press("previous").widget("answer")).to_be_visible()
        app.page.go_back()
        expect(app.widget("conclusion")).to_be_visible()
        expect(app.open("").press("open_lessons").widget("lesson_xor")).to_contain_text("1 of 4")
        app.press("forget")
        expect(app.open("lesson=xor&step=2").widget("answer")).to_be_visible()
        app.faults.clear()  # of the connection that was cut
        app.page.close()


def test_a_derivation_follows_a_held_slider_and_changes_its_letters(visit):
    app = visit("lesson=sigmoid&step=3")
    working = app.view.locator(".lp-working")
    expect(working).to_have_text("−5 + 2 × 3 = 1")
    app.hold("probe0", 0.6, 0)
    expect(working).to_have_text("−5 + 2 × 0 = −5")
    assert "z = b + w_1 x" in app.let_go().press("notation").view.text_content()
    assert "notation=lee" in app.page.url


def test_a_lesson_does_not_cost_the_drawing(visit):
    app = visit("dataset=rings")
    app.changing(lambda: app.click_at(2, 2)).press("open_lessons").press("lesson_xor")
    assert app.press("lesson_next").press("previous").press("free_play").data("points") == "201"
