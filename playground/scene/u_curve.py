"""The U-curve and the weights' paths, as two panels with one setting along the bottom."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from playground.errors import brief
from playground.experiment.u_curve import STRENGTHS, Fitted, UCurve
from playground.learn import Array
from playground.learn.features import LETTERS
from playground.scene import parts
from playground.scene.names import class_names
from playground.scene.parts import Json, stroke
from playground.scene.playback import Playback
from playground.scene.strokes import GUIDE
from playground.text import text
from playground.text.numbers import even_stops, number
from playground.training.run import Run

NAMED_PATHS, DRAWN_PATHS = 4, 70
ZERO = STRENGTHS[1] / 8  # where a strength of 0 stands on its logarithmic axis


@dataclass(frozen=True)
class UCurvePanels:
    curve: UCurve

    def place(self, value: float) -> float:
        return value if self.curve.varied == "degree" else float(np.log10(max(value, ZERO)))

    def nearest(self, place: float) -> float:
        """The value that a click there picks."""
        return self.curve.fits[int(np.abs(self._places - place).argmin())].value

    @cached_property
    def _places(self) -> Array:
        return np.array([self.place(fit.value) for fit in self.curve.fits])

    def __call__(self, playback: Playback) -> list[Json]:
        return [self._costs(playback.run), self._paths(playback.run)] if self.curve.fits else []

    def _now(self, run: Run) -> float:
        return self.place(getattr(run.settings, self.curve.varied))

    def _panel(self, name: str, run: Run, y: Json, layers: list[Json], title: str) -> Json:
        varied, now = self.curve.varied, self._now(run)
        marked = (
            [f.value for f in self.curve.fits] if varied == "degree" else [0, 1e-3, 0.1, 10, 1e3]
        )
        x = parts.axis(
            text(f"setting.{varied}"),
            (min(self._places[0], now) - 0.3, max(self._places[-1], now) + 0.3),
            ticks=[*map(self.place, marked)],
            words=[*map(number, marked)],
        )
        layers = [parts.curve([now, now], y["range"], GUIDE), *layers]
        columns = {"at": self._places.tolist(), "lines": [*map(self._in_words, self.curve.fits)]}
        return parts.panel(name, "middle", x, y, layers, title=title, clicks=True, columns=columns)

    def _in_words(self, fit: Fitted) -> list[str]:
        in_use = sum(weight != 0 for weight in fit.weights.values())
        return [
            f"{text(f'setting.{self.curve.varied}')} = {number(fit.value)}",
            f"{text('stage.training')}: {number(fit.training)}",
            *[f"{text('stage.test')}: {number(fit.test)}"] * (fit.test is not None),
            text("u_curve.in_use", count=in_use, all=len(fit.weights)),
            *[text("u_curve.no_minimum")] * (not fit.is_minimum),
            *[text("u_curve.optimistic")] * (fit is self.curve.best),
        ]

    def _costs(self, run: Run) -> Json:
        fits, xs, now = self.curve.fits, self._places, self._now(run)
        curves = [("training", "ink", [fit.training for fit in fits], run.mean_loss())]
        if run.is_test.any():
            curves.append(("test", "test", [fit.test or 0 for fit in fits], run.test_loss))
        top = 1.15 * min(max(max(costs) for _, _, costs, _ in curves), 1.1 * run.constant_cost)
        is_minimum = np.array([fit.is_minimum for fit in fits])
        gaps = np.array([_gap(fit, 0.8 * top) for fit in fits])
        apart = int((gaps * (np.abs(xs - now) > 0.6)).argmax())  # where their names have room
        layers, labels = list[Json](), list[Json]()
        for name, color, costs, own in curves:
            ys = np.minimum(costs, 100 * top)
            layers += [
                parts.curve(xs, ys, stroke(color, 1.5, (2, 5))),
                parts.curve(xs, np.where(is_minimum, ys, np.nan), stroke(color, 2.2)),
            ]
            side = "below" if name == "training" else "above"
            labels += [
                parts.marker(now, min(own, top), color, "dot"),
                parts.label(xs[apart], ys[apart], text(f"stage.{name}"), color, side),
            ]
        if best := self.curve.best:
            words = text("u_curve.best", value=number(best.value))
            at = self.place(best.value), best.test
            labels.insert(0, parts.marker(*at, "test", "ring", text=words, side="above"))
        y = parts.axis(text("u_curve.loss"), (-0.16 * top, max(top, 1e-9)))
        return self._panel("u-curve", run, y, layers + labels, text("u_curve.costs"))

    def _paths(self, run: Run) -> Json:
        """On an axis that is even near 0 and logarithmic further out."""
        fits, classes = self.curve.fits, class_names(run)
        names = run.data.input_names if len(run.data.input_names) > 2 else LETTERS
        keys = [*dict.fromkeys(key for fit in fits for key in fit.weights)]
        paths = np.arcsinh([[fit.weights.get(key, np.nan) for fit in fits] for key in keys])
        here = int(np.abs(self._places - self._now(run)).argmin())
        order = np.argsort(-np.abs(np.nan_to_num(paths[:, here])), kind="stable")[:DRAWN_PATHS]
        layers, labels = list[Json](), list[Json]()
        for rank, j in reversed([*enumerate(order)]):
            is_named = rank < NAMED_PATHS and abs(paths[j, here]) > 0
            style = stroke("line", 1.8) if is_named else stroke("muted", 1, opacity=0.55)
            layers.append(parts.curve(self._places, paths[j], style))
            if is_named:
                term, k = keys[j]
                name = brief(term.name(names), 22) + f" ({brief(classes[k], 12)})" * (
                    run.outputs > 1
                )
                at = (here + rank * len(fits) // 6) % len(fits)  # side by side, not on each other
                at = at if abs(paths[j, at]) > 0.3 * abs(paths[j, here]) else here
                labels.insert(0, parts.label(self._places[at], paths[j, at], name, "line"))
        reach = 1.12 * max(float(np.nanmax(np.abs(paths[order]))), 1e-9)
        largest = np.sinh(min(reach, 200))
        power = int(np.log10(largest))
        values = even_stops(-largest, largest, 5) if power < 1 else [-(10.0**power), 0, 10.0**power]
        y = parts.axis(
            "θ", (-reach, reach), ticks=np.arcsinh(values).tolist(), words=[*map(number, values)]
        )
        title = text("u_curve.paths_scaled" if run.settings.scale else "u_curve.paths")
        return self._panel("weight-paths", run, y, layers + labels, title)


def _gap(fit: Fitted, highest: float) -> float:
    return abs(fit.test - fit.training) if fit.test is not None and fit.test < highest else 0
