"""Changes that come faster than their reruns, which then overlap on the server."""

import tomllib
from urllib.parse import urlsplit

from playwright.sync_api import expect

from playground.experiment.results import Results
from playground.session.address import parse
from playground.sharing import links
from playground.text.numbers import number
from tests.driver import ROOT

SLOW = "dataset=spiral&samples=2000&hidden=8_8&steps=300"


def in_the_address(app):
    """Its settings, once the picture is known to be theirs."""
    results = Results(links.decode(parse(urlsplit(app.page.url).query)))
    assert app.to_end().read("cost") == number(results.run.costs[-1])
    return results.settings


def test_the_app_runs_as_its_host_forces_it_to():
    config = tomllib.loads((ROOT / ".streamlit" / "config.toml").read_text("utf-8"))
    assert config["runner"]["fastReruns"]


def test_quick_changes_of_every_kind_all_count(visit):
    app = visit(SLOW).unfold("penalties")
    resample = app.page.locator(".st-key-resample button").first
    for _ in range(3):
        resample.click()
        app.page.wait_for_timeout(80)
    for label in ("x₁²", "x₂²", "x₁x₂"):
        app.widget("terms").get_by_text(label, exact=True).click()
    app.slider("l2").press("ArrowRight")
    app.click_at(5, 5)
    resample.page.locator(".st-key-more_datasets button").first.click()
    expect(app.stage).to_have_attribute("data-points", "2001")
    app.page.wait_for_url("**l2=0.0001**")
    settings = in_the_address(app.settle())
    assert (settings.seed, settings.l2, len(settings.terms)) == (3, 0.0001, 5)
    assert len(settings.drawing.placed) == 1


def test_a_control_that_is_used_before_the_page_has_caught_up_undoes_nothing(visit):
    app = visit(SLOW)
    app.widget("optimizer").get_by_role("combobox").click()
    app.page.get_by_role("option", name="Momentum").click()  # which brings its own α
    app.widget("terms").get_by_text("x₁²", exact=True).click()
    app.page.wait_for_url("**x1x1**")
    settings = in_the_address(app.settle())
    assert (settings.optimizer, settings.learning_rate) == ("momentum", 0.3)


def test_thirty_quick_presses_all_count(visit):
    app = visit("dataset=blobs&by_hand=true&start=0_1_1")
    app.slider("theta0").focus()
    for press in range(30):
        app.page.keyboard.press("ArrowLeft")
        app.page.wait_for_timeout(30 if press % 5 else 290)  # a pause lets the slider report
    assert app.settle().read("formula").startswith("h = σ(−3 +")
    assert in_the_address(app).start == (-3, 1, 1)
