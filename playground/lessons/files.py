"""Reading a lesson's file, and checking every field of it."""

import re
import tomllib
from dataclasses import replace
from functools import lru_cache, partial
from pathlib import Path
from typing import Any, NamedTuple

from playground import limits, rules
from playground.controls import CONTROLS
from playground.data.dataset import Dataset
from playground.data.gallery import UPLOAD
from playground.errors import InputError, brief
from playground.experiment.changes import Experiment, change, opening
from playground.lessons import tables
from playground.lessons.answers import LETTERS, Amount, Answer, Choices, Line, Option, Place
from playground.lessons.fields import REQUIRED, FieldError, Fields
from playground.lessons.lesson import Conclusion, Deduction, Formula, Lesson, Step
from playground.lessons.prose import PLACEHOLDER, Condition, quantity
from playground.scene.framing import PANELS, TOOLS, Framing
from playground.scene.overlays import OVERLAYS
from playground.sharing.stored import check_names, check_version
from playground.text import text

FOLDER = Path(__file__).parent
VERSION = 1
MOST_LINES, MOST_CHOICES = 12, len(LETTERS)
_CONDITIONS = rules.many(Condition.read, 9)
# a.b.c.…, on which tomllib's time and memory grow with the square of the length.
_DEEP_KEY = re.compile(
    r"""(?:\.[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+){16}""", re.ASCII
)


class _Usual(NamedTuple):
    """What a lesson gives all of its steps."""

    settings: dict[str, Any]
    data: tuple[Dataset, ...]
    framing: Framing
    remedy: bool
    own_sample: bool


def all_lessons() -> tuple[list[Lesson], list[str]]:
    """The sound lessons in teaching order, and what is wrong with each of the others."""
    lessons, faults = [], []
    for path in sorted(FOLDER.glob("*.toml")):
        try:
            lessons.append(read(path))
        except InputError as fault:
            faults.append(str(fault))
    return sorted(lessons, key=lambda lesson: (lesson.lecture or 100, lesson.order)), faults


def find_lesson(slug: str) -> Lesson:
    paths = {path.stem: path for path in sorted(FOLDER.glob("*.toml"))}
    if slug not in paths:
        raise InputError.of("lesson", name=brief(slug), names=", ".join(paths))
    return read(paths[slug])


def read(path: Path) -> Lesson:
    return _read(path, path.stat().st_mtime_ns)


@lru_cache(maxsize=128)
def _read(path: Path, _modified: int) -> Lesson:
    return from_source(path.name, path.stem, decoded(path.name, path.read_bytes()), True)


def decoded(file: str, content: bytes) -> str:
    try:
        return content.decode("utf-8-sig").replace("\r\n", "\n")
    except ValueError as fault:
        raise FieldError(file, ("TOML",), str(fault)) from None


def parsed(file: str, source: str) -> dict[str, Any]:
    try:
        if _DEEP_KEY.search(source):
            raise RecursionError
        return tomllib.loads(source)
    except ValueError as fault:
        hint = " " + text("error.backslash") if "Unescaped '\\'" in str(fault) else ""
        raise FieldError(file, ("TOML",), f"{brief(fault, 200)}.{hint}") from None
    except RecursionError:
        raise FieldError(file, ("TOML",), text("error.too_deep")) from None


def known_version(version: Any) -> None:
    check_version(version, VERSION)


def from_source(file: str, slug: str, source: str, is_trusted: bool) -> Lesson:
    top = Fields(file, (), parsed(file, source), is_trusted)
    top.read("version", known_version, None)
    return replace(from_fields(top, slug, tables.read(top)), source=source)


def from_fields(top: Fields, slug: str, data: tuple[Dataset, ...]) -> Lesson:
    shared = top.read("settings", rules.table, {})
    with top.naming("settings"):
        check_names(opening(shared))
    usual = _Usual(
        shared,
        data,
        _framing(top, Framing()),
        top.read("remedy", rules.flag, True),
        top.read("own_sample", rules.flag, True),
    )
    lesson = Lesson(
        slug,
        top.read("lecture", rules.whole(1, 99), 0),
        top.read("order", rules.whole(0, 999), 0),
        top.prose("title", REQUIRED),
        top.prose("takeaway"),
        top.each("step", partial(_step, usual), limits.LESSON_STEPS, REQUIRED),
    )
    top.refuse_unread()
    return lesson


def _names(options: Any) -> rules.Rule:
    return rules.many(rules.Choice(options), len(options))


