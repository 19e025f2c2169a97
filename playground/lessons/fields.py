"""One table of a lesson's file. Whatever is wrong with a field is told under its name."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any, TypeVar

from playground import limits, rules
from playground.errors import InputError, brief
from playground.lessons.markdown import self_contained
from playground.lessons.prose import SILENT, Prose
from playground.text import text

T = TypeVar("T")
Path = tuple[str | int, ...]
REQUIRED: Any = object()
_SHORT = rules.words_up_to(limits.LESSON_CHARACTERS)


class FieldError(InputError):
    """`path` leads to the field, with places counted from 1: ("step", 2, "goal")."""

    def __init__(self, file: str, path: Path, fault: str) -> None:
        parts = (f"[{part}]" if isinstance(part, int) else f".{brief(part)}" for part in path)
        field = "".join(parts).removeprefix(".")
        super().__init__(text("error.lesson_field", file=file, field=field, fault=fault))
        self.path, self.fault = path, fault


@dataclass
class Fields:
    file: str
    path: Path
    values: dict[str, Any]
    is_trusted: bool  # as the server's own files are

    @contextmanager
    def naming(self, name: str) -> Iterator[None]:
        try:
            yield
        except (rules.RefusedError, InputError) as error:
            is_told = isinstance(error, InputError)
            fault = str(error) if is_told else text("error.expected", expected=error)
            raise FieldError(self.file, (*self.path, name), fault) from None

    def read(self, name: str, rule: rules.Rule, default: Any = REQUIRED) -> Any:
        with self.naming(name):
            if name in self.values:
                return rule(self.values.pop(name))
            if default is REQUIRED:
                raise InputError.of("field_missing")
            return default

    def prose(self, name: str, default: Prose = SILENT) -> Prose:
        found: Prose = self.read(name, lambda value: Prose.read(value, self._markdown), default)
        return found

    def words(self, name: str, rule: rules.Rule = rules.words) -> str:
        found: str = self.read(name, lambda value: rule(self._markdown(value)), "")
        return found

    def _markdown(self, value: Any) -> str:
        return rules.words(value) if self.is_trusted else self_contained(_SHORT(value))

    def each(
        self, name: str, make: Callable[["Fields"], T], most: int, default: Any = ()
    ) -> tuple[T, ...]:
        """From a list of tables, in which no field may be left over."""
        made = []
        tables = self.read(name, rules.many(rules.table, most, 1), default)
        for number, values in enumerate(tables, start=1):
            fields = replace(self, path=(*self.path, name, number), values=dict(values))
            made.append(make(fields))
            fields.refuse_unread()
        return tuple(made)

    def refuse_unread(self) -> None:
        for name in self.values:
            with self.naming(name):
                raise InputError.of("field_unknown")
