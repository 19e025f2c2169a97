"""Each training point's own share of the cost, as a chart and in words."""

from dataclasses import dataclass

import numpy as np
import plotly.graph_objects as go

from playground.data.sample import Sample
from playground.learn import Array
from playground.run import Run, targets
from playground.text import text
from playground.views.figures import LEGEND_ABOVE, Trace, dots, figure, line
from playground.views.palette import SHAPES, color
from playground.views.words import chance, number, percent

DRAWN_POINTS = 1500


@dataclass(frozen=True, eq=False)
class PointLosses:
    run: Run
    step: int
    z: Array
    own: Array  # the h of each point's own class
    losses: Array

    @classmethod
    def at(cls, run: Run, step: int) -> "PointLosses":
        training = ~run.is_test
        z = run.raw_scores(run.features(run.data.points[training]), step)
        y, h = targets(run.data.y[training], z.shape[1]), run.loss.hypothesis(z)
        own = np.where(y == 1, h, 1 - h)[:, 0] if z.shape[1] == 1 else (h * y).sum(axis=1)
        return cls(run, step, z, own, run.loss.cost(z, y).sum(axis=1))

    @property
    def is_log_likelihood(self) -> bool:
        """Is each loss −ln of the probability of the point's own class?"""
        trained_apart = self.run.settings.model == "one_vs_all" and not self.run.is_binary
        return self.run.loss.name == "cross_entropy" and not trained_apart

    def sentences(self, picked: int) -> list[str]:
        total, loss = self.losses.sum(), self.losses[picked]
        point = text(
            "loss_view.point",
            step=f"{self.step:,}",
            chance=chance(self.own[picked]),
            loss=number(loss, 3),
            share=percent(loss / total if total else None),
        )
        if not self.is_log_likelihood:
            return [point]
        power, mantissa = divmod(-total / np.log(10), 1)  # L itself is often too small for a float
        tiny = f"{10**mantissa:.2f}e{number(power, 15)}"
        likelihood = text(
            "loss_view.likelihood",
            factors=" × ".join(map(chance, np.sort(self.own)[:3])) + " × …" * (len(self.own) > 3),
            value=number(np.exp(-total), 3) if power > -300 else tiny,
            total=number(total),
            count=len(self.own),
            mean=number(self.losses.mean()),
        )
        return [point, likelihood]

    def chart(self, sample: Sample, picked: int, dark: bool) -> go.Figure:
        """The points on the sigmoid, where there is one output, and on their loss curves."""
        loss, ink = self.run.loss, color("ink", dark)
        labels = self.run.data.y[~self.run.is_test]
        drawn = np.arange(len(labels)) % (len(labels) // DRAWN_POINTS | 1) == 0
        shades = [color(f"class{slot}", dark) for slot in sample.present]

        def scatter(x: Array, y: Array) -> list[Trace]:
            ring = dots(
                x[[picked]],
                y[[picked]],
                text("stage.picked"),
                color("test", dark),
                "circle-open",
                20,
            )
            groups = [(labels == k) & drawn for k in range(len(shades))]
            return [
                dots(x[rows], y[rows], sample.name_of(k), shades[k], SHAPES[sample.present[k]])
                for k, rows in enumerate(groups)
            ] + [ring]

        if self.z.shape[1] > 1:
            h = np.linspace(0.01, 1, 100)
            curve = [line(h, -np.log(h), "−ln h", ink)] if self.is_log_likelihood else []
            names = text("loss_view.own"), text("loss_view.loss")
            return figure(curve + scatter(self.own, self.losses), *names, legend=LEGEND_ABOVE)

        z = self.z[:, 0]
        reach = max(6, min(np.abs(z).max(), 1e12))
        zs = np.unique(np.r_[np.linspace(-reach, reach, 60), np.linspace(-6, 6, 80)])
        hs, h = loss.hypothesis(zs), loss.hypothesis(z)
        names = ("−ln(1 − h)", "−ln h") if self.is_log_likelihood else ("½h²", "½(1 − h)²")
        left = [line(zs, hs, "σ(z)", ink), *scatter(z, h)]
        right = [line(hs, loss.cost(zs, np.array(y)), names[y], shades[y], "dot") for y in (0, 1)]
        right += [trace | {"showlegend": False} for trace in scatter(h, self.losses)]
        top = 1.1 * max(self.losses.max(), float(loss.cost(np.array(3.0), np.array(0))))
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
