"""J over two weights: as contours on the stage and, on request, as a surface."""

import numpy as np

from playground.elements.charts import LEGEND_ABOVE, Trace, figure, line
from playground.elements.content import Chart, Element, Row, Text
from playground.elements.inputs import Toggle, for_setting
from playground.experiment.results import Results
from playground.learn import Array
from playground.scene.cost_plot import curve_steps
from playground.scene.extras import Extras
from playground.scene.landscape import Landscape, landscape_panels
from playground.scene.palette import color
from playground.scene.plane import ticks
from playground.text import text
from playground.text.numbers import number
from playground.training.models import LOSSES
from playground.training.run import Run
from playground.training.settings import Settings
from playground.views.view import TRAINING, Moment, View


class LandscapeView(View):
    needs = TRAINING
    topic = "learning"

    def share(self, results: Results) -> float:
        return 1 if results.settings.surface else 0

    def extras(self, results: Results, run: Run, step: int) -> Extras:
        return Extras(panels=landscape_panels)

    def clicked(self, results: Results, run: Run, at: tuple[float, ...]) -> dict[str, list[float]]:
        theta = Landscape(run).theta_at(np.array([at]))[0]
        return {"start": [float(f"{weight:.6g}") for weight in run.in_own_units(theta)]}

    def show(self, moment: Moment) -> list[Element]:
        settings = moment.results.settings
        switch = Toggle(*for_setting("surface", settings))
        if not settings.surface:  # on request, since it is slow to draw without a graphics card
            return [Row([switch, Text(text("landscape.hint"))], align="center", wraps=False)]
        landscape = _steady(moment.results, moment.run)
        caption = Text(text("landscape.surface", caption=landscape.caption))
        return [switch, _surfaces(landscape, moment.run, moment.dark), caption]


def _steady(results: Results, run: Run) -> Landscape:
    """About the minimum, where there is one, so that no change to the training moves it."""
    if run.has_theta and run.loss.is_convex:
        best = results.try_run(Settings(**run.settings.group("data", "model"), optimizer="newton"))[
            0
        ]
        if best and best.outcome == "converged":
            low, high = _extent(landscape := Landscape(best)).T
            path = run.history.thetas[:, landscape.axes]
            if run.network.size > 2 or ((low < path) & (path < high)).all():
                return landscape
    return Landscape(run)


def _extent(landscape: Landscape) -> Array:
    middle = landscape.extent.mean(axis=1, keepdims=True)
    return middle + (landscape.extent - middle) * 1.5


def _surfaces(landscape: Landscape, run: Run, dark: bool) -> Chart:
    """Each loss on offer over the same weights, as a share of its own highest value."""
    extent = _extent(landscape)
    x, y = ticks(extent, landscape.size)
    losses = list(LOSSES.values()) if run.loss in LOSSES.values() else [run.loss]
    traces: list[Trace] = []
    peaks = {}
    for place, loss in enumerate(losses):
        costs = landscape.costs(loss, extent)
        peaks[loss] = peak = max(costs.max(), 1e-300)
        surface = {"type": "surface", "x": x, "y": y, "z": costs / peak, "opacity": 0.85}
        name = text("landscape.peak", loss=text(f"loss.{loss.name}"), value=number(peak, 3))
        shades = [[0, color(f"class{place}", True)], [1, color(f"class{place}")]]
        traces.append(
            surface | {"name": name, "colorscale": shades, "showscale": False, "showlegend": True}
        )
    if run.network.size == 2:  # otherwise the path leaves the slice, and its J is not this one's
        steps = curve_steps(run.costs)
        steps = steps[run.costs[steps] <= peaks[run.loss]]
        path, heights = run.history.thetas[steps], run.costs[steps] / peaks[run.loss]
        trail = line(path[:, 0], path[:, 1], text("landscape.path"), color("ink", dark))
        traces.append(trail | {"type": "scatter3d", "z": heights})
    names = [*landscape.names, text("landscape.height")]
    axes: Trace = {f"{a}axis": {"title": {"text": n}} for a, n in zip("xyz", names, strict=True)}
    axes["camera"] = {"eye": {"x": 1.5, "y": -1.5, "z": 0.6}, "center": {"z": -0.15}}
    axes |= {"aspectmode": "manual", "aspectratio": {"x": 1.4, "y": 1.4, "z": 0.8}}
    drawn = figure(traces, scene=axes, legend=LEGEND_ABOVE)
    return Chart("landscape", text("view.landscape"), drawn, is_slow=True)