def _framing(fields: Fields, usual: Framing) -> Framing:
    return Framing(
        fields.read("panels", _names(PANELS), usual.panels),
        fields.read("tools", _names(TOOLS), usual.tools),
        overlays=fields.read("overlays", _names(OVERLAYS), usual.overlays),
        figure=fields.read("figure", rules.Choice(("plot", "bars")), usual.figure),
    )


def _experiment(usual: _Usual, fields: Fields) -> Experiment:
    own = fields.read("settings", rules.table, {})
    with fields.naming("settings"):
        settings = check_names(opening(usual.settings | own))
    pin = rules.many(lambda pin: check_names(change(settings, rules.table(pin))), limits.PINS)
    pins = fields.read("pins", pin, ())

    def carried(value: Any) -> list[Dataset]:
        numbers = rules.many(rules.whole(1, len(usual.data)), 1 + limits.PINS, 1)
        return [usual.data[at - 1] for at in numbers(value if isinstance(value, list) else [value])]

    uses_data = usual.data and any(each.dataset == UPLOAD for each in (settings, *pins))
    upload, *earlier = fields.read("data", carried, usual.data[:1]) if uses_data else [None]
    return Experiment(settings, pins, upload, tuple(earlier), pins_follow=True)


def _step(usual: _Usual, fields: Fields) -> Step:
    experiment = _experiment(usual, fields)
    settings = experiment.settings

    def variant(changes: Any) -> Experiment:
        check_names(settings.updated(rules.table(changes)))
        return experiment.changed(**changes)

    controls, framing = (
        fields.read("controls", _names(CONTROLS), ()),
        _framing(fields, usual.framing),
    )
    derivation = fields.each("line", _deduction, MOST_LINES)
    if framing.tools is not None:  # then nothing moves that the step has not asked for
        framing = framing._replace(handles=controls)
    if framing.panels is not None:
        beside = {"cost", "network", "feature_space"}.intersection(framing.panels)
        is_alone = not (beside or derivation or settings.view or "view" in controls)
        framing = framing._replace(is_alone=is_alone)
    answer = _answer(fields)
    return Step(
        experiment,
        controls,
        framing,
        fields.read("remedy", rules.flag, usual.remedy) and framing.shows("status"),
        fields.prose("problem"),
        fields.prose("question", REQUIRED) if answer else fields.prose("question"),
        answer,
        fields.read("before", variant, None),
        fields.prose("task"),
        fields.prose("hint"),
        fields.read("goal", _CONDITIONS, ()),
        fields.read("solution", variant, None),
        Conclusion(fields.prose("explanation"), fields.read("when", _CONDITIONS, ())),
        fields.each("remark", _remark, 6),
        _formula(fields),
        derivation,
        fields.prose("write"),
        fields.read("own_sample", rules.flag, usual.own_sample),
        fields.read("assumes", _CONDITIONS, ()),
    )


def _formula(fields: Fields) -> Formula:
    return Formula(fields.words("formula"), fields.words("lee"))


def _arithmetic(words: str) -> str:
    for name, _ in PLACEHOLDER.findall(words):
        quantity(name.removeprefix("="))
    return words


def _deduction(fields: Fields) -> Deduction:
    words = fields.prose("text", REQUIRED)
    return Deduction(words, _formula(fields), fields.words("numbers", _arithmetic))


def _remark(fields: Fields) -> Conclusion:
    return Conclusion(fields.prose("text", REQUIRED), fields.read("when", _CONDITIONS))


def _option(fields: Fields) -> Option:
    words, reply = fields.prose("text", REQUIRED), fields.prose("reply")
    return Option(words, reply, fields.read("right", rules.flag, False))


def _answer(fields: Fields) -> Answer | None:
    if options := fields.each("choice", _option, MOST_CHOICES):
        with fields.naming("choice"):
            if sum(option.is_right for option in options) != 1:
                raise InputError.of("one_right")
        return Choices(options)
    if not (kind := fields.read("guess", rules.Choice(("number", "place", "line")), "")):
        return None
    within, reply = fields.read("within", rules.Number(0, 1e100)), fields.prose("reply")
    if kind == "line":
        return Line(Line.BOUNDARY, within, reply)
    amounts = rules.many(lambda words: quantity(rules.words(words)), 1 + (kind == "place"), 1)
    truth = fields.read("truth", lambda each: amounts([each] if isinstance(each, str) else each))
    if kind == "place":
        return Place(truth, within, reply)
    return Amount(truth, within, reply, fields.words("unit"))
