"""Reading a lesson's file, and checking every field of it."""

import tomllib
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

from playground import limits, rules
from playground.controls import CONTROLS
from playground.errors import InputError, brief
from playground.experiment.changes import Experiment, change, opening
from playground.lessons.answers import Amount, Answer, Choices, Line, Option, Place
from playground.lessons.fields import REQUIRED, Fields
from playground.lessons.lesson import Conclusion, Deduction, Formula, Lesson, Step
from playground.lessons.prose import Condition, quantity, with_placeholders
from playground.scene.framing import PANELS, TOOLS, Framing
from playground.scene.overlays import OVERLAYS
from playground.sharing.stored import check_names

FOLDER = Path(__file__).parent
MOST_STEPS, MOST_LINES = 12, 12
_CONDITIONS = rules.many(Condition.read, 9)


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


@lru_cache(maxsize=128)
def _read(path: Path, _modified: int) -> Lesson:
    try:
        top = Fields(path.name, "", tomllib.loads(path.read_text(encoding="utf-8-sig")))
    except ValueError as fault:
        raise InputError.of("lesson_field", file=path.name, field="TOML", fault=fault) from None
    shared = top.read("settings", rules.table, {})
    with top.naming("settings"):
        check_names(opening(shared))
    framing, remedy = _framing(top, Framing()), top.read("remedy", rules.flag, True)
    lesson = Lesson(
        path.stem,
        top.read("lecture", rules.whole(1, 99)),
        top.read("order", rules.whole(0, 999)),
        top.prose("title", REQUIRED),
        top.prose("takeaway"),
        top.each("step", partial(_step, shared, framing, remedy), MOST_STEPS, REQUIRED),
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


def _step(shared: dict[str, Any], usual: Framing, remedy: bool, fields: Fields) -> Step:
    own = fields.read("settings", rules.table, {})
    with fields.naming("settings"):
        settings = check_names(opening(shared | own))
    pin = rules.many(lambda pin: check_names(change(settings, rules.table(pin))), limits.PINS)
    experiment = Experiment(settings, fields.read("pins", pin, ()), pins_follow=True)

    def variant(changes: Any) -> Experiment:
        changed = experiment.changed(**rules.table(changes))
        check_names(changed.settings)
        return changed

    controls, framing = fields.read("controls", _names(CONTROLS), ()), _framing(fields, usual)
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
        fields.read("remedy", rules.flag, remedy) and framing.shows("status"),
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
    )


def _formula(fields: Fields) -> Formula:
    return Formula(fields.read("formula", rules.words, ""), fields.read("lee", rules.words, ""))


def _deduction(fields: Fields) -> Deduction:
    words = fields.prose("text", REQUIRED)
    return Deduction(words, _formula(fields), fields.read("numbers", with_placeholders, ""))


def _remark(fields: Fields) -> Conclusion:
    return Conclusion(fields.prose("text", REQUIRED), fields.read("when", _CONDITIONS))


def _option(fields: Fields) -> Option:
    words, reply = fields.prose("text", REQUIRED), fields.prose("reply")
    return Option(words, reply, fields.read("right", rules.flag, False))


def _answer(fields: Fields) -> Answer | None:
    if options := fields.each("choice", _option, 6):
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
    return Amount(truth, within, reply, fields.read("unit", rules.words, ""))
