"""Changes that might mend each kind of trouble, likeliest first. remedy.py tries them."""

from collections.abc import Callable, Iterator
from itertools import islice
from typing import Any, NamedTuple

from playground import limits
from playground.learn.features import is_plain
from playground.learn.optimizers import OPTIMIZERS
from playground.training.design import usable_terms
from playground.training.diagnosis import Trouble
from playground.training.run import Run
from playground.training.settings import Settings

FEW_STEPS = 100
NETWORKS = ((8,), (8, 8, 8))


class Idea(NamedTuple):
    cause: str  # what it would show, if it worked: a key under [cause], if not said already
    changes: dict[str, Any]


Ideas = Iterator[Idea]


def _round(value: float) -> float:
    return float(f"{value:.1g}")


def _rates(run: Run, factors: tuple[float, ...]) -> Ideas:
    """Smaller or larger ones, beginning with the optimizer's own if that lies the same way."""
    settings, is_larger = run.settings, factors[0] > 1
    if settings.uses("learning_rate"):
        rate = (min if is_larger else max)(rate for rate, _ in settings.legs)
        usual = settings.chosen_optimizer.learning_rate or rate
        start = max(rate, usual) if is_larger else min(rate, usual)
        for new in [start] * (start != rate) + [_round(start * factor) for factor in factors]:
            yield Idea("rate_small" if is_larger else "rate_large", {"learning_rate": new})


def _scaling(run: Run) -> Ideas:
    if run.settings.uses("scale") and not run.settings.scale:
        yield Idea("unscaled", {"scale": True})


def _optimizers(run: Run) -> Ideas:
    if run.settings.uses("optimizer"):
        names = ("adam", "lbfgs") if run.has_hidden_layers else ("newton", "lbfgs")
        yield from (Idea("optimizer", {"optimizer": name}) for name in names if name in OPTIMIZERS)


def _less_penalty(run: Run) -> Ideas:
    for name, strength in run.settings.strengths.items():
        if strength and run.settings.uses(name):
            weaker = [each for each in (1.0, 0.1, 0.01, 0.0) if each <= strength / 10]
            yield from (Idea("penalty_large", {name: each}) for each in weaker)


def _starts(run: Run) -> Ideas:
    settings = run.settings
    if settings.start:
        yield Idea("start", {"start": ()})
    if run.has_hidden_layers:
        seeds = ((settings.weights_seed + count) % 2**32 for count in (1, 2, 3))
        yield from (Idea("start", {"weights_seed": seed}) for seed in seeds)


def _usual_loss(run: Run) -> Ideas:
    if run.settings.uses("loss"):
        yield Idea("loss", {"loss": Settings.loss})


def _features(run: Run) -> Ideas:
    settings, usable = run.settings, usable_terms(run.data.groups)
    is_line = is_plain(run.features.terms) and run.has_theta
    cause = "line" if is_line else "features"
    for wanted in (("x1", "x2"), ("x1x1", "x2x2"), ("x1x2",)):
        added = [name for name in wanted if name in usable and name not in settings.terms]
        if added and settings.uses("terms"):
            yield Idea(
                "features" if "x1" in wanted else cause, {"terms": (*settings.terms, *added)}
            )
    degrees = [degree for degree in (2, 3, 4, 6, 8, 10) if degree > settings.degree]
    yield from (
        Idea(cause, {"degree": degree}) for degree in degrees[: 2 if settings.layers else 6]
    )


def _more_units(run: Run) -> Ideas:
    if run.settings.uses("hidden"):
        now = run.settings.layers
        cause = "network_small" if now else "line" if is_plain(run.features.terms) else "features"
        larger = [*(each for each in NETWORKS if sum(each) > sum(now)), (limits.UNITS,) * len(now)]
        yield from (Idea(cause, {"hidden": layers}) for layers in larger if layers)


def _usual_model(run: Run) -> Ideas:
    yield Idea("model", {"model": Settings.model})


def _more_steps(run: Run) -> Ideas:
    if run.settings.uses("steps") and not run.out_of_work:
        yield Idea("steps", {"steps": min(max(10 * run.steps, Settings.steps), 30_000)})


def _overshooting(run: Run) -> Ideas:
    if run.settings.more:
        yield Idea("more", {"more": ()})
    yield from (idea._replace(cause="unscaled_steep") for idea in _scaling(run))
    yield from _rates(run, (0.3, 0.1, 0.01, 1e-3, 1e-4))
    yield from (idea._replace(cause="penalty_steep") for idea in _less_penalty(run))
    yield from _optimizers(run)


def _crawling(run: Run) -> Ideas:
    if run.steps < FEW_STEPS:
        yield from _more_steps(run)
    larger = _rates(run, (3, 10, 100))
    yield from islice(larger, 1 if run.settings.scale else 0)
    yield from _scaling(run)
    yield from larger
    yield from _rates(run, (0.3,))
    yield from _optimizers(run)
    yield from _more_steps(run)
    if run.has_hidden_layers:  # it may be crawling because there is nowhere better to go
        yield from _stuck(run)


def _stuck(run: Run) -> Ideas:
    yield from _scaling(run)
    yield from _less_penalty(run)
    yield from islice(_rates(run, (0.3,)), 1)
    yield from _usual_loss(run)
    yield from _starts(run)
    if run.has_hidden_layers:
        yield from _more_units(run)
        yield from _features(run)
    yield from _optimizers(run)


def _too_simple(run: Run) -> Ideas:
    if run.has_hidden_layers:
        yield from _stuck(run)
        return
    yield from _less_penalty(run)
    yield from _usual_model(run)  # before the features are blamed
    yield from _features(run)
    yield from _more_units(run)


def _more_penalty(run: Run, cause: str, strengths: tuple[float, ...]) -> Ideas:
    if run.settings.uses("l2"):
        yield from (Idea(cause, {"l2": each}) for each in strengths if each > run.settings.l2)


def _overfitting(run: Run) -> Ideas:
    yield from _more_penalty(run, "overfit", (1.0, 0.1, 10.0))
    lower = (degree for degree in (3, 2, 1) if degree < run.settings.degree)
    yield from (Idea("overfit", {"degree": degree}) for degree in lower)
    if sum(run.settings.layers) > 4:
        yield Idea("overfit", {"hidden": (4,)})


# A rare class is not among them: its threshold depends on prices that only the user knows.
IDEAS: dict[Trouble, Callable[[Run], Ideas]] = {
    "diverged": _overshooting,
    "rose": _overshooting,
    "bounced": _overshooting,
    "crawled": _crawling,
    "stalled": _stuck,
    "poor": _too_simple,
    "unsure": _less_penalty,
    "overfit": _overfitting,
    "separable": lambda run: _more_penalty(run, "", (1.0, 0.1, 0.01, 1e-3, 1e-4)),
}
