"""The page in Chromium: time to a new picture, playback, dragging and uploading."""

import io
import statistics
import tempfile
import time
from pathlib import Path

import numpy as np
import psutil
from playwright.sync_api import Browser, sync_playwright

from benchmarks.report import row
from playground.data.drawing import FIRST_DRAWN_ID, Drawing
from playground.data.gallery import BUILT_IN
from playground.experiment.changes import Experiment, change, opening
from playground.experiment.presets import PRESETS
from playground.lessons.files import all_lessons
from playground.scene.names import dataset_name
from playground.sharing import links
from playground.training.models import MODELS
from playground.views import VIEWS
from tests.driver import App, Host, Server, launch

# From the release of the button or key to the frame that first shows a change in `node`.
STOPWATCH = """(node, watch) => {
    const read = () => watch ? node.querySelector(watch)?.textContent : node.dataset.scene;
    let before = read();
    window.lap = new Promise((done, fail) => {
        setTimeout(() => fail("The picture did not change"), 30000);
        let start;
        addEventListener("pointerup", up => (start = up.timeStamp), {once: true, capture: true});
        const observer = new MutationObserver(() => {
            before = read() ? before : "";
            if (!read() || read() === before) return;
            observer.disconnect();
            requestAnimationFrame(() => done(performance.now() - start));
        });
        observer.observe(node, {attributes: true, subtree: Boolean(watch), childList: true});
    });
}"""
LONGEST_FRAME = """() => { window.lap = new Promise(done => {
    let first, last, longest = 0;
    requestAnimationFrame(function look(now) {
        [first, longest, last] = [first ?? now, Math.max(longest, now - (last ?? now)), now];
        now - first < 3000 ? requestAnimationFrame(look) : done(longest);
    });
})}"""
FRAME_RATE = """stage => new Promise(done => {
    const play = stage.querySelector('[data-testid="play"]');
    stage.querySelector('[data-testid="rewind"]').click();
    play.click();
    let frames = -1, first;
    requestAnimationFrame(function count(now) {
        first ??= now;
        frames++;
        if (play.dataset.playing === "true") requestAnimationFrame(count);
        else done(1000 * frames / (now - first));
    });
})"""


class Visitor(App):
    def __init__(self, browser: Browser, server: Server) -> None:
        super().__init__(browser.new_page(viewport={"width": 1366, "height": 768}), server.url)
        self.process, self.received = psutil.Process(server.process.pid), 0
        self.page.on("websocket", lambda socket: socket.on("framereceived", self._count))

    def _count(self, frame: bytes) -> None:
        self.received += len(frame)

    def load(self, experiment: Experiment) -> "Visitor":
        return self.open(
            "&".join(f"{name}={value}" for name, value in links.encode(experiment).items())
        )

    def lap(self, action) -> float:
        self.stage.evaluate(STOPWATCH)
        action()
        taken = self.page.evaluate("window.lap")
        self.settle()
        return taken

    def click_time(self, key: str = "resample", repeats: int = 5) -> float:
        button = self.page.locator(f".st-key-{key} button").first
        return statistics.median(self.lap(button.click) for _ in range(repeats))

    def cpu(self) -> float:
        return sum(self.process.cpu_times()[:2])


def experiment(**changes) -> Experiment:
    return Experiment(opening(changes))


def baseline_time(browser: Browser) -> float:
    with Server(script="benchmarks/plotly_frames_app.py") as server:
        page = browser.new_page()
        page.goto(server.url)
        laps = []
        for _ in range(9):
            page.locator(".gtitle").wait_for()
            page.wait_for_timeout(500)
            page.locator("body").evaluate(STOPWATCH, ".gtitle")
            page.locator(".st-key-resample button").click()
            laps.append(page.evaluate("window.lap"))
        page.close()
    return statistics.median(laps)


def default_change(app: Visitor, baseline: float) -> None:
    app.open("dataset=rings").click_time()
    cpu, received, repeats = app.cpu(), app.received, 25
    ours = app.click_time(repeats=repeats)
    row("Click to new picture, rings", ours, "ms", most=100)
    row("  sooner than Plotly frames", baseline / ours, "×", least=5, note=f"{baseline:.0f} ms")
    row(
        "Server CPU for that change and its remedy",
        1000 * (app.cpu() - cpu) / repeats,
        "ms",
        most=40,
    )
    row("Sent for that change", (app.received - received) / repeats / 1000, "kB", most=120)
    remedies = []
    for _ in range(5):
        app.stage.evaluate(STOPWATCH, '[data-testid="remedy"]')
        app.press("resample")
        remedies.append(app.page.evaluate("window.lap"))
    row("Click to its remedy", statistics.median(remedies), "ms", most=500)
    row(
        "Click to new picture, rings at degree 2",
        app.open("dataset=rings&degree=2").click_time(),
        "ms",
        most=250,
    )


