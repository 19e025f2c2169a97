"""Formulas in Hung-yi Lee's letters: w and b for θ, f for h, and ŷ for the label."""

import re

from playground.lessons.lesson import Formula

NOTATIONS = ("ng", "lee")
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
