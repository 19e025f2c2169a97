"""An input shows a value and says what another would change. It holds no value of its own."""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any, Literal

from playground.elements.content import Element
from playground.text import text
from playground.text.numbers import number
from playground.training.settings import Settings, bounds

# From the new value and the settings as they then are, which may be newer than those shown.
Changes = Callable[[Any, Settings], Mapping[str, Any]]


@dataclass(frozen=True)
class Input(Element):
    name: str
    label: str
    value: Any
    changes: Changes
    _: KW_ONLY
    shows_label: bool = True
    help: str | None = None

    @property
    def range(self) -> Hashable:
        """The values on offer, as they are written."""
        return None


@dataclass(frozen=True)
class Toggle(Input):
    pass


@dataclass(frozen=True)
class NumberBox(Input):
    low: float | None = None
    high: float | None = None
    step: float | None = None
    format: str | None = None
    width: int | None = None

    @property
    def range(self) -> Hashable:
        return self.low, self.high, self.step


@dataclass(frozen=True)
class Slider(NumberBox):
    pass


@dataclass(frozen=True)
class Choice(Input):
    options: Mapping[Any, str]  # each value's label

    @property
    def range(self) -> Hashable:
        return tuple(self.options.items())


@dataclass(frozen=True)
class StepSlider(Choice):
    pass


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


@dataclass(frozen=True)
class Button(Element):
    name: str
    label: str
    changes: Callable[[Settings], Mapping[str, Any]]
    _: KW_ONLY
    icon: str | None = None
    is_quiet: bool = False
    is_enabled: bool = True


@dataclass(frozen=True)
class Confirmed(Element):
    """A button that opens a slider, whose value is sent only when `confirm` is pressed."""

    name: str
    label: str
    slider: StepSlider
    confirm: str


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


def slider(name: str, settings: Settings, step: float, **more: Any) -> Slider:
    """Over the whole range that the setting allows."""
    rule = bounds(name)
    return Slider(*for_setting(name, settings), float(rule.low), float(rule.high), step, **more)


def step_slider(
    name: str,
    settings: Settings,
    values: Iterable[float],
    label: Callable[[Any], str] = number,
    **more: Any,
) -> StepSlider:
    """Over chosen values, such as a log scale, plus whatever value a link has set."""
    options = {value: label(value) for value in sorted({*values, getattr(settings, name)})}
    if len(set(options.values())) < len(options):
        options = {value: repr(value) for value in options}
    return StepSlider(*for_setting(name, settings), options, **more)


def action(name: str, changes: Callable[[Settings], Mapping[str, Any]]) -> Button:
    return Button(name, text(f"action.{name}"), changes)
