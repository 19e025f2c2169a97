"""Pictures a second while each live control is held, on loopback and over a slow connection."""

import statistics
import time
from collections.abc import Callable

from playwright.sync_api import sync_playwright

from benchmarks.report import row
from tests.driver import App, Server, launch
from tests.relay import Relay

SECONDS = 4  # from the press, so the wait for the first picture counts
CROSSING = 0.6  # seconds from one end of a slider to the other
ROUND_TRIP = 0.15
# Each one's slider, its page, and whether it should reach 30 over the slow connection.
CASES = {
    "α": ("learning_rate", "dataset=rings&degree=2", False),
    "λ with gradient descent": ("l2", "dataset=moons&degree=4&l2=1", False),
    "λ with Newton": ("l2", "dataset=moons&degree=4&l2=1&optimizer=newton", True),
    "degree": ("degree", "dataset=moons", False),
    "outlier": ("outlier", "", True),
    "threshold": ("threshold", "dataset=real_tumors&view=threshold", True),
    "probe": ("probe0", "dataset=moons&degree=3&probe=0_0", True),
    "a weight": ("theta1", "dataset=blobs&by_hand=true&start=0_1_1", True),
    "a weight, 5,000 points": (
        "theta1",
        "dataset=blobs&samples=5000&by_hand=true&start=0_1_1",
        False,
    ),
}
COUNT = """stage => {
    window.times = [];
    let shown = stage.dataset.scene, pressed;
    addEventListener("pointerdown", down => (pressed = down.timeStamp), {capture: true});
    requestAnimationFrame(function look() {
        if (shown !== stage.dataset.scene) times.push(performance.now() - pressed);
        shown = stage.dataset.scene;
        requestAnimationFrame(look);
    });
}"""


def to_and_fro(app: App, ends: list[tuple[float, float]], share: float) -> tuple[float, float]:
    """Pictures a second, and milliseconds to the first, for a hand that starts at this share."""
    (x0, y0), (x1, y1) = ends
    app.stage.evaluate(COUNT)
    app.page.mouse.move(x0 + share * (x1 - x0), y0 + share * (y1 - y0))
    app.page.mouse.down()
    start = time.perf_counter()
    while (taken := time.perf_counter() - start) < SECONDS:
        along = 1 - abs((share + taken / CROSSING) % 2 - 1)
        app.page.mouse.move(x0 + along * (x1 - x0), y0 + along * (y1 - y0))
    times = app.page.evaluate("times")
    app.let_go()
    return len(times) / taken, times[0]


def slider_rate(app: App, name: str, query: str) -> tuple[float, float]:
    slider = app.open(query).to_end().slider(name)
    share = int(slider.input_value()) / int(slider.get_attribute("max"))
    return to_and_fro(app, [app.along(name, end) for end in (0, 1)], share)


def boundary_rate(app: App) -> tuple[float, float]:
    app.open("dataset=blobs&by_hand=true&start=0_1_1")
    return to_and_fro(app, [app.spot(-2.52, 2.52), app.spot(-2.52, -1)], 0)


def report(what: str, measure: Callable[[], tuple[float, float]], least: int | None) -> None:
    rate, first = map(statistics.median, zip(*(measure() for _ in range(3)), strict=True))
    row(what, rate, "/s", least=least, note=f"the first after {first:.0f} ms")


def main() -> None:
    with sync_playwright() as playwright, Server() as server:
        browser = launch(playwright)
        for url, where in ((server.url, "loopback"), (Relay(server, ROUND_TRIP).url, "150 ms")):
            app = App(browser.new_page(viewport={"width": 1366, "height": 768}), url)
            near = 12 if where == "loopback" else None
            for what, (*case, is_quick) in CASES.items():
                least = near or (30 if is_quick else None)
                report(
                    f"{what}, {where}", lambda app=app, case=case: slider_rate(app, *case), least
                )
            report(f"the boundary's refits, {where}", lambda app=app: boundary_rate(app), near)
            app.page.close()
