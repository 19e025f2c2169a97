"""Reading a lesson's file, and checking every field of it."""

import operator
import re
import tomllib
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

from playground import limits, rules
from playground.errors import InputError, brief
from playground.experiment import Experiment, change, opening
from playground.lessons import facts
from playground.study import Study
from playground.text import LANGUAGES, language, text

FOLDER = Path(__file__).parent
_PLACEHOLDER = re.compile(r"\{(\w+)\}")
_CONDITION = re.compile(r"\s*(\w+)\s*(<=|>=|==|<|>)\s*(-?\d+(?:\.\d+)?|\w+)\s*")
_COMPARE = {
    "<": operator.lt,
    "<=": operator.le,
    "==": operator.eq,
    ">=": operator.ge,
    ">": operator.gt,
}


@dataclass(frozen=True)
class Prose:
    """The same words in each language that the author wrote."""

    versions: dict[str, str]

    def __str__(self) -> str:
        return self.versions.get(language.get()) or next(iter(self.versions.values()))

    def filled(self, study: Study) -> str:
        return _PLACEHOLDER.sub(lambda found: facts.in_words(found[1], study), str(self))


@dataclass(frozen=True)
class Step:
    experiment: Experiment
    controls: tuple[str, ...]
    question: Prose
    task: Prose
    explanation: Prose
    formula: str
    goal: tuple[tuple[str, str, str], ...]  # conditions that must all hold

    def is_met(self, study: Study) -> bool:
        for name, sign, other in self.goal:
            left = facts.value(name, study)
            right = facts.value(other, study) if other in facts.FACTS else float(other)
            if left is None or right is None or not _COMPARE[sign](left, right):
                return False
        return bool(self.goal)


@dataclass(frozen=True)
class Lesson:
    slug: str
    lecture: int
    order: int
    title: Prose
    steps: tuple[Step, ...]


def all_lessons(controls: Collection[str]) -> tuple[list[Lesson], list[str]]:
    """The sound lessons in teaching order, and what is wrong with each of the others."""
    lessons, faults = [], []
    for path in sorted(FOLDER.glob("*.toml")):
        try:
            lessons.append(read(path, controls))
        except InputError as fault:
            faults.append(str(fault))
    return sorted(lessons, key=lambda lesson: (lesson.lecture, lesson.order)), faults


def find_lesson(slug: str, controls: Collection[str]) -> Lesson:
    paths = {path.stem: path for path in sorted(FOLDER.glob("*.toml"))}
    if slug not in paths:
        raise InputError.of("lesson", name=brief(slug), names=", ".join(paths))
    return read(paths[slug], controls)


def read(path: Path, controls: Collection[str]) -> Lesson:
    return _read(path, path.stat().st_mtime_ns, tuple(controls))


@lru_cache(maxsize=64)
def _read(path: Path, _modified: int, controls: tuple[str, ...]) -> Lesson:
    try:
        top = _Fields(path.name, "", tomllib.loads(path.read_text(encoding="utf-8-sig")))
    except ValueError as fault:
        raise InputError.of("lesson_field", file=path.name, field="TOML", fault=fault) from None
    shared = top.take("settings", _table, {})
    with top.blaming("settings"):
        opening(shared)
    lesson = Lesson(
        path.stem,
        top.take("lecture", rules.whole(1, 99)),
        top.take("order", rules.whole(0, 999)),
        top.take("title", _prose),
        tuple(
            _step(_Fields(path.name, f"step[{number}].", values), shared, controls)
            for number, values in enumerate(top.take("step", rules.many(_table, 12, 1)), start=1)
        ),
    )
    top.finish()
    return lesson


def _step(fields: "_Fields", shared: dict[str, Any], controls: tuple[str, ...]) -> Step:
    settings = fields.take("settings", lambda own: opening(shared | _table(own)), {})
    pins = fields.take(
        "pins", rules.many(lambda pin: change(settings, _table(pin)), limits.PINS), []
    )
    step = Step(
        Experiment(settings, pins),
        fields.take("controls", rules.many(rules.Choice(controls), len(controls)), []),
        *(fields.take(name, _prose) for name in ("question", "task", "explanation")),
        formula=fields.take("formula", rules.words, ""),
        goal=fields.take("goal", rules.many(_condition, 9), []),
    )  # type: ignore[misc]
    fields.finish()
    return step


@dataclass
class _Fields:
    file: str
    prefix: str
    values: dict[str, Any]

    @contextmanager
    def blaming(self, name: str) -> Iterator[None]:
        try:
            yield
        except rules.RefusedError as expected:
            fault = text("error.expected", expected=expected)
            raise InputError.of(
                "lesson_field", file=self.file, field=self.prefix + name, fault=fault
            ) from None
        except InputError as fault:
            raise InputError.of(
                "lesson_field", file=self.file, field=self.prefix + name, fault=fault
            ) from None

    def take(self, name: str, rule: rules.Rule, default: Any = None) -> Any:
        with self.blaming(name):
            if name not in self.values and default is None:
                raise InputError.of("field_missing")
            return rule(self.values.pop(name, default))

    def finish(self) -> None:
        for name in self.values:
            with self.blaming(name):
                raise InputError.of("field_unknown")


def _table(value: Any) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise rules.RefusedError(text("expected.table"))
    return value


def _prose(value: Any) -> Prose:
    versions = {"en": value} if isinstance(value, str) else _table(value)
    if not versions:
        raise InputError.of("field_missing")
    for code, words in versions.items():
        rules.Choice(LANGUAGES)(code)
        for name in _PLACEHOLDER.findall(rules.words(words)):
            _check_fact(name)
    return Prose(versions)


def _condition(value: Any) -> tuple[str, str, str]:
    if not (found := _CONDITION.fullmatch(rules.words(value))):
        raise rules.RefusedError(text("expected.condition"))
    _check_fact(found[1])
    if not re.fullmatch(r"-?\d+(\.\d+)?", found[3]):
        _check_fact(found[3])
    return found[1], found[2], found[3]


def _check_fact(name: str) -> None:
    if name not in facts.FACTS:
        raise InputError.of("fact", name=brief(name))
