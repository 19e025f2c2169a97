"""How far a student has come in each step. The browser keeps it; see docs/links-and-files.md."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from playground import rules
from playground.data.drawing import COORDINATE
from playground.lessons.answers import Guess
from playground.lessons.lesson import Lesson, Step

VERSION = 1
MOST_STEPS = 2_000


class Record(NamedTuple):
    edition: int = 0  # counts its changes, so that of two tabs' records the later one wins
    guess: Guess | None = None  # None until the student commits, skips or asks why
    lines: int = 1  # of the derivation, that are on show
    is_met: bool = False  # the goal, at any time

    def is_hidden(self, step: Step) -> bool:
        return bool(step.answer) and self.guess is None

    def has_earned(self, step: Step) -> bool:
        """Its explanation. A step that asks for no answer gives that on request."""
        if not step.answer:
            return self.is_met or self.guess is not None
        return self.guess is not None and (self.is_met or not step.goal)

    def is_done(self, step: Step) -> bool:
        is_read = self.lines >= len(step.derivation)
        return is_read and (self.has_earned(step) or not (step.answer or step.explanation.words))


Progress = Mapping[str, Record]
_RECORD = rules.record(
    rules.whole(0, 2**31),
    lambda guess: guess if guess is None else rules.many(COORDINATE, 4)(guess),
    rules.whole(1, 99),
    rules.flag,
)


def key_of(lesson: Lesson, step: int) -> str:
    return f"{lesson.slug}/{step + 1}"


def record_of(progress: Progress, lesson: Lesson, step: int) -> Record:
    record, answer = progress.get(key_of(lesson, step), Record()), lesson.steps[step].answer
    is_stale = answer and record.guess and not answer.fits(record.guess)
    return Record(record.edition) if is_stale else record


def steps_done(progress: Progress, lesson: Lesson) -> list[bool]:
    return [record_of(progress, lesson, at).is_done(step) for at, step in enumerate(lesson.steps)]


def merged(progress: Progress, stored: Any) -> Progress:
    """With those of a browser's records that are newer. Damaged ones are passed over."""
    newer = {}
    for key, values in [*stored.items()][:MOST_STEPS] if isinstance(stored, dict) else ():
        try:
            record = Record(*_RECORD(values))
            if record.edition > progress.get(rules.words(key), Record()).edition:
                newer[key] = record
        except rules.RefusedError:
            continue
    return {**progress, **newer} if len(progress) < MOST_STEPS else progress
