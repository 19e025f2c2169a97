"""Starts the app and drives it in a browser. The benchmarks and scripts use this too."""

import os
import re
import shutil
import socket
import subprocess
import sys
import tempfile
import threading
import time
import urllib.request
from contextlib import suppress
from pathlib import Path

import psutil
from playwright.sync_api import expect

from playground.hosting import memory
from playground.text import text
from playground.views import VIEWS

ROOT = Path(__file__).parent.parent
TIMEOUT = int(os.environ.get("BROWSER_TIMEOUT", 60_000))
expect.set_options(timeout=TIMEOUT)


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


class Server:
    def __init__(self, command=None, script="app.py", folder=ROOT, prefix="", options=()):
        self.command = command or [sys.executable, "-m", "streamlit", "run", script]
        self.folder, self.port = folder, free_port()
        self.url = f"http://127.0.0.1:{self.port}{prefix}"
        self.options = [*options, f"--server.baseUrlPath={prefix}"]
        self.log_file = tempfile.TemporaryFile("a+")  # noqa: SIM115

    def start(self):
        local = [
            "--server.address=127.0.0.1",
            f"--server.port={self.port}",
            "--server.headless=true",
        ]
        self.process = subprocess.Popen(
            [*self.command, *local, "--browser.gatherUsageStats=false", *self.options],
            cwd=self.folder,
            stdout=self.log_file,
            stderr=subprocess.STDOUT,
        )
        for _ in range(1200):
            try:
                urllib.request.urlopen(f"{self.url}/_stcore/health", timeout=1).close()
                return self
            except OSError:
                if self.process.poll() is not None:
                    break
                time.sleep(0.05)
        self.stop()
        raise RuntimeError(f"The server did not start:\n{self.log()}")

    def stop(self):
        self.process.kill()
        self.process.wait()

    def log(self):
        self.log_file.seek(0)
        return self.log_file.read()

    __enter__ = start

    def __exit__(self, *_):
        self.stop()


class Host(Server):
    """As the smallest Community Cloud server: one core, its options, and killed beyond its memory.

    The host also turns usage statistics on, which no test may.
    """

    MEGABYTES = 690
    FORCED = (
        "--runner.fastReruns=true",
        "--server.runOnSave=true",
        "--server.enableXsrfProtection=true",
        "--client.showErrorDetails=false",
    )

    def start(self):
        self.options += self.FORCED
        super().start()
        self.status, self.peak = psutil.Process(self.process.pid), 0
        for thread in self.status.threads():
            os.sched_setaffinity(thread.id, [max(os.sched_getaffinity(self.process.pid))])
        threading.Thread(target=self._watch, args=(self.process,), daemon=True).start()
        return self

    __enter__ = start

    def megabytes(self):
        with suppress(psutil.NoSuchProcess):
            return memory.used(self.process.pid)
        return 0

    def seconds(self):
        """Of the processor's time, with the workers'."""
        total = 0
        for process in (self.status, *self.status.children(recursive=True)):
            with suppress(psutil.NoSuchProcess):
                total += sum(process.cpu_times()[:4])
        return total

    def _watch(self, process):
        while process.poll() is None:
            self.peak = max(self.peak, self.megabytes())
            if self.peak > self.MEGABYTES:
                process.kill()
            time.sleep(0.01)


def chromium_path():
    names = (os.environ.get("CHROMIUM", ""), "chromium", "chromium-browser", "google-chrome")
    return next(filter(None, map(shutil.which, names)), None)


def firefox_path():
    names = (os.environ.get("FIREFOX", ""), "firefox-esr", "firefox")
    return next(filter(None, map(shutil.which, names)), None)


def launch_firefox(playwright):
    """The system's own, through WebDriver BiDi, which cannot emulate reduced motion."""
    return playwright.firefox.launch(
        channel="moz-firefox",
        executable_path=firefox_path(),
        firefox_user_prefs={"ui.prefersReducedMotion": 1},
    )


def launch(playwright):
    return playwright.chromium.launch(executable_path=chromium_path(), args=["--disable-gpu"])


