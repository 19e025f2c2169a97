"""One table of a lesson's file. Whatever is wrong with a field is told under its name."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, TypeVar

from playground import rules
from playground.errors import InputError
from playground.lessons.prose import SILENT, Prose
from playground.text import text

T = TypeVar("T")
REQUIRED: Any = object()


@dataclass
class Fields:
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

    def read(self, name: str, rule: rules.Rule, default: Any = REQUIRED) -> Any:
        with self.naming(name):
            if name in self.values:
                return rule(self.values.pop(name))
            if default is REQUIRED:
                raise InputError.of("field_missing")
            return default

    def prose(self, name: str, default: Prose = SILENT) -> Prose:
        found: Prose = self.read(name, Prose.read, default)
        return found

    def each(
        self, name: str, make: Callable[["Fields"], T], most: int, default: Any = ()
    ) -> tuple[T, ...]:
        """From a list of tables, in which no field may be left over."""
        made = []
        tables = self.read(name, rules.many(rules.table, most, 1), default)
        for number, values in enumerate(tables, start=1):
            fields = Fields(self.file, f"{self.prefix}{name}[{number}].", values)
            made.append(make(fields))
            fields.refuse_unread()
        return tuple(made)

    def refuse_unread(self) -> None:
        for name in self.values:
            with self.naming(name):
                raise InputError.of("field_unknown")