def slowest(what: str, times: dict[str, float], most: float = 250) -> None:
    ranked = sorted(times, key=times.get, reverse=True)
    over = ", ".join(f"{name} {times[name]:.0f}" for name in ranked[1:] if times[name] > most)
    note = f"{ranked[0]}; median {statistics.median(times.values()):.0f}" + (
        f"; also {over}" if over else ""
    )
    row(f"Slowest {what}", times[ranked[0]], "ms", most=most, note=note)


def longest_frame(app: Visitor, change_) -> float:
    laps = []
    for lap in range(3):
        app.page.wait_for_timeout(2000)
        app.page.evaluate(LONGEST_FRAME)
        change_(lap)
        laps.append(app.page.evaluate("window.lap"))
    return statistics.median(laps)


def other_changes(app: Visitor) -> None:
    app.open("").press("more_datasets")
    laps: dict[str, list[float]] = {name: [] for name in [*list(BUILT_IN)[1:], "tumors"]}
    for name in [*laps] * 3:
        laps[name].append(app.lap(lambda name=name: app.pick("dataset", dataset_name(name))))
    slowest("dataset", {name: statistics.median(times) for name, times in laps.items()})
    slowest(
        "model, on three blobs",
        {name: app.open(f"dataset=blobs3&model={name}").click_time() for name in MODELS},
    )
    slowest(
        "change with a view open",
        {name: app.open(f"dataset=blobs&view={name}").click_time() for name in VIEWS},
    )

    surface = app.open("dataset=blobs&view=landscape&surface=true").click_time()
    row("Change with the 3-D surface open", surface, "ms", most=250, note="WebGL in software")
    for what, change_ in (
        ("new sample", lambda _: app.press("resample")),
        ("new α", lambda lap: app.enter("learning_rate", 0.6 + lap / 10)),
    ):
        row(f"  its longest frame after a {what}", longest_frame(app, change_), "ms")

    steps = {
        f"{lesson.slug} {number}": step
        for lesson in all_lessons()[0]
        for number, step in enumerate(lesson.steps, 1)
    }
    arrivals, results = {name: [] for name in steps}, {name: [] for name in steps}
    for _ in range(3):
        app.page.evaluate("localStorage.clear()")
        app.open("lesson=outlier")
        for place, (name, step) in enumerate(steps.items()):
            arrivals[name] += [app.click_time("lesson_next", 1)] if place else []
            results[name] += [app.click_time("skip", 1)] if step.answer else []
    for what, laps in (("lesson step", arrivals), ("result after a guess", results)):
        slowest(what, {name: statistics.median(each) for name, each in laps.items() if each})

    laps_, received = [], 0
    for _ in range(3):
        before = app.open("").unfold("models").received
        laps_.append(app.click_time("preset_spiral", 1))
        received = app.received - before
    accuracy = app.to_end().read("accuracy")
    row(
        "Spiral network, click to playing",
        statistics.median(laps_),
        "ms",
        most=1500,
        note=f"ends {accuracy} right",
    )
    row("Spiral network, sent", received / 1000, "kB", most=1000)


def playback(app: Visitor) -> None:
    rings = opening({"dataset": "rings", "degree": 2})
    ten = Drawing().edit(
        (
            FIRST_DRAWN_ID + i,
            round(4 * np.cos(i * np.pi / 5) + i % 7 / 9, 1),
            round(4 * np.sin(i * np.pi / 5) + i % 3 / 4, 1),
            i % 10,
        )
        for i in range(200)
    )
    cases = {
        "rings": Experiment(rings),
        "5,000 points": experiment(dataset="moons", degree=3, samples=5000),
        "ten classes": experiment(dataset="blank", drawing=ten),
        "four runs": Experiment(
            rings, tuple(change(rings, {"degree": degree}) for degree in (3, 4, 5))
        ),
        "network 8-8-8 with its diagram": experiment(**PRESETS["spiral"]),
    }
    for name, case in cases.items():
        rate = statistics.median(app.load(case).stage.evaluate(FRAME_RATE) for _ in range(3))
        row(f"Playback, {name}", rate, "fps", least=55)


