"""A whole scene for the stage, from a study."""

from itertools import accumulate

import numpy as np

from playground.data.gallery import BUILT_IN
from playground.data.sample import decimals
from playground.learn import Array
from playground.study import Study
from playground.text import section, text
from playground.views import cost_plot, words
from playground.views.diagram import diagram
from playground.views.ending import ending
from playground.views.formula import hypotheses
from playground.views.landscape import landscape_panel
from playground.views.main_plot import MainPlot, class_heights
from playground.views.palette import COLORS, SHAPES
from playground.views.plane import Plane
from playground.views.playback import FRAMES, Playback, key_steps
from playground.views.scene import Json
from playground.views.spaces import by_score, feature_space


def compose(study: Study, held: Array | None = None, grid: int | None = None) -> Json:
    """With `held` axes, as during a drag, only the final fit is shown."""
    run, sample = study.run, study.sample
    plane = Plane.of(sample, study.settings.slice, held)
    steps = _frame_steps(study)[-1 if held is not None else 0 :]
    playback = Playback(run, steps, study.threshold) if run else None
    plot = MainPlot(study, plane, steps, playback, grid)
    panels: list[Json | None] = [plot.panel()]
    content: Json = {"status": study.prompt, "tone": "attention", "summary": study.prompt}
    if playback:
        if study.settings.view == "landscape" and study.settings.is_trained:
            panels.append(landscape_panel(playback))  # it needs the others' room
        else:
            panels += [diagram(study, plane, playback), feature_space(study, plane, playback)]
            panels.append(by_score(study, playback))
        panels += cost_plot.cost_panels(study, playback, steps)
        content = _in_words(study, playback, steps, plot.has_boundary)
    return content | {
        "steps": steps.tolist(),
        "panels": [panel for panel in panels if panel],
        "legend": plot.legend,
        "classes": [
            {"name": name, "present": slot in sample.present, "height": height}
            for slot, (name, height) in enumerate(
                zip(sample.class_names, class_heights(study), strict=True)
            )
        ],
        "points": len(sample.data),
        "editing": _editing(study, plane),
        "colors": COLORS,
        "shapes": SHAPES,
        "labels": section("control"),
    }


def _frame_steps(study: Study) -> Array:
    runs = [run for run in (study.run, *(pin.run for pin in study.pins)) if run]
    if not study.run:
        return np.zeros(1, dtype=int)
    sheets = sum(run.model.sizes[-1] for run in runs)
    heavy = sheets > 5 or study.run.model.size > 300 or len(study.sample.shown) > 1500
    settings = study.settings
    joins = accumulate([settings.steps, *(steps for _, steps in settings.more)])
    ends = (*(run.steps for run in runs), *joins)
    return key_steps(max(run.steps for run in runs), FRAMES // 2 if heavy else FRAMES, ends)


def _in_words(study: Study, playback: Playback, steps: Array, has_boundary: bool) -> Json:
    run, sample = playback.run, study.sample
    status, tone = ending(run)
    if not has_boundary and sample.inputs <= 2:
        status, tone = f"{status} {text('ending.no_boundary')}", "attention"
    if len(sample.shown) < len(sample.data):
        status += " " + text(
            "stage.sampled", shown=f"{len(sample.shown):,}", count=f"{len(sample.data):,}"
        )
    names = [sample.name_of(k) for k in range(len(sample.present))]
    readouts = cost_plot.readouts(study, playback, steps)
    summary = text(
        "stage.summary",
        model=words.model_name(study.settings),
        count=len(sample.data),
        classes=", ".join(names),
        accuracy=readouts[-1]["values"][-1],
        cost=words.number(run.costs[-1]),
    )
    return {
        "status": status,
        "tone": tone,
        "summary": f"{summary} {status}",
        "headline": _headline(study, playback),
        "readouts": readouts,
        "formula": hypotheses(run, playback.steps, names, study.settings.dataset not in BUILT_IN),
        "probe": cost_plot.probe_readings(study, playback),
    }


def _headline(study: Study, playback: Playback) -> str:
    """The baseline's lesson, said only while the numbers bear it out."""
    if not (study.baseline and study.ghost and study.has_outlier):
        return ""
    now, before = (int(run.wrong.sum()) for run in (study.baseline, study.ghost))
    ours = int(playback.errors[-1])
    model = words.model_name(study.settings)
    key = "stage.dragged" if now > max(before, ours) else "stage.not_dragged"
    return text(key, now=now, before=before, ours=ours, model=model)


def _editing(study: Study, plane: Plane) -> Json | None:
    sample = study.sample
    if sample.inputs > 2 or study.is_empty:
        return None
    return {
        "nextId": study.settings.drawing.next_id,
        "decimals": [decimals(width) for width in np.ptp(plane.extent, axis=1)],
        "flat": plane.is_line,
        "points": study.settings.show_points,
        "classes": sample.drawable_classes,
    }
