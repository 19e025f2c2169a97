"""An input shows a value and says what another would change. It holds no value of its own."""

from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from functools import cached_property, partial
from typing import Any, Literal

from playground.elements.content import Element
from playground.errors import InputError, brief
from playground.rules import Number, RefusedError
from playground.text import text
from playground.text.numbers import number, percent, typed_number
from playground.training.settings import Settings, bounds

# From the new value and the settings as they then are, which may be newer than those shown.
Changes = Callable[[Any, Settings], Mapping[str, Any]]


@dataclass(frozen=True)
class Input(Element):
    name: str
    label: str
    value: Any
    changes: Changes = field(compare=False)
    _: KW_ONLY
    shows_label: bool = True
    help: str | None = None

    @property
    def range(self) -> Hashable:
        """The values on offer, as they are written."""
        return None

    def value_beside(self, entered: Any) -> Any:
        """What its widget should hold, if it holds `entered` now."""
        return self.value


@dataclass(frozen=True)
class Toggle(Input):
    pass


@dataclass(frozen=True)
class TextBox(Input):
    """Words that were refused stay in it, to be mended, until what it is `about` changes."""

    about: Hashable
    example: str
    is_enabled: bool = True

    @property
    def range(self) -> Hashable:
        return self.about

    def value_beside(self, entered: Any) -> Any:
        return entered


@dataclass(frozen=True)
class NumberBox(Input):
    low: float | None = None
    high: float | None = None
    step: float | None = None
    format: str | None = None

    @property
    def range(self) -> Hashable:
        return self.low, self.high, self.step


@dataclass(frozen=True)
class Slider(Input):
    """It moves the picture while it is held, from stop to stop. Any other value can be typed."""

    offered: Collection[float]
    _: KW_ONLY
    write: Callable[[Any], str] | None = None  # for values that are not shown as plain numbers
    rule: Number | None = None  # checks a value under the slider's own label

    @cached_property
    def stops(self) -> list[float]:
        return sorted({*self.offered, self.value})

    def read(self, words: str) -> float:
        """The value that was typed."""
        words = words.strip()
        if self.write and (same := [stop for stop in self.stops if self.write(stop) == words]):
            return self.value if self.value in same else same[0]
        value = typed_number(words.removesuffix("%"))
        if value is None:
            raise InputError.of("typed", name=self.label, words=brief(words))
        is_percent = words.endswith("%") or (self.write is percent and value >= 1)
        return float(f"{value / 100:.12g}") if is_percent else value

    def moved_to(self, value: Any, settings: Settings) -> Mapping[str, Any]:
        try:
            return self.changes(self.rule(value) if self.rule else value, settings)
        except RefusedError:
            assert self.rule
            expected = self.rule.expected(self.write or partial(number, digits=12))
            raise InputError.of("slider", name=self.label, expected=expected) from None


@dataclass(frozen=True)
class Choice(Input):
    options: Mapping[Any, str]  # each value's label

    @property
    def range(self) -> Hashable:
        return tuple(self.options.items())


@dataclass(frozen=True)
class Dropdown(Choice):
    is_searchable: bool = False
    width: int | None = None


@dataclass(frozen=True)
class Segments(Choice):
    is_small: bool = False


@dataclass(frozen=True)
class Pills(Choice):
    """With `pictures`, one for each option, they fill the width."""

    picks: Literal["one", "one or none", "many"] = "one"
    pictures: Sequence[str] = ()
    is_enabled: bool = True


@dataclass(frozen=True)
class Button(Element):
    name: str
    label: str
    changes: Callable[[Settings], Mapping[str, Any]] = field(compare=False)
    _: KW_ONLY
    icon: str | None = None
    is_quiet: bool = False
    is_enabled: bool = True


@dataclass(frozen=True)
class PointTable(Element):
    """The experiment's points, to edit in place."""


def for_setting(name: str, settings: Settings) -> tuple[str, str, Any, Changes]:
    """The first four fields of an input that is simply this setting."""
    return name, text(f"setting.{name}"), getattr(settings, name), lambda new, _: {name: new}


def sets_item(name: str, index: int, shown: Sequence[Any]) -> Changes:
    """For one place in a setting that is a list."""

    def changes(value: Any, settings: Settings) -> dict[str, Any]:
        items = getattr(settings, name)
        items = items if len(items) == len(shown) else shown
        return {name: (*items[:index], value, *items[index + 1 :])}

    return changes


def labelled(name: str, options: Iterable[str]) -> dict[str, str]:
    return {option: text(f"{name}.{option}") for option in options}


def slider(name: str, settings: Settings, stops: Collection[float], **more: Any) -> Slider:
    return Slider(*for_setting(name, settings), stops, rule=bounds(name), **more)


def action(name: str, changes: Callable[[Settings], Mapping[str, Any]]) -> Button:
    return Button(name, text(f"action.{name}"), changes)
