"""Who is doing the homework in this browser, and which of the course's records are theirs."""

import secrets
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import TypeVar

from playground import rules
from playground.classroom import hand_in
from playground.classroom.hand_in import HandIn
from playground.classroom.homework import NAME, Homework, Outline
from playground.classroom.samples import SEEDS, folded
from playground.lessons.lesson import Lesson
from playground.lessons.progress import MOST_STEPS, Progress
from playground.sharing import stored

T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class Student:
    name: str
    id: str = field(default_factory=lambda: secrets.token_hex(6))
    samples: Mapping[str, int] = field(default_factory=dict)  # by a lesson's scope and slug

    def scope(self, outline: Outline) -> str:
        return stored.digest(stored.dumps([*outline, folded(self.name)])) + ":"

    def lessons(self, homework: Homework) -> list[Lesson]:
        """Still on the samples that they were written for."""
        scope = self.scope(homework.outline)
        return [replace(lesson, scope=scope) for lesson in homework.lessons]

    def sample_of(self, lesson: Lesson) -> int | None:
        return self.samples.get(lesson.scope + lesson.slug)

    def with_samples(self, scope: str, samples: Mapping[str, int]) -> "Student":
        scoped = {scope + slug: sample for slug, sample in samples.items()}
        return replace(self, samples={**self.samples, **scoped})

    def work(self, homework: Homework, progress: Progress) -> HandIn:
        scope = self.scope(homework.outline)
        steps = {key: record for key, record in progress.items() if not record.is_blank}
        samples = _within(scope, self.samples)
        return hand_in.made(homework, self.name, self.id, samples, _within(scope, steps))

    def encode(self) -> str:
        return stored.dumps([self.name, self.id, self.samples])

    @classmethod
    def decode(cls, words: str) -> "Student":
        rule = rules.record(NAME, NAME, rules.named(rules.whole(0, SEEDS), MOST_STEPS))
        return cls(*rules.checked("student", rule, stored.loads(words, "project_damaged")))


def _within(scope: str, values: Mapping[str, T]) -> dict[str, T]:
    return {key.removeprefix(scope): values[key] for key in values if key.startswith(scope)}
