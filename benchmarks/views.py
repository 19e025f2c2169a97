"""Opening each view that reads a model, on every dataset of the gallery."""

import statistics

from playwright.sync_api import sync_playwright

from benchmarks.page import Visitor, slowest
from playground.data.gallery import BUILT_IN
from playground.text import text
from playground.views import VIEWS
from tests.driver import Server, launch

VARIANTS = ["weights", "predict", "uncertainty", "threshold&judged_by=calibration"]
VARIANTS += [f"u_curve&varied={name}" for name in ("l2", "l1", "degree")]
# From the release of the button to the frame in which the view has arrived and the page is idle.
STOPWATCH = """() => {
    window.lap = new Promise(done => addEventListener("pointerup", up => {
        const app = document.querySelector('[data-testid="stApp"]');
        let hasRun = false;
        new MutationObserver((_, observer) => {
            hasRun ||= app.dataset.testScriptState === "running";
            if (!hasRun || app.dataset.testScriptState !== "notRunning") return;
            observer.disconnect();
            requestAnimationFrame(() => done(performance.now() - up.timeStamp));
        }).observe(app, {attributes: true});
    }, {once: true, capture: true}));
}"""


def time_to_open(app: Visitor, dataset: str, variant: str) -> float | None:
    """From another view of the same question. None if the dataset is not offered it."""
    name, _, options = variant.partition("&")
    other = "compare" if VIEWS[name].topic == "quality" else "points"
    app.open(f"dataset={dataset}&optimizer=newton&view={other}&{options}")
    button = app.widget("view").get_by_text(text(f"view.{name}"), exact=True)
    if not button.count():
        return None
    app.page.evaluate(STOPWATCH)
    button.click()
    return app.page.evaluate("window.lap")


def main() -> None:
    with sync_playwright() as playwright, Server() as server:
        app = Visitor(launch(playwright), server)
        for variant in VARIANTS:
            laps = {name: [time_to_open(app, name, variant) for _ in range(2)] for name in BUILT_IN}
            times = {name: statistics.mean(each) for name, each in laps.items() if all(each)}
            slowest(variant, times)
