"""A lesson, as its file describes it. docs/lessons.md explains each field."""

from dataclasses import dataclass, field
from typing import NamedTuple

from playground.experiment.changes import Experiment
from playground.experiment.results import Results
from playground.lessons.answers import Answer
from playground.lessons.prose import Condition, Prose, hold
from playground.scene.framing import Framing


class Formula(NamedTuple):
    """LaTeX in our notation and, where that takes more than other letters, in Lee's."""

    ours: str
    lee: str


class Conclusion(NamedTuple):
    words: Prose
    when: tuple[Condition, ...]


class Deduction(NamedTuple):
    """One line of a derivation."""

    words: Prose
    formula: Formula
    numbers: str  # the same for the run on screen


@dataclass(frozen=True)
class Step:
    experiment: Experiment
    controls: tuple[str, ...]
    framing: Framing
    remedy: bool  # may the stage offer one?
    problem: Prose
    question: Prose
    answer: Answer | None
    before: Experiment | None  # whose model is shown until the student commits
    task: Prose
    hint: Prose
    goal: tuple[Condition, ...]
    solution: Experiment | None
    explanation: Conclusion  # of the run that meets the goal
    remarks: tuple[Conclusion, ...]  # on other runs that the controls lead to
    formula: Formula
    derivation: tuple[Deduction, ...]
    write: Prose  # a question to answer in words
    own_sample: bool  # may homework give each student one?
    assumes: tuple[Condition, ...]  # of the opening run, on any such sample

    @property
    def is_only_read(self) -> bool:
        return not (self.answer or self.goal or self.write or self.derivation[1:])

    def is_met(self, results: Results) -> bool:
        return bool(self.goal) and hold(self.goal, results)

    def conclusion(self, results: Results, is_earned: bool) -> Conclusion | None:
        """The first that is true of this run."""
        offered = (self.explanation, *self.remarks) if is_earned else self.remarks
        return next((each for each in offered if each.words and hold(each.when, results)), None)


@dataclass(frozen=True)
class Lesson:
    slug: str
    lecture: int = field(compare=False)  # 0 if it belongs to none
    order: int = field(compare=False)
    title: Prose = field(compare=False)
    takeaway: Prose = field(compare=False)
    steps: tuple[Step, ...] = field(compare=False, repr=False)
    source: str = field(default="", compare=False, repr=False)  # the text of its file
    scope: str = ""  # keeps progress in a homework apart from progress in the course
    sample: int = 0  # what a student's own sample adds to its seeds
