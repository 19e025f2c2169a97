"""Why a run stopped, in plain words."""

import numpy as np

from playground.text import text
from playground.training.run import Run


def why_it_stopped(run: Run) -> tuple[str, str]:
    """Why the run stopped, and whether that is "fine" or calls for "attention"."""
    settings, outcome = run.settings, run.outcome
    if not settings.is_trained:
        key = "closed_form" if settings.chosen_model.minimises_a_cost else "generative"
    elif settings.by_hand:
        key = "by_hand"
    elif outcome == "converged":
        key = "converged" if run.steps else "flat_start"
    elif outcome == "separable":
        clean = not run.wrong[~run.is_test].any()
        key = "separable" if clean else "partly_separable"
    elif outcome == "stalled":
        has_plateau = not run.loss.is_convex
        key = "stuck" if settings.layers else "plateau" if has_plateau else "precision"
    elif outcome == "step_limit":
        key = _unfinished(run)
    else:
        key = outcome
    wrong = int(run.wrong[~run.is_test].sum())
    words = text(f"status.{key}", steps=steps_in_words(run.steps), wrong=wrong)
    calm = key in ("closed_form", "generative", "by_hand", "converged", "step_limit", "noisy")
    return words, "fine" if calm else "attention"


def steps_in_words(steps: int) -> str:
    return text("stage.one_step") if steps == 1 else text("stage.steps", count=f"{steps:,}")


def _unfinished(run: Run) -> str:
    if run.out_of_work:
        return "out_of_work"
    if not (np.diff(run.costs[-20:]) > 1e-9).any():
        return "step_limit"
    if run.history.passes[-1] < run.steps - 0.5:
        return "noisy"
    return "bouncing" if run.settings.chosen_optimizer.move_formula else "step_limit"
