"""Opening each view that reads a model, on every dataset of the gallery."""

from playwright.sync_api import sync_playwright

from benchmarks.page import Visitor, slowest
from playground.data.gallery import BUILT_IN
from playground.text import text
from playground.views import VIEWS
from tests.driver import Server, launch

VARIANTS = ["weights", "predict", "uncertainty", "threshold&judged_by=calibration"]
VARIANTS += [f"u_curve&varied={name}" for name in ("l2", "l1", "degree")]
# From the release of the button to the first frame in which the view is new and the page is idle.
STOPWATCH = """view => {
    const app = document.querySelector('[data-testid="stApp"]');
    const before = view.textContent;
    window.lap = new Promise((done, fail) => addEventListener("pointerup", up => {
        setTimeout(() => fail("The view did not open"), 30000);
        requestAnimationFrame(function look() {
            const isNew = document.querySelector(".st-key-view").textContent !== before;
            if (!isNew || app.dataset.testScriptState !== "notRunning") requestAnimationFrame(look);
            else requestAnimationFrame(() => done(performance.now() - up.timeStamp));
        });
    }, {once: true, capture: true}));
}"""


def time_to_open(app: Visitor, dataset: str, variant: str) -> float | None:
    """From another view of the same question. None if the dataset is not offered it."""
    name, _, options = variant.partition("&")
    other = (
        "compare"
        if VIEWS[name].topic == "quality"
        else "predict"
        if name == "weights"
        else "weights"
    )
    app.open(f"dataset={dataset}&optimizer=newton&view={other}&{options}")
    button = app.widget("view").get_by_text(text(f"view.{name}"), exact=True)
    if not button.count():
        return None
    app.view.evaluate(STOPWATCH)
    button.click()
    return app.page.evaluate("window.lap")


def main() -> None:
    with sync_playwright() as playwright, Server() as server:
        app = Visitor(launch(playwright), server)
        for variant in VARIANTS:
            time_to_open(app, "blobs", variant)  # loads its code
            laps = {name: time_to_open(app, name, variant) for name in BUILT_IN}
            times = {name: lap for name, lap in laps.items() if lap}
            slowest(variant, times)
