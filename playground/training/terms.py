"""The setting `terms`: names of features that can be switched on, and typed formulas."""

from collections.abc import Iterable, Sequence
from typing import Any

from playground import limits
from playground.errors import InputError
from playground.learn.expressions import Input
from playground.learn.features import TERMS, Formula, Product, Term
from playground.rules import many, words
from playground.training import formulas

NAMED = (*TERMS, "distance")


def stored_form(name: str, inputs: Sequence[str] = ()) -> str:
    """One spelling for each formula. In it, `inputs` may stand for x1, x2, …"""
    if name in NAMED:
        return name
    return (formulas.parse(name, inputs) if inputs else formulas.stored(name)).written()


def check(value: Any) -> tuple[str, ...]:
    most = len(NAMED) + limits.INPUTS + limits.FORMULAS
    names = tuple(map(stored_form, many(words, most)(value)))
    if len(set(only_formulas(names))) > limits.FORMULAS:
        raise InputError.of("formulas", limit=limits.FORMULAS)
    return names


def term_of(name: str) -> Term:
    """For any but `distance`, which stands for several."""
    if name in TERMS:
        return TERMS[name]
    tree = formulas.stored(name)
    return Product((tree.index,)) if isinstance(tree, Input) else Formula(tree)


def only_formulas(names: Iterable[str]) -> list[str]:
    return [name for name in names if name not in NAMED and isinstance(term_of(name), Formula)]


def has_typed(names: Iterable[str]) -> bool:
    """A formula, or an input beyond the second."""
    return any(name not in NAMED for name in names)


def every_input(inputs: int) -> list[str]:
    return [f"x{j + 1}" for j in range(inputs)]


def renumbered(names: Iterable[str], old: Sequence[str], new: Sequence[str]) -> list[str]:
    """The formulas among them whose columns, by name, are still inputs."""
    numbers = dict(zip(new, every_input(len(new)), strict=True))
    letters = {j: numbers[column] for j, column in enumerate(old) if column in numbers}
    trees = (formulas.stored(name) for name in only_formulas(names))
    places = [letters.get(j, "") for j in range(len(old))]
    return [tree.written(places) for tree in trees if tree.inputs <= letters.keys()]
