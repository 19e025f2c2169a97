"""A remedy in words: the cause that its trial showed, and what its button does."""

from playground.experiment.remedy import Remedy
from playground.learn.features import TERMS
from playground.scene.parts import Json
from playground.scene.status import status
from playground.text import text
from playground.text.numbers import number, percent
from playground.training.run import Run


def advice(run: Run, remedy: Remedy) -> Json:
    ((name, value),) = remedy.idea.changes.items()
    if name == "terms":
        added = [TERMS[term].name() for term in value if term not in run.settings.terms]
        value = text("remedy.both", first=added[0], second=added[1]) if added[1:] else added[0]
    elif isinstance(value, tuple):
        value = "-".join(map(str, value))
    elif isinstance(value, str):
        value = text(f"{name}.{value}")
    else:
        value = f"{value:,}" if isinstance(value, int) else number(value)
    trial, cause = remedy.run, remedy.idea.cause and text(f"cause.{remedy.idea.cause}")
    result = {"cost": number(trial.costs[-1], 3), "accuracy": percent(trial.accuracy())}
    return {
        "cause": "" if cause in status(run).words else cause,
        "action": text(f"remedy.{name}", value=value),
        "result": text("remedy.tried", **result),
    }
