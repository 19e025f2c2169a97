"""Each training point's own share of the cost, as a chart and in words."""

from functools import partial
from typing import ClassVar

import numpy as np

from playground.elements.charts import LEGEND_ABOVE, Figure, Trace, dots, figure, line
from playground.elements.content import Chart, Element, Text
from playground.elements.inputs import Slider
from playground.experiment.point_losses import PointLosses
from playground.experiment.results import Results
from playground.learn import Array
from playground.learn.likelihood import likelihood
from playground.scene.extras import Extras
from playground.scene.heights import Heights
from playground.scene.palette import SHAPES, color
from playground.scene.plane import Plane
from playground.text import text
from playground.text.numbers import chance, chance_in_percent, number, percent
from playground.training.run import Run
from playground.views.view import Moment, Needs, View

DRAWN_POINTS = 1500


class LossPerPoint(View):
    needs: ClassVar[Needs] = {
        "view.needs_probabilities": lambda results: not results.settings.chosen_model.is_regression
    }
    topic = "quality"
    follows_sliders = True

    def extras(self, results: Results, run: Run, step: int) -> Extras:
        training = np.flatnonzero(~run.is_test)
        return Extras(picked_row=int(training[min(results.settings.point, len(training)) - 1]))

    def picked(self, results: Results, run: Run, at: tuple[float, ...]) -> dict[str, int]:
        plane, (points, labels) = Plane.of(results.sample, results.settings), run.training_data
        heights = np.array(Heights().of_classes(results.sample))[results.sample.present][labels]
        places = np.column_stack([points[:, plane.axes], heights])[:, :2]
        distances = np.linalg.norm((places - at) / np.ptp(plane.extent, axis=1), axis=1)
        return {"point": int(distances.argmin()) + 1}

    def show(self, moment: Moment) -> list[Element]:
        points = PointLosses.at(moment.run, moment.step)
        picked, count = points.picked(moment.results.settings.point), len(points.losses)
        # Among very many, the arrow keys still reach the next few.
        nearby = range(max(1, picked - 19), min(count, picked + 21) + 1)
        stops = {*range(1, count + 1, count // 300 + 1), *nearby, count}
        slider = Slider(
            "point", text("setting.point"), picked + 1, lambda n, _: {"point": n}, stops
        )
        chart = Chart("loss", text("view.loss"), partial(_figure, moment, points, picked))
        return [slider, chart, *map(Text, _sentences(points, picked, moment.step))]


def _sentences(points: PointLosses, picked: int, step: int) -> list[str]:
    total, loss = points.losses.sum(), points.losses[picked]
    point = text(
        "loss_view.point",
        step=f"{step:,}",
        chance=chance_in_percent(points.own[picked]),
        loss=number(loss, 3),
        share=percent(loss / total if total else None),
    )
    if not points.is_likelihood:
        return [point]
    mantissa, power = likelihood(points.losses)
    tiny = f"{mantissa:.2f}e{number(power, 15)}"
    product = text(
        "loss_view.likelihood",
        factors=" × ".join(map(chance, np.sort(points.own)[:3])) + " × …" * (len(points.own) > 3),
        value=number(mantissa * 10**power, 3) if power > -300 else tiny,
        total=number(total),
        count=len(points.own),
        mean=number(points.losses.mean()),
    )
    return [point, product]


def _figure(moment: Moment, points: PointLosses, picked: int) -> Figure:
    """The points on the hypothesis, where there is one output, and on their loss curves."""
    run, sample, dark = moment.run, moment.results.sample, moment.dark
    loss, ink, labels = run.loss, color("ink", dark), run.data.y[~run.is_test]
    drawn = np.arange(len(labels)) % (len(labels) // DRAWN_POINTS | 1) == 0
    shades = [color(f"class{slot}", dark) for slot in sample.present]

    def scatter(x: Array, y: Array) -> list[Trace]:
        name, shade = text("stage.picked"), color("test", dark)
        groups = [(labels == k) & drawn for k in range(len(shades))]
        return [
            dots(x[rows], y[rows], sample.name_of(k), shades[k], SHAPES[sample.present[k]])
            for k, rows in enumerate(groups)
        ] + [dots(x[[picked]], y[[picked]], name, shade, "circle-open", 20)]

    if run.outputs > 1:
        h = np.linspace(0.01, 1, 100)
        curve = [line(h, -np.log(h), "−ln h", ink)] if points.is_likelihood else []
        names = text("loss_view.own"), text("loss_view.loss")
        return figure(curve + scatter(points.own, points.losses), *names, legend=LEGEND_ABOVE)

    z = points.z[:, 0]
    reach = max(6, min(np.abs(z).max(), 1e12))
    zs = np.unique(np.r_[np.linspace(-reach, reach, 60), np.linspace(-6, 6, 80)])
    hs, h = loss.hypothesis(zs), loss.hypothesis(z)
    left = [line(zs, hs, loss.hypothesis.formula.format("z"), ink), *scatter(z, h)]
    right = [
        line(hs, loss.value(zs, np.array(y)), loss.formulas[y], shades[y], "dot") for y in (0, 1)
    ]
    right += [trace | {"showlegend": False} for trace in scatter(h, points.losses)]
    top = 1.1 * max(points.losses.max(), float(loss.value(np.array(3.0), np.array(0))))
    return figure(
        left + [trace | {"xaxis": "x2", "yaxis": "y2"} for trace in right],
        "z",
        "h",
        legend=LEGEND_ABOVE,
        xaxis={"domain": [0, 0.43]},
        xaxis2={"domain": [0.57, 1], "title": {"text": "h"}, "anchor": "y2"},
        yaxis2={
            "range": [-0.03 * top, top],
            "title": {"text": text("loss_view.loss")},
            "anchor": "x2",
        },
    )
