"""The large plot: shading, boundary, points, and whatever is laid over them."""

from collections import Counter
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from playground.data import gallery
from playground.data.drawing import OUTLIER_ID
from playground.experiment.results import Results
from playground.learn import Array
from playground.learn.features import Distance, is_plain, symbol
from playground.scene import parts, uncertainty
from playground.scene.differences import pin_names
from playground.scene.extras import Extras
from playground.scene.gaussians import gaussians
from playground.scene.grip import can_be_gripped, grip
from playground.scene.heights import Heights
from playground.scene.names import level_name, model_name
from playground.scene.overlays import OVERLAYS, Canvas, Overlay, class_guesses, guess
from playground.scene.parts import Json, stroke
from playground.scene.plane import LINE_SAMPLES, Plane
from playground.scene.playback import Playback
from playground.scene.shading import class_shading
from playground.scene.shares import drawn_counts, shares
from playground.scene.strokes import (
    BASELINE,
    BASELINE_BEFORE,
    BOUNDARY,
    GUIDE,
    LEVEL_DASHES,
    REFERENCE,
    pin_stroke,
)
from playground.text import text
from playground.text.numbers import number, percent
from playground.training.run import Run
from playground.training.settings import Settings

FEW_POINTS = 40


@dataclass
class MainPlot:
    results: Results
    plane: Plane
    steps: Array
    playback: Playback | None
    extras: Extras
    editable: bool
    probe: Array | None
    layers: list[Json] = field(default_factory=list)
    legend: list[Json] = field(default_factory=list)
    has_boundary: bool = True

    @cached_property
    def heights(self) -> Heights:
        return Heights.of(self.extras.h_scale, self.results.run, self.plane)

    @cached_property
    def class_heights(self) -> list[float]:
        return self.heights.of_classes(self.results.sample)

    def panel(self) -> Json:
        results, plane, playback = self.results, self.plane, self.playback
        if playback:
            self._model(playback)
            if playback.run.is_binary and not (plane.level or results.pins):
                self._levels(playback)
            self._other_runs()
            canvas = Canvas(results, plane, self.heights, playback)
            for draw in (gaussians, *(OVERLAYS[name] for name in self.extras.framing.overlays)):
                self._add(draw(canvas))
        if results.settings.show_points and (counts := drawn_counts(results.sample)):
            self.layers.append(shares(counts, plane))
            about = text("legend.shares", name=results.sample.name_of(1))
            self.legend.append({"shape": "circle", "color": "class1", "text": about})
        elif results.settings.show_points:
            self._points()
        if playback:
            self._handles(playback)
        if crowd := self.extras.framing.crowd:
            self._add(class_guesses(crowd, plane))
        if sketch := self.extras.framing.sketch:
            self.layers += guess(sketch, plane)
        names = [self._axis_name(place) for place in plane.axes]
        y = parts.axis(names[-1], plane.extent[1])
        if plane.is_line:
            y = self.heights.axis(plane.extent[1])
        square = gallery.BUILT_IN.get(results.settings.dataset, gallery.Entry(None)).same_units
        x = parts.axis(names[0], plane.extent[0])
        framing = self.extras.framing
        looks = {
            "title": self._title(),
            "square": square,
            "clicks": not (framing.hides or framing.can_draw),
        }
        return parts.panel("plot", "main", x, y, self.layers, **looks)

    def _add(self, overlay: Overlay) -> None:
        self.layers += overlay.layers
        for style, words in overlay.legend:
            self._key(style, words)

    def _title(self) -> str:
        plane = self.plane
        level = [text("stage.level", name=level_name(plane.level))] if plane.level else []
        shown = len(plane.axes) + (len(plane.level[0].places) if plane.level else 0)
        about = text("stage.slice_case" if plane.through else "stage.slice")
        return " ".join(level + [about] * (shown < plane.sample.inputs))

    def _levels(self, playback: Playback) -> None:
        """With one small category off the axes, the model at each of its levels."""
        levels = [*self.plane.levels.values()]
        if len({category for category, _ in levels}) == 1 and len(levels) <= len(LEVEL_DASHES):
            for level, dash in zip(levels, LEVEL_DASHES, strict=False):
                plane, style = replace(self.plane, level=level), stroke("muted", 1.6, dash)
                self._overlay(playback.run, style, level_name(level), crossing=False, plane=plane)

    def _axis_name(self, place: int) -> str:
        name, letter = self.results.sample.input_names[place], symbol("x", place + 1)
        return name if name == letter else f"{letter}: {name}"

    def _key(self, style: Json, label: str | list[str]) -> None:
        self.legend.append({"stroke": style, "text": label})

    def _only(self, run: Run) -> int | None:
        """The class that is shown against the rest, if one is."""
        focus = self.results.settings.focus - 1
        return focus if 0 <= focus < len(run.data.classes) and not run.is_binary else None

    def _model(self, playback: Playback) -> None:
        results, run = self.results, playback.run
        only = self._only(run)
        scores = self.plane.field(playback, only)
        level = run.level(playback.threshold)
        shading = class_shading(results, playback, scores, only)
        self.layers.append(shading | {"reads": []} if self.extras.framing.hides else shading)
        self.has_boundary = self._is_divided(playback.end)
        self._uncertainty(run)
        if self.plane.is_line:
            self._curves(playback)
        self.layers.append(
            parts.contour(scores, [level], stroke("ink", 1.5) if self.plane.is_line else BOUNDARY)
        )
        name = model_name(results.settings)
        if results.settings.uses("loss") and results.settings.loss != Settings.loss:
            name = text("legend.with_loss", name=name, loss=text(f"loss.{run.loss.name}"))
        if only is not None:
            name = text("legend.one_class", name=results.sample.name_of(only))
        elif results.baseline:
            errors = playback.errors
            self._key(BOUNDARY, [text("legend.wrong", name=name, count=n) for n in errors])
            return
        elif playback.threshold != 0.5:
            name = text("legend.threshold", name=name, value=percent(playback.threshold))
        self._key(BOUNDARY, name)

    def _uncertainty(self, run: Run) -> None:
        if self.extras.band:
            self.layers += uncertainty.band(
                run, self.plane, self.heights, run.level(self.extras.threshold)
            )
            self._key(uncertainty.BAND, text("legend.band"))
        if self.extras.fan:
            self.layers += uncertainty.fan(self.extras.fan, self.plane, self.heights)
            self._key(uncertainty.FAN, text("legend.fan"))

    def _is_divided(self, playback: Playback) -> bool:
        """Does the last frame tell any two places apart?"""
        z = playback.scores(self.plane.grid(12)[0], last_only=True)[0]
        z = z[~np.isnan(z[:, 0])]
        # Descent towards θ = 0 stops a little short of it, which is no boundary either.
        run = playback.run
        has_residue = (
            run.history.stop == "flat" and run.steps and not any(run.settings.strengths.values())
        )
        return len(z) < 2 or bool(np.ptp(z, axis=0).max() > (1e-4 if has_residue else 1e-6))

    def _curves(self, playback: Playback) -> None:
        run, xs = playback.run, self.plane.ticks(LINE_SAMPLES)
        h = self.heights.of_scores(run, playback.scores(self.plane.embed(xs[:, None])))
        if not run.is_binary:
            for k, slot in enumerate(self.results.sample.present):
                self.layers.append(parts.curve(xs, h[..., k], stroke(f"class{slot}", 2.5)))
            return
        cut = self.heights.of_scores(run, np.full(2, run.level(playback.threshold)))
        self.layers.append(parts.curve(xs[[0, -1]], cut, GUIDE))
        self.layers.append(parts.curve(xs, h[..., 0], stroke("ink", 3)))
        self._threshold_label(playback, "ink", 1.3, self._label_sides[0])

    @cached_property
    def _label_sides(self) -> tuple[str, str]:
        """For the model's cut and the baseline's, facing away from each other."""
        runs = [run for run in (self.results.run, self.results.baseline) if run and run.has_theta]
        cuts = [run.crossing() for run in runs if run.theta.shape == (2,)]
        return ("right", "left") if len(cuts) == 2 and cuts[0] > cuts[1] else ("left", "right")

    def _threshold_label(self, playback: Playback, color: str, height: float, side: str) -> None:
        run = playback.run
        if run.has_theta and is_plain(run.features.terms) and self.results.sample.inputs == 1:
            flat = np.abs(run.theta_at(playback.steps)[:, 1]) * np.ptp(self.plane.extent[0]) < 1e-6
            at = np.where(flat, 0, run.crossing(playback.steps, playback.threshold))
            labels = ["" if none else number(x, 3) for x, none in zip(at, flat, strict=True)]
            self.layers.append(parts.label(at, height, labels, color, side))

    def _other_runs(self) -> None:
        results = self.results
        if results.baseline_before:
            name = text("legend.before_outlier" if results.has_outlier else "legend.before_edits")
            self._overlay(
                results.baseline_before,
                BASELINE_BEFORE,
                self._with_errors(name, results.baseline_before),
                crossing=False,
            )
        if line := results.baseline:
            self._overlay(line, BASELINE, self._with_errors(text("legend.line"), line))
            if results.baseline_before:
                self.legend.insert(-1, self.legend.pop())
            if self.plane.is_line:
                self._threshold_label(
                    Playback(line, self.steps[-1:]), "line", 1.3, self._label_sides[1]
                )
        is_numbered = self.extras.framing.panels is None  # a lesson's student has pinned nothing
        for pin, name in zip(results.pins, pin_names(results.experiment, is_numbered), strict=True):
            if pin.run and (plane := self._plane_of(pin.settings)):
                self._overlay(pin.run, pin_stroke(pin.number), name, plane=plane)
            elif pin.run:
                self._key(pin_stroke(pin.number), text("legend.other_inputs", name=name))
        if self.extras.reference:
            self._overlay(self.extras.reference, REFERENCE, "scikit-learn")

    def _plane_of(self, settings: Settings) -> Plane | None:
        """This plane among a pin's inputs, if it has those on the axes."""
        sample, names = self.results.sample_of(settings), self.results.sample.input_names
        if sample.input_names == names:
            return self.plane
        shown = [names[axis] for axis in self.plane.axes]
        if not (settings.dataset == self.results.settings.dataset == gallery.UPLOAD):
            return None
        if self.plane.level or not set(shown) <= set(sample.input_names):
            return None
        return Plane(sample, tuple(map(sample.input_names.index, shown)), self.plane.extent)

    @staticmethod
    def _with_errors(name: str, run: Run) -> str:
        return text("legend.wrong", name=name, count=run.wrong.sum())

    def _overlay(
        self, run: Run, style: Json, label: str, crossing: bool = True, plane: Plane | None = None
    ) -> None:
        playback, plane = (
            Playback(run, self.steps if run.steps else self.steps[-1:]),
            plane or self.plane,
        )
        if plane.is_line and run.is_binary:
            xs = plane.ticks(LINE_SAMPLES)
            h = self.heights.of_scores(run, playback.scores(plane.embed(xs[:, None])))[..., 0]
            self.layers.append(parts.curve(xs, h if run.steps else h[0], style))
            style = style | {"width": 1.5}
        if crossing or not plane.is_line:
            self.layers.append(parts.contour(plane.field(playback), [run.level()], style))
        self._key(style | {"width": max(style["width"], 2)}, label)

    def _points(self) -> None:
        results, sample = self.results, self.results.sample
        rows = sample.shown[self.plane.holds(sample.data.points[sample.shown])]
        points, slots = sample.data.points[rows][:, self.plane.axes], sample.slots[rows]
        y = np.array(self.class_heights)[slots] if self.plane.is_line else points[:, 1]
        marks = []
        if self.playback:
            marks.append(
                parts.mark(
                    self.playback.wrong(rows, self._only(self.playback.run)), "circle", "wrong"
                )
            )
            self.legend.append(
                {"shape": "circle", "color": "wrong", "text": text("legend.mistake")}
            )
        if results.baseline:
            marks.append(parts.mark(results.baseline.wrong[rows], "tick", "line"))
            self.legend.append(
                {"shape": "tick", "color": "line", "text": text("legend.line_mistake")}
            )
        if sample.is_test.any():
            self.legend.append(
                {"shape": "triangle-up", "color": "muted", "text": text("legend.test_point")}
            )
        ids = sample.ids[rows].astype(np.uint32)
        self.layers.append(
            parts.points(points[:, 0], y, slots, sample.is_test[rows], marks, ids=ids)
        )
        if len(rows) <= FEW_POINTS:  # a stack of points would pass for one
            stacks = Counter(zip(points[:, 0].tolist(), y.tolist(), strict=True))
            self.layers += [
                parts.label(x1, x2, f"×{count}", "ink", "below")
                for (x1, x2), count in stacks.items()
                if count > 1
            ]
        for row in np.flatnonzero(ids == OUTLIER_ID):
            name = text("stage.drag_outlier" if self._moves("outlier") else "stage.outlier")
            outlier = parts.label(points[row, 0], y[row], name, "ink", "below")
            self.layers.append(outlier | {"follows": OUTLIER_ID})

    def _moves(self, handle: str) -> bool:
        return self.editable and self.extras.framing.moves(handle)

    def _handles(self, playback: Playback) -> None:
        results, run = self.results, playback.run
        if self.editable and can_be_gripped(run):
            self.layers.append(grip(playback, self.plane.extent))
        for term in run.features.terms:
            if isinstance(term, Distance):
                (x1, x2), handle = term.landmark, ["landmarks", term.number - 1]
                self.layers.append(
                    parts.marker(
                        x1,
                        x2,
                        "ink",
                        "star",
                        text=term.name(),
                        handle=self._moves("landmarks") and handle,
                    )
                )
        if self.probe is not None:
            self.layers.append(self._probe(playback, self.probe))
        if (row := self.extras.picked_row) is not None:
            x, *rest = run.data.points[row, self.plane.axes]
            y = rest[0] if rest else self.class_heights[results.sample.slots[row]]
            self.layers.append(
                parts.marker(x, y, "test", "ring", text=text("stage.picked"), side="below")
            )

    def _probe(self, playback: Playback, at: Array) -> Json:
        name, (x, *rest) = "case" if self.extras.case else "probe", at[0, self.plane.axes]
        on_curve = self.heights.of_scores(playback.run, playback.scores(at))[:, 0, -1]
        y = rest[0] if rest else np.clip(np.nan_to_num(on_curve, nan=0.5), *self.plane.extent[1])
        handle = at.size <= 2 and (name == "case" or self._moves(name)) and [name, 0]
        words = text(f"stage.{name}")
        return parts.marker(x, y, "test", "diamond", text=words, side="above", handle=handle)
