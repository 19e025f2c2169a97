"""The cost against the step."""

import numpy as np

from playground.experiment.results import Results
from playground.learn import Array
from playground.scene import parts
from playground.scene.parts import Json, stroke
from playground.scene.playback import Playback, key_steps
from playground.scene.strokes import pin_stroke
from playground.text import text
from playground.text.numbers import number
from playground.training.run import Run

CURVE_POINTS = 300


def curve_steps(costs: Array) -> Array:
    """Steps enough for a curve. Each stretch keeps its lowest and highest, so no bounce hides."""
    last, stride = len(costs) - 1, 2 * len(costs) // CURVE_POINTS + 1
    stretches = costs[: len(costs) // stride * stride].reshape(-1, stride)
    ends = np.arange(len(stretches)) * stride + [stretches.argmin(axis=1), stretches.argmax(axis=1)]
    return np.unique(np.r_[np.arange(min(last, 40)), ends.ravel(), last])


def cost_name(run: Run) -> str:
    """Costs are comparable only if they have the same name."""
    name = text(f"loss.{run.loss.name}")
    name = text("loss.balanced", name=name) if run.settings.is_balanced else name
    is_summed = run.outputs > 1 and not run.loss.hypothesis.is_joint
    return text("loss.summed", name=name, count=run.outputs) if is_summed else name


def cost_panels(results: Results, playback: Playback, steps: Array) -> list[Json]:
    """One panel for each loss among the runs on the playhead."""
    groups = {cost_name(playback.run): [(playback.run, stroke("ink", 2.2), text("stage.training"))]}
    for pin in results.pins:
        if pin.run:
            entry = (pin.run, pin_stroke(pin.number), text("compare.pin", number=pin.number))
            groups.setdefault(cost_name(pin.run), []).append(entry)
    last = max(1, *(run.steps for runs in groups.values() for run, _, _ in runs))
    panels: list[Json] = []
    for name, runs in groups.items():
        if not any(run.steps for run, _, _ in runs):
            continue
        layers, hover, peaks = [], [], []
        sides = ["above", "below"]  # for the names of the test and the training curve
        if runs[0][0] is playback.run and playback.test:
            # A still has one frame, but shows the whole curve.
            whole = playback if len(steps) > 1 else Playback(playback.run, key_steps(last))
            assert whole.test
            costs, now, style = whole.test[1], playback.test[1], stroke("test", 2.2, (5, 3))
            sides = sides if costs[-1] > playback.run.costs[-1] else sides[::-1]
            layers += _trace(
                whole.steps, costs, playback.steps, now, style, text("stage.test"), sides[0]
            )
            hover.append({"label": text("stage.test"), "values": [number(c) for c in now]})
            peaks.append(min(costs.max(), 10 * playback.run.costs.max()))
        for run, style, label in runs:
            drawn, at = curve_steps(run.costs), np.minimum(steps, run.steps)
            if not run.steps:
                layers.append(parts.curve([0, last], [run.costs[0]] * 2, style))
            caption = label if run is playback.run and playback.test else ""
            layers += _trace(drawn, run.costs[drawn], at, run.costs[at], style, caption, sides[1])
            hover.append({"label": label, "values": [number(c) for c in run.costs[at]]})
            peaks.append(run.costs[drawn].max())
        x = parts.axis(text("stage.step"), (0, last), whole=True)
        top = min(max(*peaks, 1e-9), 1e140)
        # Room for the curves' names. The lower takes its place first, so the two stay in order.
        y = parts.axis("J", (-0.08 * top, 1.2 * top) if playback.test else (0, 1.08 * top))
        layers.sort(key=lambda layer: (layer["kind"] == "marker", layer.get("side") == "above"))
        title = text("stage.cost_title", loss=name)
        panels.append(
            parts.panel(f"cost-{len(panels)}", "side", x, y, layers, title=title, timeline=hover)
        )
    return panels


def _trace(
    steps: Array, costs: Array, at: Array, now: Array, style: Json, label: str, side: str
) -> list[Json]:
    return [
        parts.curve(steps, costs, style | {"opacity": 0.22}),
        parts.curve(steps, costs, style, steps),
        parts.marker(at, now, style["color"], "dot", text=label, side=side),
    ]
