"""Formulas in Hung-yi Lee's letters: w and b for θ, f for h, and ŷ for the label."""

import re

from playground.lessons.lesson import Formula
from playground.lessons.markdown import CODE, MATHS

_LEES_IN_PROSE = {"θᵀx": "w·x + b", "θ₀": "b", "θ": "w", "h": "f", "y": "ŷ"}
_LEES = {
    r"\\theta\^T x": r"w \\cdot x + b",
    r"\\theta_0": "b",
    r"\\theta": "w",
    r"(?<![\\A-Za-z])h(?![A-Za-z])": "f",
    r"(?<![\\A-Za-z])(?<!\\hat\{)y(?![A-Za-z])": r"\\hat{y}",
}


def written(formula: Formula, notation: str) -> str:
    if notation != "lee":
        return formula.ours
    words = formula.ours
    for ours, lees in _LEES.items():
        words = re.sub(ours, lees, words)
    return formula.lee or words


def in_letters(markdown: str, notation: str) -> str:
    """The sentences beside such formulas, except for their code."""

    def replaced(found: re.Match[str]) -> str:
        return _LEES_IN_PROSE.get(found[0], found[0])

    symbols = rf"{CODE}|{MATHS}|θᵀx|θ₀|θ|(?<![A-Za-z])[hy](?![A-Za-z])"
    return re.sub(symbols, replaced, markdown, flags=re.DOTALL) if notation == "lee" else markdown
