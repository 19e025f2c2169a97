"""The file that a student hands in, which also carries their work to another device."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from typing import Any

from playground import limits, rules
from playground.classroom import homework as homeworks
from playground.classroom.homework import NAME, Homework, Outline, Sources
from playground.classroom.samples import SEEDS, candidates
from playground.errors import InputError
from playground.experiment.changes import Experiment
from playground.lessons import progress
from playground.lessons.lesson import Step
from playground.lessons.progress import Progress
from playground.sharing import stored

FORMAT, VERSION = "logistic-playground-hand-in", 1
CARRIED_BYTES = 100_000  # of the teacher's lessons; beyond it, the homework's file is needed too
_MOST_STEPS = limits.HOMEWORK_LESSONS * limits.LESSON_STEPS


@dataclass(frozen=True, eq=False)
class HandIn:
    name: str
    student: str  # random, to tell apart two students of one name
    saved: datetime
    outline: Outline
    sources: Sources
    samples: Mapping[str, int]  # by slug
    steps: Progress  # by keys with no scope


def proof_of(experiment: Experiment, step: Step) -> str:
    """As differences from the step's start, so that it is checked on its owner's sample."""
    settings = experiment.settings
    pins = [stored.to_json(pin, settings) for pin in experiment.pins]
    return stored.dumps(
        {"settings": stored.to_json(settings, step.experiment.settings), "pins": pins}
    )


def experiment_of(proof: str, step: Step) -> Experiment:
    values = rules.checked("proof", rules.table, stored.loads(proof, "project_damaged"))
    settings = stored.from_json(values.get("settings"), step.experiment.settings)
    pins = stored.pins_from_json(values.get("pins"), settings)
    return replace(step.experiment, settings=settings, pins=pins)


def made(
    homework: Homework, name: str, student: str, samples: Mapping[str, int], steps: Progress
) -> HandIn:
    is_small = sum(len(each.encode()) for each in homework.sources.values()) <= CARRIED_BYTES
    sources = homework.sources if is_small else {}
    return HandIn(name, student, datetime.now(UTC), homework.outline, sources, samples, steps)


def encode(work: HandIn) -> bytes:
    content = {
        "format": FORMAT,
        "version": VERSION,
        "name": work.name,
        "student": work.student,
        "saved": work.saved.isoformat(timespec="milliseconds"),
        "homework": homeworks.to_json(work.outline, work.sources),
        "samples": work.samples,
        "steps": {key: progress.to_json(record) for key, record in work.steps.items()},
    }
    return stored.dumps(content).encode()


def decode(content: bytes) -> HandIn:
    values = stored.file_values(content, FORMAT, VERSION, limits.HAND_IN_MEGABYTES, "not_a_hand_in")

    def part(name: str, rule: rules.Rule) -> Any:
        try:
            return rule(values[name])
        except (KeyError, rules.RefusedError):
            raise InputError.of("stored_part", part=name) from None

    work = HandIn(
        part("name", _name),
        part("student", NAME),
        part("saved", _time),
        *homeworks.from_json(values.get("homework")),
        part("samples", rules.named(rules.whole(0, SEEDS), limits.HOMEWORK_LESSONS)),
        part("steps", rules.named(progress.record_from, _MOST_STEPS)),
    )
    if not set(work.samples.values()) <= {0, *candidates(work.name) * work.outline.own_samples}:
        raise InputError.of("other_sample")
    return work


def _name(value: Any) -> str:
    if name := " ".join(NAME(value).split()):
        return name
    raise rules.RefusedError


def _time(value: Any) -> datetime:
    try:
        return datetime.fromisoformat(rules.words(value)).astimezone(UTC)
    except (ValueError, OverflowError):
        raise rules.RefusedError from None
