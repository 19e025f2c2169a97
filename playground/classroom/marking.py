"""Marking one homework. Nothing that a file claims is believed: each goal is run again."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple, TypeVar

from playground.classroom.hand_in import experiment_of
from playground.classroom.homework import Homework
from playground.classroom.samples import can_vary, sampled
from playground.classroom.submissions import Submission
from playground.errors import InputError
from playground.experiment.cache import Cache
from playground.experiment.results import Results
from playground.lessons.answers import Guess
from playground.lessons.lesson import Lesson, Step
from playground.lessons.progress import Record, key_of, record_of
from playground.training.loop import Progress

T = TypeVar("T")
Goal = Literal["met", "shown", "refuted", "open"]


class Answered(NamedTuple):
    guess: Guess  # empty if the question was skipped
    is_right: bool


class StepMark(NamedTuple):
    first: Answered | None
    final: Answered | None
    goal: Goal | None  # None if the step has none
    written: str

    @property
    def has_predicted(self) -> bool:
        return bool(self.final and self.final.guess)


class Mark(NamedTuple):
    submission: Submission
    steps: dict[str, StepMark]  # by key, in the homework's order


@dataclass(eq=False)
class Marker:
    """It remembers each verdict, since a class reaches the same few states on the same data."""

    homework: Homework
    progress: Progress = lambda _: None
    _verdicts: dict[Hashable, Any] = field(default_factory=dict)

    def mark(self, submission: Submission) -> Mark:
        work, steps = submission.work, {}
        for original in self.homework.lessons:
            lesson, fits = sampled(original, work.samples.get(original.slug, 0)), Cache()
            for at in range(len(lesson.steps)):
                record = record_of(work.steps, lesson, at)
                steps[key_of(lesson, at)] = self._step(lesson, at, record, fits)
        return Mark(submission, steps)

    def _step(self, lesson: Lesson, at: int, record: Record, fits: Cache) -> StepMark:
        step = lesson.steps[at]

        def once(question: Hashable, decide: Callable[[], T]) -> T:
            key = key_of(lesson, at), lesson.sample * can_vary(step), question
            if key not in self._verdicts:
                self._verdicts[key] = decide()
            verdict: T = self._verdicts[key]
            return verdict

        def answered(guess: Guess | None) -> Answered | None:
            if guess is None or not (answer := step.answer):
                return None
            start = Results(step.experiment, fits, self.progress)
            return Answered(guess, once(guess, lambda: answer.is_right(guess, start)))

        goal: Goal = "shown" if record.is_met and record.was_shown else "open"
        if record.proof:
            is_met = once(record.proof, lambda: self._holds(step, record.proof, fits))
            goal = "met" if is_met else "refuted"
        return StepMark(
            answered(record.first),
            answered(record.final),
            goal if step.goal else None,
            record.written.strip() if step.write else "",
        )

    def _holds(self, step: Step, proof: str, fits: Cache) -> bool:
        try:
            return step.is_met(Results(experiment_of(proof, step), fits, self.progress))
        except InputError:
            return False
