"""Features that users type, such as log(x1): read piece by piece, and never run as code."""

import math
import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from playground import limits
from playground.errors import InputError, brief
from playground.learn.expressions import (
    CONSTANTS,
    FUNCTIONS,
    Call,
    Constant,
    Input,
    Node,
    Operation,
)

_SAME = {"ln": "log", "π": "pi", "√": "sqrt", "**": "^", "×": "*", "·": "*", "÷": "/", "−": "-"}
_SAME |= {"（": "(", "）": ")"}
_DIGITS = str.maketrans("₀₁₂₃₄₅₆₇₈₉⁰¹²³⁴⁵⁶⁷⁸⁹⁻", "0123456789" * 2 + "-")
_NUMBER = r"(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:e[-+]?[0-9]+)?"
_WORDS = "|".join(map(re.escape, sorted([*FUNCTIONS, *CONSTANTS, *_SAME], key=len, reverse=True)))
_PIECE = re.compile(
    rf"(?P<input>x_?[0-9₀-₉]+)|(?P<number>{_NUMBER})|(?P<power>⁻?[⁰¹²³⁴-⁹]+)"
    rf"|(?:{_WORDS})(?!(?<=[a-z])[a-wyz])|[-+*/^()\s]",
    re.IGNORECASE,
)
SPACE, END = " ", ""
Piece = Node | str


@lru_cache(maxsize=256)
def stored(words: str) -> Node:
    """For a formula as settings hold it, which names no one's columns."""
    return parse(words)


def parse(words: str, names: Sequence[str] = ()) -> Node:
    """The inputs are x1, x2, …, or go by their `names`."""
    try:
        formula = read(words, names)
        if not formula.inputs:
            raise InputError.of("formula_constant")
        if len(formula.written()) > limits.FORMULA_CHARACTERS:
            raise InputError.of("formula_long", limit=limits.FORMULA_CHARACTERS)
        if formula.depth > limits.FORMULA_DEPTH:
            raise InputError.of("formula_deep", limit=limits.FORMULA_DEPTH)
    except InputError as fault:
        raise InputError.of("formula", formula=brief(words), fault=fault) from None
    return formula


def read(words: str, names: Sequence[str]) -> Node:
    """Any formula, whether or not it would do as a feature."""
    if len(words) > limits.FORMULA_CHARACTERS:
        raise InputError.of("formula_long", limit=limits.FORMULA_CHARACTERS)
    return _Reader([*_pieces(words, names), END]).whole()


def _pieces(words: str, names: Sequence[str]) -> Iterator[Piece]:
    at = 0
    while at < len(words):
        found, rest = _PIECE.match(words, at), words[at:].lower()
        length, place = max(
            ((len(name), -j) for j, name in enumerate(names) if rest.startswith(name.lower())),
            default=(0, 0),
        )
        is_call = found and rest[len(found[0]) :].startswith("(") and found[0].lower() in FUNCTIONS
        # A column called x2 or 3 must not change what those mean.
        keeps_ties = found and (found.lastgroup or is_call)
        if length > (len(found[0]) - (not keeps_ties) if found else 0):
            yield Input(-place)
            at += length
        elif found:
            yield from _piece(found)
            at = found.end()
        else:
            word = re.split(r"(?<=.)\b", words[at:], maxsplit=1)[0]
            raise InputError.of("formula_word", word=brief(word), functions=", ".join(FUNCTIONS))


def _piece(found: re.Match[str]) -> Iterator[Piece]:
    words = found[0].lower().translate(_DIGITS)
    words = SPACE if words.isspace() else _SAME.get(words, words)
    if found["input"]:
        if not 1 <= (number := int(words.lstrip("x_"))) <= limits.INPUTS:
            raise InputError.of("formula_word", word=found[0], functions=", ".join(FUNCTIONS))
        yield Input(number - 1)
    elif found["power"]:
        yield from "^-" if words.startswith("-") else "^"
        yield Constant(abs(float(words)))
    elif found["number"]:
        if math.isinf(float(words)):
            raise InputError.of("formula_number", word=brief(words))
        yield Constant(float(words))
    else:
        yield Constant(CONSTANTS[words], words) if words in CONSTANTS else words


class _Reader:
    """One method for each level of precedence, from the loosest."""

    def __init__(self, pieces: list[Piece]) -> None:
        self.pieces, self.brackets = pieces[::-1], 0

    def take(self, *wanted: str) -> str | None:
        """The next piece that is no space, if it is one of these."""
        spaces = next(n for n, piece in enumerate(reversed(self.pieces)) if piece != SPACE)
        if (piece := self.pieces[-1 - spaces]) not in wanted:
            return None
        del self.pieces[-1 - spaces :]
        return str(piece)

    def whole(self) -> Node:
        formula = self.sum()
        if self.take(END) is None:
            raise InputError.of("formula_brackets" if self.take(")") else "formula_operator")
        return formula

    def sum(self) -> Node:
        left = self.product()
        while sign := self.take("+", "-"):
            left = Operation(sign, left, self.product())
        return left

    def product(self) -> Node:
        left = self.signed()
        while sign := self.take("*", "/") or self.touches():
            left = Operation(sign, left, self.signed())
        return left

    def touches(self) -> str | None:
        """2x1 is a product. 2 x1 is not, since an address turns 2+x1 into that."""
        piece = self.pieces[-1]
        is_named = isinstance(piece, Input) or (isinstance(piece, Constant) and piece.name)
        return "*" if is_named or piece in ("(", *FUNCTIONS) else None

    def signed(self) -> Node:
        is_negative = False
        while sign := self.take("+", "-"):
            is_negative ^= sign == "-"
        value = self.value()
        value = Operation("^", value, self.signed()) if self.take("^") else value
        return Call("-", value) if is_negative else value

    def value(self) -> Node:
        if function := self.take(*FUNCTIONS):
            if not self.take("("):
                raise InputError.of("formula_call", function=function)
            return Call(function, self.bracketed())
        if self.take("("):
            return self.bracketed()
        while (piece := self.pieces.pop()) == SPACE:
            pass
        if isinstance(piece, str):
            raise InputError.of("formula_value")
        return piece

    def bracketed(self) -> Node:
        self.brackets += 1
        if self.brackets > limits.FORMULA_DEPTH:
            raise InputError.of("formula_deep", limit=limits.FORMULA_DEPTH)
        inside = self.sum()
        if not self.take(")"):
            raise InputError.of(
                "formula_operator" if self.take(END) is None else "formula_brackets"
            )
        self.brackets -= 1
        return inside
