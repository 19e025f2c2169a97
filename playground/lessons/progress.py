"""How far a student has come in each step. The browser keeps it; see docs/links-and-files.md."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from playground import limits, rules
from playground.data.drawing import COORDINATE
from playground.lessons.answers import Guess
from playground.lessons.lesson import Lesson, Step

VERSION = 1
MOST_STEPS = 10_000


class Record(NamedTuple):
    edition: int = 0  # counts its changes, so that of two tabs' records the later one wins
    guess: Guess | None = None  # None until the student commits, skips or asks why
    was_seen: bool = False
    lines: int = 1  # of the derivation, that are on show
    is_met: bool = False  # the goal, at any time
    was_shown: bool = False  # the solution
    # The rest outlasts a restart of the step.
    first: Guess | None = None
    final: Guess | None = None
    written: str = ""
    proof: str = ""  # in homework, the state in which the student met the goal, as JSON

    @property
    def is_blank(self) -> bool:
        return self == Record(self.edition)

    @property
    def effort(self) -> tuple[int, int]:
        """By which to choose between two devices' records."""
        return sum(map(bool, (self.was_seen, self.final, self.written, self.proof))), self.edition

    def restarted(self) -> "Record":
        return self._replace(guess=None, lines=1, is_met=False, was_shown=False)

    def is_hidden(self, step: Step) -> bool:
        return bool(step.answer) and self.guess is None

    def has_earned(self, step: Step) -> bool:
        """Its explanation. A step that asks for no answer gives that on request."""
        if not step.answer:
            return self.is_met or self.guess is not None
        return self.guess is not None and (self.is_met or not step.goal)

    def counts(self, step: Step) -> bool:
        """In homework: with all that the step is marked for."""
        asked = (
            (step.answer, self.final),
            (step.goal, self.proof),
            (step.write, self.written.strip()),
        )
        return self.was_seen and all(given for is_asked, given in asked if is_asked)

    def is_done(self, step: Step) -> bool:
        if not self.was_seen or (step.write and not self.written.strip()):
            return False
        is_read = self.lines >= len(step.derivation) and (self.is_met or not step.goal)
        return is_read and (self.has_earned(step) or not (step.answer or step.explanation.words))


Progress = Mapping[str, Record]
_GUESS = rules.optional(rules.many(COORDINATE, 4))
RULES: dict[str, rules.Rule] = {
    "edition": rules.whole(0, 2**31),
    "guess": _GUESS,
    "was_seen": rules.flag,
    "lines": rules.whole(1, 99),
    "is_met": rules.flag,
    "was_shown": rules.flag,
    "first": _GUESS,
    "final": _GUESS,
    "written": rules.words_up_to(limits.WRITTEN_CHARACTERS),
    "proof": rules.words_up_to(1_000_000),
}


def key_of(lesson: Lesson, step: int) -> str:
    return f"{lesson.scope}{lesson.slug}/{step + 1}"


def record_from(values: Any) -> Record:
    known = {name: value for name, value in rules.table(values).items() if name in RULES}
    return Record(**{name: RULES[name](value) for name, value in known.items()})


def to_json(record: Record) -> dict[str, Any]:
    usual = Record()._asdict()
    return {name: value for name, value in record._asdict().items() if value != usual[name]}


def record_of(progress: Progress, lesson: Lesson, step: int) -> Record:
    record, answer = progress.get(key_of(lesson, step), Record()), lesson.steps[step].answer
    guesses = filter(None, (record.guess, record.first, record.final))
    is_stale = answer and not all(map(answer.fits, guesses))
    return Record(record.edition, written=record.written) if is_stale else record


def steps_done(progress: Progress, lesson: Lesson) -> list[bool]:
    is_done = Record.counts if lesson.scope else Record.is_done
    return [is_done(record_of(progress, lesson, at), step) for at, step in enumerate(lesson.steps)]


def cleared(progress: Progress) -> Progress:
    """Blank records, and not none, so that they replace those in the browser."""
    return {key: Record(record.edition + 1) for key, record in progress.items()}


def merged(progress: Progress, stored: Any) -> Progress:
    """With those of a browser's records that are newer. Damaged ones are passed over."""
    newer = {}
    for key, values in [*stored.items()][:MOST_STEPS] if isinstance(stored, dict) else ():
        try:
            record = record_from(values)
            if record.edition > progress.get(rules.words(key), Record()).edition:
                newer[key] = record
        except rules.RefusedError:
            continue
    return {**progress, **newer} if len(progress) < MOST_STEPS else progress
