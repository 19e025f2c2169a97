"""A lesson's words, with the numbers and conditions that they take from a run."""

import math
import operator
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from playground import rules
from playground.errors import InputError, brief
from playground.experiment.results import Results
from playground.learn.expressions import CONSTANTS, FUNCTIONS, Node
from playground.lessons import facts
from playground.lessons.markdown import CODE, MATHS, with_backslashes
from playground.text import LANGUAGES, language, text
from playground.text.numbers import chance_in_percent, number
from playground.training import formulas

# {name}, {=a formula of names}, and either with :% to write it as a percentage.
PLACEHOLDER = re.compile(r"\{(\w+|=[^{}:]+)(:%)?\}")
_HAS_OWN_BRACES = re.compile(rf"({CODE}|{MATHS}|\\[A-Za-z]+(?:\{{[^{{}}]*\}})+)", re.DOTALL)
_LATEX_WORDS = re.compile(r"\\(text\w*|math\w+|operatorname)$")
_CONDITION = re.compile(r"([^<=>]+)(<=|>=|==?|<|>)([^<=>%]+)(?:%\s*)?")
_COMPARE = {
    "<": operator.lt,
    "<=": operator.le,
    "==": lambda left, right: math.isclose(left, right, abs_tol=1e-9),
    ">=": operator.ge,
    ">": operator.gt,
}


class Quantity(NamedTuple):
    """A formula over the numbers in facts.py."""

    tree: Node
    names: tuple[str, ...]

    def of(self, results: Results) -> float | None:
        values = [facts.value(name, results) for name in self.names]
        if None in values:
            return None
        with np.errstate(all="ignore"):
            found = float(self.tree(np.array([values], dtype=float))[0])
        return found if math.isfinite(found) else None


@lru_cache(maxsize=2048)
def quantity(words: str) -> Quantity:
    found = re.findall(r"(?<![\w.])[A-Za-z_]\w*", words)
    names = tuple(dict.fromkeys(name for name in found if name not in {*FUNCTIONS, *CONSTANTS}))
    for name in names:
        if name not in facts.FACTS:
            raise InputError.of("fact", name=brief(name))
    return Quantity(formulas.read(words.strip(), names), names)


class Condition(NamedTuple):
    left: Quantity
    sign: str
    right: Quantity

    @classmethod
    def read(cls, value: Any) -> "Condition":
        words = rules.words(value).replace("≥", ">=").replace("≤", "<=")
        if not (found := _CONDITION.fullmatch(words)):
            raise rules.RefusedError(text("expected.condition"))
        return cls(quantity(found[1]), "==" if found[2] == "=" else found[2], quantity(found[3]))


def hold(conditions: Iterable[Condition], results: Results) -> bool:
    """One that names a number which the run lacks does not."""

    def holds(condition: Condition) -> bool:
        left, right = condition.left.of(results), condition.right.of(results)
        return left is not None and right is not None and _COMPARE[condition.sign](left, right)

    return all(map(holds, conditions))


def _in_words(found: re.Match[str], results: Results) -> str:
    if not (found[2] or found[1].startswith("=")):
        return facts.in_words(found[1], results)
    value = quantity(found[1].removeprefix("=")).of(results)
    if value is not None and found[2]:
        return chance_in_percent(value)
    return number(value and round(value, 12), 3)


def _filled(words: str, write: Callable[[re.Match[str]], str]) -> str:
    """In code and LaTeX, braces that name no number are left alone, as in \\frac{p}{1-p}."""

    def within(found: re.Match[str]) -> str:
        is_ours = found[1] in facts.FACTS or found[1].startswith("=")
        if not is_ours or _LATEX_WORDS.search(found.string[: found.start()]):
            return found[0]
        is_code = found.string.startswith("`")
        return write(found) if is_code else "{" + write(found).replace("%", r"\%") + "}"

    parts = enumerate(_HAS_OWN_BRACES.split(words))
    return "".join(PLACEHOLDER.sub(within if at % 2 else write, part) for at, part in parts)


def _checked(words: str) -> str:
    _filled(words, lambda found: str(quantity(found[1].removeprefix("="))))
    return words


def is_legible(words: str, results: Results) -> bool:
    """Not if a number is missing, or a probability in it has all but rounded to 0 or 1."""
    named = {name: quantity(name.removeprefix("=")) for name, _ in PLACEHOLDER.findall(words)}
    chances = {
        name for each in named.values() for name in each.names if facts.CHANCE.fullmatch(name)
    }
    values = [facts.value(name, results) or 0 for name in chances]
    has_all = all(each.of(results) is not None for each in named.values())
    return has_all and all(1e-9 < value < 1 - 1e-9 for value in values)


def arithmetic(words: str, results: Results) -> str:
    """Filled in and written as on paper, one equation to a line."""
    if not is_legible(words, results):
        return text("lesson.illegible")

    def operand(found: re.Match[str]) -> str:
        value, before = _in_words(found, results), words[: found.start()].rstrip()
        is_operand = before.endswith((*"+-*/^",)) or words[found.end() :].startswith("^")
        return f"({value})" if is_operand and value.startswith("−") else value

    filled = PLACEHOLDER.sub(operand, words).replace("-", "−").replace("*", "×")
    return filled.replace("log(", "ln(").replace("^2", "²").replace("; ", "\n")


@dataclass(frozen=True)
class Prose:
    """The same words in each language that the author wrote."""

    versions: dict[str, str]

    @classmethod
    def read(cls, value: Any, markdown: rules.Rule) -> "Prose":
        versions = {"en": value} if isinstance(value, str) else rules.table(value)
        if not versions:
            raise InputError.of("field_missing")
        return cls(
            {
                rules.Choice(LANGUAGES)(code): _checked(
                    markdown(with_backslashes(rules.words(words)))
                )
                for code, words in versions.items()
            }
        )

    def __bool__(self) -> bool:
        return bool(self.versions)

    def __str__(self) -> str:
        return self.versions.get(language.get()) or next(iter(self.versions.values()), "")

    def outline(self) -> str:
        """With a gap for each number, which differs from run to run."""
        return _filled(str(self), lambda _: "…")

    def filled(self, results: Results) -> str:
        return _filled(str(self), lambda found: _in_words(found, results))


SILENT = Prose({})
