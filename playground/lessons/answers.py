"""The kinds of guess that a question can ask for, and how each is judged.

A guess is a few numbers: the place of a choice, a number, or places on the plot. Each is judged on
the run with which its step begins.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

import numpy as np

from playground import limits
from playground.errors import InputError, brief
from playground.experiment.results import Results
from playground.learn.features import is_plain
from playground.lessons.prose import Prose, Quantity, quantity
from playground.text import text
from playground.text.numbers import number, numbers, typed_number

Guess = tuple[float, ...]  # empty if the question was skipped
LETTERS = "ABCDEF"  # of choices


class Verdict(NamedTuple):
    is_right: bool
    comparison: str  # the guess beside the truth


class Answer(ABC):
    clicks: ClassVar[int] = 0  # on the plot, to give it

    def fits(self, guess: Guess) -> bool:
        """A browser may keep a guess from before the lesson was edited."""
        return len(guess) == max(1, 2 * self.clicks)

    def is_right(self, guess: Guess, start: Results) -> bool:
        return self.judge(guess, start).is_right

    @abstractmethod
    def judge(self, guess: Guess, start: Results) -> Verdict: ...

    @abstractmethod
    def replies(self, guess: Guess) -> list[Prose]: ...


class Option(NamedTuple):
    words: Prose
    reply: Prose
    is_right: bool


@dataclass(frozen=True)
class Choices(Answer):
    options: tuple[Option, ...]

    @property
    def right(self) -> Option:
        return next(option for option in self.options if option.is_right)

    def fits(self, guess: Guess) -> bool:
        return len(guess) == 1 and guess[0] in range(len(self.options))

    def _chosen(self, guess: Guess) -> Option:
        return self.options[int(guess[0])] if guess else self.right

    def is_right(self, guess: Guess, start: Results) -> bool:
        return bool(guess) and self._chosen(guess).is_right

    def judge(self, guess: Guess, start: Results) -> Verdict:
        chosen, right = (each.words.filled(start) for each in (self._chosen(guess), self.right))
        is_right = self.is_right(guess, start)
        return Verdict(is_right, _compared(chosen if guess and not is_right else "", right))

    def replies(self, guess: Guess) -> list[Prose]:
        chosen = self._chosen(guess)
        return [*[chosen.reply] * (not chosen.is_right), self.right.reply]


@dataclass(frozen=True)
class Estimate(Answer):
    """Right if it is `within` so much of the truth."""

    truth: tuple[Quantity, ...]
    within: float
    remark: Prose

    def true_values(self, start: Results) -> tuple[float, ...]:
        """Empty if the run has no such numbers."""
        values = [each.of(start) for each in self.truth]
        return () if None in values else tuple(value or 0.0 for value in values)

    def replies(self, guess: Guess) -> list[Prose]:
        return [self.remark]


@dataclass(frozen=True)
class Amount(Estimate):
    unit: str = ""

    def read(self, words: str) -> Guess:
        """Also 3/7 or 4:1. A percentage and a share are each understood in place of the other."""
        bare = words.strip().removesuffix("%").removesuffix("％").replace(":", "/")
        top, _, bottom = (typed_number(part) for part in bare.partition("/"))
        is_whole = top is not None and (bottom or "/" not in bare)
        value, has_sign = (top or 0) / (bottom or 1), words.strip().endswith(("%", "％"))
        if self.unit != "%":
            value /= 100 if has_sign else 1
        elif not has_sign and 0 < value <= 1:
            value *= 100
        if not (is_whole and abs(value) <= limits.LARGEST_NUMBER):
            raise InputError.of("guess_number", words=brief(words))
        return (value,)

    def judge(self, guess: Guess, start: Results) -> Verdict:
        truth = next(iter(self.true_values(start)), None)
        is_right = bool(guess) and truth is not None and abs(guess[0] - truth) <= self.within + 1e-9
        said = number(guess[0]) + self.unit if guess else ""
        return Verdict(is_right, _compared(said, number(truth, 3) + self.unit))


@dataclass(frozen=True)
class Place(Estimate):
    """If the truth is one number, only how far across it is counts."""

    clicks = 1

    def judge(self, guess: Guess, start: Results) -> Verdict:
        truth = self.true_values(start)
        guess = guess[: len(truth)]
        is_right = bool(guess) and np.linalg.norm(np.subtract(guess, truth)) <= self.within
        said, true = (
            numbers(np.round(each, 2), 3) if each[1:] else _single(each) for each in (guess, truth)
        )
        return Verdict(bool(is_right), _compared(said, true))


@dataclass(frozen=True)
class Line(Estimate):
    """The truth is the run's straight boundary. Both ends of the guess must be near it."""

    clicks = 2
    BOUNDARY = tuple(quantity(f"theta{j}") for j in range(3))

    def true_values(self, start: Results) -> tuple[float, ...]:
        """Where they give 0. Empty unless the boundary is a line on a plot of two inputs."""
        run, theta = start.run, super().true_values(start)
        if not (run and theta and start.sample.inputs == len(run.features.terms) == 2):
            return ()
        level = run.level(start.settings.threshold)
        return (theta[0] - level, *theta[1:]) if is_plain(run.features.terms) else ()

    def judge(self, guess: Guess, start: Results) -> Verdict:
        if not (theta := self.true_values(start)):
            return Verdict(False, text("lesson.no_line"))
        if not guess:
            return Verdict(False, text("lesson.true_line"))
        scores = theta[0] + np.reshape(guess, (2, 2)) @ theta[1:]
        is_right = np.abs(scores).max() <= self.within * np.linalg.norm(theta[1:])
        return Verdict(bool(is_right), text("lesson.both_lines"))

    def places(self, start: Results) -> Guess:
        """Two on the true line, the first near the middle of the plot."""
        intercept, *weights = self.true_values(start) or (0, 0, 0)
        normal, middle = np.array(weights), start.sample.ranges.mean(axis=1)
        if not normal.any():
            return ()
        foot = middle - normal * (intercept + normal @ middle) / (normal @ normal)
        along = normal[::-1] * [1, -1] / np.linalg.norm(normal) * np.ptp(start.sample.ranges) / 8
        return (*(foot + along).tolist(), *foot.tolist())


def _single(values: Guess) -> str:
    return number(values[0], 3) if values else ""


def _compared(said: str, truth: str) -> str:
    return (
        text("lesson.said", guess=said, truth=truth) if said else text("lesson.truth", truth=truth)
    )