def dragging(app: Visitor) -> None:
    app.open("dataset=blobs&samples=300&baseline=true").to_end()
    app.stage.evaluate(
        """stage => {
            window.scenes = new Set();
            const observer = new MutationObserver(() => scenes.add(stage.dataset.scene));
            observer.observe(stage, {attributeFilter: ["data-scene"]});
        }"""
    )
    x, y = app.spot(0, 0)
    app.page.mouse.move(x, y)
    app.page.mouse.down()
    start = time.perf_counter()
    while (taken := time.perf_counter() - start) < 4:
        app.page.mouse.move(x + 150 * np.sin(2 * taken), y + 150 * np.cos(2 * taken))
    row(
        "Refits a second while dragging among 300 points",
        app.page.evaluate("scenes.size") / taken,
        "",
        least=12,
    )
    app.page.mouse.up()


def first_picture(app: Visitor) -> float:
    start = time.perf_counter()
    app.page.goto(app.url, wait_until="commit")
    app.page.locator("[data-scene]").wait_for(state="attached")
    taken = time.perf_counter() - start
    app.page.close()
    return 1000 * taken


def on_a_slow_network(app: Visitor) -> Visitor:
    network = app.page.context.new_cdp_session(app.page)
    network.send("Network.enable")
    speeds = {"downloadThroughput": 1.25e6, "uploadThroughput": 1.25e6}
    network.send("Network.emulateNetworkConditions", {"offline": False, "latency": 100} | speeds)
    return app


def first_pictures(browser: Browser) -> None:
    cold, warm, far = [], [], []
    for _ in range(3):
        start = time.perf_counter()
        with Server() as server:
            booted = 1000 * (time.perf_counter() - start)
            cold.append(booted + first_picture(Visitor(browser, server)))
            warm.append(first_picture(Visitor(browser, server)))
            far.append(first_picture(on_a_slow_network(Visitor(browser, server))))
    row("First picture for a new visitor", statistics.median(warm), "ms", most=1500)
    row("  at 10 Mbit/s and 100 ms", statistics.median(far), "ms", most=2000)
    row("First picture, counting the server's start", statistics.median(cold), "ms", most=3000)


def table(rows: int, decimals: int = 5) -> bytes:
    random, file = np.random.default_rng(), io.BytesIO()
    points = random.normal(size=(rows, 9))
    labels = points @ random.normal(size=9) + random.logistic(size=rows) > 0
    formats = [f"%.{decimals}f"] * 9 + ["%d"]
    np.savetxt(
        file,
        np.column_stack([points, labels]),
        formats,
        ",",
        header=",".join([*"abcdefghi", "label"]),
        comments="",
    )
    return file.getvalue()


def upload_and_train(app: App, path: Path) -> float:
    """Seconds from choosing the file to its picture, without waiting between the two."""
    before = app.press("upload").data("scene")
    start = time.perf_counter()
    app.widget("table_file").locator("input").set_input_files(path)
    app.stage.evaluate(
        """(stage, [before, name]) => new Promise(done => {
            let button;
            const timer = setInterval(() => {
                const dialog = document.querySelector('[role="dialog"]');
                const isRead = dialog?.innerText.includes(name + ". ");
                if (!button && isRead)
                    (button = document.querySelector(".st-key-use_data button"))?.click();
                if (stage.dataset.scene !== before) done(clearInterval(timer));
            }, 10);
        })""",
        [before, path.name],
    )
    return time.perf_counter() - start


def uploading(browser: Browser) -> None:
    seconds = {}
    for rows in (20_000, 200_000):
        with Host() as server, tempfile.TemporaryDirectory() as folder:
            path = Path(folder) / "table.csv"
            path.write_bytes(table(rows))
            app = Visitor(browser, server).open("").to_end()
            before = server.megabytes()
            seconds[rows] = upload_and_train(app, path)
            app.page.close()
    row("Upload of 200,000 × 10 to its picture", seconds[200_000], "s", most=3)
    row("  time against 20,000 rows", seconds[200_000] / seconds[20_000], "×", most=10)
    row("  more memory at the peak", server.peak - before, "MB", most=250)


def main() -> None:
    with sync_playwright() as playwright:
        browser = launch(playwright)
        baseline = baseline_time(browser)
        with Server() as server:
            app = Visitor(browser, server)
            default_change(app, baseline)
            other_changes(app)
            playback(app)
            dragging(app)
            app.page.close()
        first_pictures(browser)
        uploading(browser)
