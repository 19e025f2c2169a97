"""The status, and the remedy beside it."""

from playwright.sync_api import expect

from tests.browser.conftest import PHONE


def test_a_remedy_follows_the_picture_mends_the_run_and_can_be_undone(visit):
    app = visit()
    assert (app.part("status").get_attribute("data-tone"), app.part("remedy").is_visible()) == (
        "good",
        False,
    )
    app.stage.evaluate(
        """stage => new MutationObserver(() => (window.atFirst ??= stage.querySelector(
            '[data-testid="remedy"]').hidden)).observe(stage, {attributeFilter: ["data-scene"]})"""
    )
    app.pick("dataset", "Rings")
    assert app.page.evaluate("atFirst") is True
    assert (app.read("cause"), app.read("remedy")) == ("A line cannot do this.", "Add x₁² and x₂²")
    expect(app.part("remedy")).to_be_in_viewport(ratio=1)
    app.changing(app.part("remedy").dblclick)
    assert app.part("status").get_attribute("data-tone") == "good"
    assert "terms=x1_x2_x1x1_x2x2" in app.page.url
    expect(app.widget("terms").locator('[aria-pressed="true"]')).to_have_count(4)
    app.changing(app.part("undo").click)
    assert app.read("remedy") == "Add x₁² and x₂²"


def test_the_advice_does_not_interrupt_playback(visit):
    app = visit("dataset=blobs&learning_rate=0.00001", reduced_motion="no-preference")
    app.part("scrub").fill("7")
    assert (app.read("remedy"), app.settle().data("step")) == ("Use α = 0.5", "7")


def test_a_teachers_link_withholds_it(visit):
    app = visit("dataset=rings&controls=l2")
    assert app.part("status").get_attribute("data-tone") == "attention"
    assert not app.part("remedy").is_visible()


def test_it_fits_a_phone_in_chinese(visit):
    app = visit("dataset=rings&lang=zh", **PHONE)
    box = app.part("remedy").bounding_box()
    assert (box["x"] + box["width"] <= 390, app.read("remedy")) == (True, "加入 x₁² 和 x₂²")


def test_step_forward_skips_no_step_while_one_step_is_open(visit):
    app = visit("dataset=blobs&view=step")
    for step in range(1, 46):
        app.part("forward").click()
        expect(app.stage).to_have_attribute("data-step", str(step))
        if step % 5 == 0:
            expect(app.view).to_contain_text(f"at step {step}")
    app.page.keyboard.press("End")
    app.settle().part("back").click()
    expect(app.view).to_contain_text("at step 999")
