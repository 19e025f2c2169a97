"""Reading a lesson's file, and checking every field of it."""

import operator
import re
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

from playground import limits, rules
from playground.controls import CONTROLS
from playground.errors import InputError, brief
from playground.experiment.changes import Experiment, change, opening
from playground.experiment.results import Results
from playground.lessons import facts
from playground.sharing.stored import check_names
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

    def filled(self, results: Results) -> str:
        return _PLACEHOLDER.sub(lambda found: facts.in_words(found[1], results), str(self))


@dataclass(frozen=True)
class Step:
    experiment: Experiment
    controls: tuple[str, ...]
    question: Prose
    task: Prose
    explanation: Prose
    formula: str
    goal: tuple[tuple[str, str, str], ...]  # conditions that must all hold
    remedy: bool  # may the stage offer one?

    def is_met(self, results: Results) -> bool:
        for name, sign, other in self.goal:
            left = facts.value(name, results)
            right = facts.value(other, results) if other in facts.FACTS else float(other)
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


def all_lessons() -> tuple[list[Lesson], list[str]]:
    """The sound lessons in teaching order, and what is wrong with each of the others."""
    lessons, faults = [], []
    for path in sorted(FOLDER.glob("*.toml")):
        try:
            lessons.append(read(path))
        except InputError as fault:
            faults.append(str(fault))
    return sorted(lessons, key=lambda lesson: (lesson.lecture, lesson.order)), faults


def find_lesson(slug: str) -> Lesson:
    paths = {path.stem: path for path in sorted(FOLDER.glob("*.toml"))}
    if slug not in paths:
        raise InputError.of("lesson", name=brief(slug), names=", ".join(paths))
    return read(paths[slug])


def read(path: Path) -> Lesson:
    return _read(path, path.stat().st_mtime_ns)


@lru_cache(maxsize=64)
def _read(path: Path, _modified: int) -> Lesson:
    try:
        top = _Fields(path.name, "", tomllib.loads(path.read_text(encoding="utf-8-sig")))
    except ValueError as fault:
        raise InputError.of("lesson_field", file=path.name, field="TOML", fault=fault) from None
    shared = top.read("settings", _table, {})
    with top.naming("settings"):
        check_names(opening(shared))
    remedy = top.read("remedy", rules.flag, True)
    lesson = Lesson(
        path.stem,
        top.read("lecture", rules.whole(1, 99)),
        top.read("order", rules.whole(0, 999)),
        top.read("title", _prose),
        tuple(
            _step(_Fields(path.name, f"step[{number}].", values), shared, remedy)
            for number, values in enumerate(top.read("step", rules.many(_table, 12, 1)), start=1)
        ),
    )
    top.refuse_unread()
    return lesson


def _step(fields: "_Fields", shared: dict[str, Any], remedy: bool) -> Step:
    settings = fields.read("settings", lambda own: check_names(opening(shared | _table(own))), {})
    pins = fields.read(
        "pins", rules.many(lambda pin: check_names(change(settings, _table(pin))), limits.PINS), []
    )
    step = Step(
        Experiment(settings, pins),
        fields.read("controls", rules.many(rules.Choice(CONTROLS), len(CONTROLS)), []),
        *(fields.read(name, _prose) for name in ("question", "task", "explanation")),
        formula=fields.read("formula", rules.words, ""),
        goal=fields.read("goal", rules.many(_condition, 9), []),
        remedy=fields.read("remedy", rules.flag, remedy),
    )  # type: ignore[misc]
    fields.refuse_unread()
    return step


@dataclass
class _Fields:
    file: str
    prefix: str
    values: dict[str, Any]

    @contextmanager
    def naming(self, name: str) -> Iterator[None]:
        try:
            yield
        except (rules.RefusedError, InputError) as error:
            is_told = isinstance(error, InputError)
            fault = str(error) if is_told else text("error.expected", expected=error)
            field = self.prefix + name
            raise InputError.of("lesson_field", file=self.file, field=field, fault=fault) from None

    def read(self, name: str, rule: rules.Rule, default: Any = None) -> Any:
        with self.naming(name):
            if name not in self.values and default is None:
                raise InputError.of("field_missing")
            return rule(self.values.pop(name, default))

    def refuse_unread(self) -> None:
        for name in self.values:
            with self.naming(name):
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
