"""Changes to a table of a lesson's file, as the editor's boxes make them. Each gives a new one."""

from typing import Any

from playground.lessons.files import MOST_CHOICES
from playground.text import LANGUAGES, language, text
from playground.text.numbers import typed_number

Table = dict[str, Any]
_FIRST_GUESSES: dict[str, Table] = {
    "number": {"truth": "accuracy", "within": 5},
    "place": {"truth": "crossing", "within": 0.5},
    "line": {"within": 0.5},
}


def changed(table: Table, **fields: Any) -> Table:
    """None takes a field out."""
    return {name: value for name, value in (table | fields).items() if value is not None}


def wording(prose: Any) -> str:
    """The version of a field's text that the page's language shows."""
    if isinstance(prose, dict):
        return str(prose.get(language.get()) or next(iter(prose.values()), ""))
    return prose if isinstance(prose, str) else ""


def reworded(table: Table, name: str, words: str) -> Table:
    """Versions in other languages stay as they are."""
    prose, words = table.get(name), words.strip()
    is_translated = words and isinstance(prose, dict)
    return changed(
        table, **{name: table[name] | {language.get(): words} if is_translated else words or None}
    )


def in_one_language(value: Any) -> Any:
    if isinstance(value, list | tuple):
        return [*map(in_one_language, value)]
    if not isinstance(value, dict):
        return value
    is_prose = value and value.keys() <= LANGUAGES.keys()
    return wording(value) if is_prose else {name: in_one_language(value[name]) for name in value}


def with_goal(step: Table, goal: list[str] | None) -> Table:
    """The explanation is of a run that meets the goal, unless it has conditions of its own."""
    follows = step.get("when") == step.get("goal")
    return changed(step, goal=goal, when=goal if follows else step.get("when"))


def as_number(words: str) -> float | str | None:
    """What is no number stays as it was typed, for the reader to refuse."""
    if (number := typed_number(words)) is None:
        return words.strip() or None
    return int(number) if number in range(1000) else number


def answered_by(step: Table, kind: str) -> Table:
    """With something in each field that this kind of answer needs."""
    fields: Table = dict.fromkeys(("choice", "guess", "truth", "within", "unit", "reply"))
    if kind == "choice":
        fields["choice"] = [{"text": text("write.yes"), "right": True}, {"text": text("write.no")}]
    elif kind in _FIRST_GUESSES:
        fields |= {"guess": kind, "reply": step.get("reply")} | _FIRST_GUESSES[kind]
    return changed(step, **fields)


def choices_of(step: Table) -> list[Table]:
    given = step.get("choice")
    choices = given[:MOST_CHOICES] if isinstance(given, list) else []
    return [choice if isinstance(choice, dict) else {} for choice in choices]


def with_choice_reworded(step: Table, words: str, place: int, name: str) -> Table:
    choices = enumerate(choices_of(step))
    return step | {
        "choice": [reworded(each, name, words) if at == place else each for at, each in choices]
    }


def with_right_choice(step: Table, place: int) -> Table:
    choices = enumerate(choices_of(step))
    return step | {"choice": [changed(each, right=at == place or None) for at, each in choices]}


def with_another_choice(step: Table) -> Table:
    return step | {"choice": [*choices_of(step), {}]}


def without_choice(step: Table, place: int) -> Table:
    return step | {"choice": [each for at, each in enumerate(choices_of(step)) if at != place]}
