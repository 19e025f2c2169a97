"""Records docs/demo.gif from the real app: python -m scripts.capture_demo"""

import io

from PIL import Image
from playwright.sync_api import sync_playwright

from tests.driver import ROOT, App, Server, launch

SIZE = (1024, 576)


def record(app: App) -> list[tuple[Image.Image, int]]:
    """Each frame with its milliseconds."""
    frames = []

    def shoot(milliseconds: int = 90) -> None:
        picture = Image.open(io.BytesIO(app.settle().page.screenshot())).convert("RGB")
        frames.append((picture.resize(SIZE, Image.Resampling.LANCZOS), milliseconds))

    def scrub(every: int) -> None:
        for frame in range(0, int(app.part("scrub").get_attribute("max")), every):
            app.part("scrub").fill(str(frame))
            shoot()
        app.to_end()
        shoot(1500)

    def slide(name: str, first: float, last: float, count: int) -> None:
        app.hold(name, first)
        for step in range(count + 1):
            app.page.mouse.move(*app.along(name, first + (last - first) * step / count))
            shoot(120)
        app.let_go()
        shoot(1500)

    app.open()
    scrub(5)
    slide("outlier", 0.18, 0.7, 12)
    app.pick("dataset", "Rings").pick("terms", "x₁²").pick("terms", "x₂²").open_view("threshold")
    slide("threshold", 0.5, 0.95, 8)
    app.press("close_view").unfold("models").press("preset_spiral")
    scrub(4)
    return frames


with Server() as server, sync_playwright() as playwright:
    page = launch(playwright).new_page(
        viewport={"width": 1366, "height": 768}, reduced_motion="reduce"
    )
    pictures, durations = zip(*record(App(page, server.url)), strict=True)

# One palette for all frames, so that only what changes between them is stored.
swatch = Image.new("RGB", (SIZE[0], 3 * SIZE[1]))
for place, index in enumerate((14, len(pictures) // 2, -1)):
    swatch.paste(pictures[index], (0, place * SIZE[1]))
palette = swatch.quantize(128, Image.Quantize.FASTOCTREE)
first, *rest = (each.quantize(palette=palette, dither=Image.Dither.NONE) for each in pictures)
first.save(
    ROOT / "docs" / "demo.gif", save_all=True, append_images=rest, duration=durations, loop=0
)
