"""The diagnosis in plain words: why a run stopped, and how well it does."""

from typing import Literal, NamedTuple

from playground.scene.names import class_names
from playground.text import sentences, text
from playground.text.numbers import number, percent
from playground.training.diagnosis import Fit, fit_trouble
from playground.training.run import Run


class Status(NamedTuple):
    words: str
    tone: Literal["good", "plain", "attention"]


def status(run: Run, threshold: float = 0.5) -> Status:
    """Its counts are those at this threshold, as the stage's are."""
    fit, names = Fit.of(run, threshold), class_names(run)
    training, fitting = run.training_trouble, fit_trouble(run, fit)
    is_by_hand = run.settings.by_hand and run.settings.is_trained
    keys = ["by_hand"] if is_by_hand else _how_it_ended(run)
    if fitting and not (training or is_by_hand):
        if fitting == "overfit" and not fit.is_worse_on_test:
            keys.append("too_sure")
        elif fitting in ("poor", "rare"):
            keys += [
                "poor" if threshold == 0.5 else "poor_threshold",
                *["rare"] * (fitting == "rare"),
            ]
        else:
            keys.append(fitting)
        keys += ["balanced"] * (run.settings.is_balanced and keys[-1] not in ("too_sure", "unsure"))
    values = {
        "steps": steps_in_words(run.steps),
        "first": number(run.costs[0], 3),
        "cost": number(run.costs[-1], 3),
        "wrong": f"{run.wrong_at(threshold)[~run.is_test].sum():,}",
        "points": f"{(~run.is_test).sum():,}",
        "accuracy": percent(1 - fit.wrong / fit.points),
        "commonest": names[fit.commonest],
        "share": percent(1 - fit.commonest_wrong / fit.points),
    }
    if fit.test_points:
        values["test"] = percent(1 - fit.test_wrong / fit.test_points)
    if not is_by_hand and {"short", "plateau", "crawled"} & set(keys):
        digits = next(
            (d for d in range(3, 9) if number(run.lowest, d) != number(run.costs[-1], d)), 9
        )
        values |= {"cost": number(run.costs[-1], digits), "lowest": number(run.lowest, digits)}
    if "rare" in keys:
        is_rare = ~run.is_test & (run.data.y != fit.commonest)
        found = (is_rare & ~run.wrong_at(threshold)).sum()
        values |= {
            "rare": names[1 - fit.commonest],
            "found": f"{found:,}",
            "of": f"{is_rare.sum():,}",
        }
    if "one_separable" in keys:
        values["names"] = ", ".join(names[k] for k in run.optimum.separable)
    words = sentences(text(f"status.{key}", **values) for key in keys)
    if not is_by_hand and (training or fitting or run.outcome == "separable"):
        return Status(words, "attention")
    return Status(words, "good" if fit.is_good and fit.is_good_on_test else "plain")


def steps_in_words(steps: int) -> str:
    return text("stage.one_step") if steps == 1 else text("stage.steps", count=f"{steps:,}")


def _how_it_ended(run: Run) -> list[str]:
    """Keys of the sentences to say."""
    settings, trouble = run.settings, run.training_trouble
    if not settings.chosen_model.minimises_a_cost:
        return ["generative"]
    if run.outcome == "stalled":
        return [_stalled(run)]
    if trouble == "crawled":
        key = "unfinished" if run.has_hidden_layers else "crawled"
        return [key, "no_more_work"] if run.out_of_work else [key]
    if trouble:
        return [trouble, "overshoots"] if settings.has_rate else [trouble]
    if run.outcome == "separable":
        is_one_of_many = run.has_theta and run.outputs > 1 and not run.loss.hypothesis.is_joint
        if not is_one_of_many and (run.has_hidden_layers or not run.lowest):
            return ["separable", "unbounded"]
        return ["one_separable" if is_one_of_many else "partly_separable", "unbounded"]
    if run.outcome == "step_limit":
        has_batches = run.steps > 0 and run.history.passes[-1] < run.steps - 0.5
        return ["out_of_work" if run.out_of_work else "noisy" if has_batches else "step_limit"]
    if not settings.is_trained:
        return ["closed_form"]
    if not run.steps and run.history.stop == "flat":
        return ["flat_start"]
    is_lowest = run.has_theta and run.loss.is_convex and run.optimum.is_exact
    return ["converged" if is_lowest else "settled"]


def _stalled(run: Run) -> str:
    if run.has_hidden_layers:
        return "stuck"
    if run.lowest >= run.costs[-1] - 1e-7:
        return "unconfirmed"
    return "plateau" if not run.loss.is_convex and run.lowest < 0.8 * run.costs[-1] else "short"
