"""The stage outside the app: the exported file, and a run in a notebook."""

import io
from urllib.parse import urlencode

import numpy as np
import pytest
from PIL import Image, ImageColor
from playwright.sync_api import expect

from playground import Dataset, InputError, train
from playground.data.drawing import FIRST_DRAWN_ID, Drawing
from playground.experiment.changes import Experiment, opening
from playground.scene.palette import color
from playground.sharing import links
from tests.conftest import blobs
from tests.driver import App
from tests.test_sharing import HOSTILE

POINTS = [(FIRST_DRAWN_ID + i, i % 7 - 3, i % 5 - 2, int(i % 7 + i % 4 > 4)) for i in range(40)]
DRAWING = urlencode(
    links.encode(Experiment(opening({"dataset": "blank", "drawing": Drawing().edit(POINTS)})))
)
# Each frame of a playback: its step, how much of the plot is shaded, and a hash of its pixels.
WATCH = """stage => new Promise(done => {
    const part = name => stage.querySelector(`[data-testid="${name}"]`);
    const [plot, play, frames] = [part("plot"), part("play"), []];
    const box = plot.dataset.box.split(",").map(Number).map(Math.round);
    part("rewind").click();
    part("speed").value = "2";
    play.click();
    requestAnimationFrame(function look() {
        if (play.dataset.playing !== "true") return done(frames);
        const pixels = plot.getContext("2d").getImageData(...box).data;
        let painted = 0, hash = 0;
        for (let i = 3; i < pixels.length; i += 28) {
            painted += pixels[i] > 0;
            hash = (hash * 31 + pixels[i]) | 0;
        }
        frames.push({step: Number(stage.dataset.step), share: 28 * painted / pixels.length, hash});
        requestAnimationFrame(look);
    });
})"""


@pytest.fixture
def offline(browser, tmp_path):
    """Opens a page from a file, with no network. Any request or console error fails the test."""
    context = browser.new_context(offline=True, viewport={"width": 1366, "height": 768})
    page, asked = context.new_page(), []
    page.on("request", lambda request: asked.append(request.url))
    faults = App(page, "").faults

    def open_(content=None, frame=None):
        if content:
            (tmp_path / "run.html").write_bytes(content)
        page.goto((tmp_path / "run.html").as_uri())
        app = App(page, "", frame and page.frame_locator("iframe").nth(frame - 1))
        expect(app.stage).to_have_attribute("data-scene", "saved")
        return app

    yield open_
    context.close()
    assert [url for url in asked if not url.startswith(("file:", "data:"))] == []
    assert faults == []


def count(picture, name):
    pixels = np.array(Image.open(io.BytesIO(picture)).convert("RGB"), dtype=int)
    return (np.abs(pixels - ImageColor.getrgb(color(name))).max(axis=2) < 30).sum()


@pytest.mark.parametrize("query", ["dataset=rings&degree=2", DRAWING], ids=["rings", "drawing"])
def test_the_exported_file_paints_every_frame_of_its_playback(visit, offline, query):
    app = visit(query)
    content = app.press("share").download("animation")
    assert len(content) < 500_000
    saved = offline(content)
    frames = [frame for frame in saved.stage.evaluate(WATCH) if frame["step"]]
    assert len({frame["step"] for frame in frames}) > 10
    assert min(frame["share"] for frame in frames) > 0.7
    assert len({frame["hash"] for frame in frames}) >= len({frame["step"] for frame in frames}) - 1
    for name in ("legend", "formula", "cost", "accuracy", "status"):
        assert saved.read(name) == app.read(name)
    saved.part("scrub").fill("1")
    picture = saved.part("plot").screenshot()
    assert min(count(picture, name) for name in ("class0", "class1", "wrong", "ink")) > 20
    assert not saved.stage.locator(
        "[data-testid^=tool]:visible, [data-testid=undo]:visible"
    ).count()


def test_save_html_shows_the_very_run_and_keeps_names_as_text(offline, tmp_path):
    source, names = blobs(inputs=3), ["</script><script>throw 1</script>", *HOSTILE[:2]]
    data = Dataset(source.points, np.array(HOSTILE[:2])[source.y], input_names=names)
    run = train(data, optimizer="sgd", steps=333, test_fraction=0.3, seed=5)
    run.save_html(tmp_path / "run.html")
    app = offline()
    app.page.keyboard.press("End")
    assert (app.data("step"), float(app.read("cost"))) == (
        "333",
        pytest.approx(run.costs[-1], 1e-3),
    )
    assert "slice" in app.part("plot").get_attribute("aria-label")
    assert app.part("classes").get_by_title(HOSTILE[0]).text_content() == "<img src=x oner…"
    with pytest.raises(InputError, match=r"Cannot write.*nowhere"):
        run.save_html(tmp_path / "nowhere" / "run.html")


def test_two_runs_show_themselves_in_one_notebook(offline):
    runs = [train(blobs(), optimizer="gd", steps=40), train(blobs(classes=3), "naive_bayes")]
    notebook = ("<meta charset=utf-8>" + "".join(run._repr_html_() for run in runs)).encode()
    for place, run in enumerate(runs, start=1):
        app = offline(notebook, frame=place)
        app.stage.scroll_into_view_if_needed()
        expect(app.stage).to_have_attribute("data-step", str(run.steps))
        assert app.stage.evaluate("stage => stage.getBoundingClientRect().bottom <= innerHeight")
