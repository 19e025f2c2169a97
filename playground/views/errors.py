"""What the views that show standard errors share."""

from typing import Any

from playground.elements.content import Element, Row, Text
from playground.elements.inputs import Segments, action, for_setting, labelled
from playground.experiment.results import Results
from playground.scene.heights import can_be_rescaled
from playground.scene.plane import Plane
from playground.text import text
from playground.training.run import Run
from playground.training.settings import choices


def has_band(run: Run) -> bool:
    return run.is_binary and not run.inference.obstacle


def why_no_errors(run: Run) -> list[Element]:
    """With a button, if one change takes this obstacle away."""
    settings, obstacle = run.settings, run.inference.obstacle
    ways: dict[str | None, dict[str, Any]] = {
        "penalty": dict.fromkeys(settings.strengths, 0),
        "class_weight": {"class_weight": ""},
        "unfinished": {"optimizer": "newton"} if settings.optimizer != "newton" else {},
    }
    said = Text(run.inference.reason, "verdict")
    changes = ways.get(obstacle)
    return [said, action(f"mend_{obstacle}", lambda _: changes)] if changes else [said]


def scale_switch(results: Results, run: Run) -> list[Element]:
    if not can_be_rescaled(run, Plane.of(results.sample, results.settings)):
        return []
    options = labelled("h_scale", choices("h_scale"))
    switch = Segments(*for_setting("h_scale", results.settings), options, True, shows_label=False)
    return [Row([switch, Text(text("help.h_scale"))], align="center", wraps=False)]
