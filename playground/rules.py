"""Checks for values from outside. Each returns the value in its one stored form, or refuses."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np

from playground.errors import InputError, brief
from playground.text import text

Rule = Callable[[Any], Any]


class RefusedError(Exception):
    """Carries the words for what was expected."""


@dataclass(frozen=True)
class Number:
    low: float
    high: float
    whole: bool = False

    def __call__(self, value: Any) -> float:
        is_number = isinstance(value, Real) and not isinstance(value, bool)
        if is_number and self.low <= value <= self.high and not (self.whole and value % 1):
            return int(value) if self.whole else float(value)
        raise RefusedError(self.expected("{:,.10g}".format))

    def expected(self, write: Callable[[float], str]) -> str:
        kind = "expected.whole" if self.whole else "expected.number"
        return text(kind, low=write(self.low), high=write(self.high))


def whole(low: int, high: int) -> Number:
    return Number(low, high, whole=True)


@dataclass(frozen=True)
class Choice:
    options: Collection[str]

    def __call__(self, value: Any) -> str:
        if isinstance(value, str) and value in self.options:
            return value
        raise RefusedError(text("expected.choice", options=", ".join(filter(None, self.options))))


def flag(value: Any) -> bool:
    if isinstance(value, bool | np.bool_):
        return bool(value)
    raise RefusedError(text("expected.flag"))


def words(value: Any) -> str:
    # A lone surrogate can be written in JSON but cannot be sent to a browser.
    if isinstance(value, str) and value.encode(errors="replace").decode() == value:
        return value
    raise RefusedError(text("expected.text"))


def words_up_to(most: int) -> Rule:
    def check(value: Any) -> str:
        if len(words(value)) > most:
            raise RefusedError(text("expected.short_text", limit=f"{most:,}"))
        return str(value)

    return check


def optional(rule: Rule) -> Rule:
    return lambda value: None if value is None else rule(value)


def table(value: Any) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise RefusedError(text("expected.table"))
    return value


def _items(value: Any, fewest: int, most: int) -> list[Any]:
    items = value.ravel().tolist() if isinstance(value, np.ndarray) and value.ndim < 2 else value
    if isinstance(items, list | tuple | np.ndarray) and fewest <= len(items) <= most:
        return list(items)
    raise RefusedError(text("expected.list", low=fewest, high=most))


def many(rule: Rule, most: int, fewest: int = 0) -> Rule:
    return lambda value: tuple(rule(item) for item in _items(value, fewest, most))


def named(rule: Rule, most: int) -> Rule:
    """A table whose values all have the same rule."""
    return lambda value: dict(many(record(words, rule), most)([*table(value).items()]))


def record(*rules: Rule) -> Rule:
    """A list with one rule for each place."""

    def check(value: Any) -> tuple[Any, ...]:
        items = _items(value, len(rules), len(rules))
        return tuple(rule(item) for rule, item in zip(rules, items, strict=True))

    return check


def checked(name: str, rule: Rule, value: Any) -> Any:
    """The value of a named setting, or a message that says what was expected of it."""
    try:
        return rule(value)
    except RefusedError as expected:
        raise InputError.of("setting", name=name, value=brief(value), expected=expected) from None