class App:
    """The page as a user meets it. `root` is a frame if the app is embedded in one."""

    def __init__(self, page, url, root=None):
        self.page, self.url, self.root = page, url, root or page
        self.stage = self.root.get_by_test_id("stage")
        self.view = self.root.locator(".st-key-view")
        self.faults = []
        page.set_default_timeout(TIMEOUT)
        page.on("pageerror", lambda fault: self.faults.append(str(fault)))
        page.on("console", lambda line: line.type == "error" and self.faults.append(line.text))

    def open(self, query=""):
        self.page.goto(query if query.startswith("http") else f"{self.url}/?{query}")
        return self.ready()

    def ready(self):
        expect(self.stage).to_have_attribute("data-scene", re.compile("."))
        return self.settle()

    def settle(self):
        """Wait until the page has been idle for a few frames."""
        self.stage.evaluate(
            """(stage, limit) => new Promise((done, fail) => {
                let quiet = 0;
                setTimeout(() => fail(`Never idle; the stage is busy: ${stage.ariaBusy}`), limit);
                const timer = setInterval(() => {
                    const app = document.querySelector('[data-testid="stApp"]');
                    const running = app.dataset.testScriptState !== "notRunning";
                    const busy = stage.isConnected && stage.ariaBusy === "true";
                    // It stands in for a widget whose code Streamlit is still fetching.
                    const loading = document.querySelector('[data-testid="stSkeleton"]');
                    quiet = running || busy || loading ? 0 : quiet + 1;
                    if (quiet > 7) done(clearInterval(timer));
                }, 16);
            })""",
            TIMEOUT,
        )
        return self

    def part(self, name):
        return self.stage.get_by_test_id(name)

    def read(self, name):
        return self.part(name).inner_text().replace("\u00a0", " ")

    def data(self, name):
        return self.stage.get_attribute(f"data-{name}")

    def widget(self, name):
        return self.root.locator(f'[class*="st-key-{name}-"], .st-key-{name}').first

    def changing(self, action):
        """Do something, and wait for the new picture."""
        before = self.data("scene")
        action()
        expect(self.stage).not_to_have_attribute("data-scene", before)
        return self.settle()

    def press(self, key):
        self.root.locator(f".st-key-{key} button:visible").first.click()
        return self.settle()

    def pick(self, name, label):
        self.widget(name).locator("button").filter(
            has=self.root.get_by_text(label, exact=True)
        ).click()
        return self.settle()

    def select(self, name, label):
        self.widget(name).evaluate("widget => widget.scrollIntoView({block: 'center'})")
        self.settle().widget(name).get_by_role("combobox").click()  # scrolling closes a list
        self.root.get_by_role("option", name=label, exact=True).click()
        return self.settle()

    def slider(self, name):
        return self.root.locator(f".st-key-slider-{name}").get_by_role("slider")

    def box(self, name):
        """Where a slider's value is shown and typed."""
        return self.root.locator(f".st-key-slider-{name}").get_by_role("textbox")

    def nudge(self, name, notches):
        for _ in range(abs(notches)):
            self.changing(
                lambda: self.slider(name).press("ArrowRight" if notches > 0 else "ArrowLeft")
            )
        return self

    def enter(self, name, words):
        self.box(name).click()
        self.page.keyboard.press("Control+a")
        self.page.keyboard.type(f"{words}\n")
        return self.settle()

    def along(self, name, share):
        """The screen position of a place on a slider, from 0 to 1."""
        box = self.slider(name).bounding_box()
        return box["x"] + 8 + share * (box["width"] - 16), box["y"] + box["height"] / 2

    def hold(self, name, *shares):
        """Press the slider at the first place, and drag it through the others."""
        self.slider(name).scroll_into_view_if_needed()
        self.page.mouse.move(*self.along(name, shares[0]))
        self.page.mouse.down()
        for share in shares[1:]:
            self.page.mouse.move(*self.along(name, share), steps=4)
        return self.settle()

    def let_go(self):
        self.page.mouse.up()
        return self.settle()

    def open_view(self, name):
        question = text(f"topic.{VIEWS[name].topic}")
        if not self.widget("topic").get_by_role("radio", name=question).is_checked():
            self.pick("topic", question)
        return self.pick("view", text(f"view.{name}"))

    def unfold(self, *names):
        for name in names:
            self.press(f"unfold_{name}")
        return self

    def to_end(self):
        self.stage.press("End")
        return self.settle()

    def spot(self, x, y, panel="plot"):
        """The screen position of a place in the data."""
        canvas = self.part(panel)
        left, top, width, height = map(float, canvas.get_attribute("data-box").split(","))
        x0, x1, y0, y1 = map(float, canvas.get_attribute("data-ranges").split(","))
        box = canvas.bounding_box()
        return box["x"] + left + (x - x0) / (x1 - x0) * width, box["y"] + top + (y1 - y) / (
            y1 - y0
        ) * height

    def click_at(self, x, y, panel="plot"):
        self.page.mouse.click(*self.spot(x, y, panel))

    def drag(self, start, end, steps=8):
        origin, target = self.spot(*start), self.spot(*end)
        self.page.mouse.move(*origin)
        self.page.mouse.down()
        self.page.mouse.move(*target, steps=steps)
        self.page.mouse.up()

    def download(self, key):
        with self.page.expect_download() as started:
            self.root.locator(f".st-key-download_{key} button").click()
        return Path(started.value.path()).read_bytes()

    def give(self, key, files):
        """To a file picker, by name."""
        kind = "application/octet-stream"
        files = [{"name": name, "mimeType": kind, "buffer": each} for name, each in files.items()]
        self.widget(key).locator("input").set_input_files(files)
        return self

    def upload(self, name, content):
        self.press("upload").give("table_file", {name: content})
        self.root.get_by_role("dialog").locator("p").filter(has_text=name).first.wait_for()
        return self.settle()
