"""Numbers as users read and type them."""

import math
import re
import unicodedata
from typing import Any

import numpy as np


def number(value: float | None, digits: int = 4) -> str:
    if value is None or not math.isfinite(value):
        return "—"
    words = f"{value + 0.0:.{digits}g}"
    if "e" not in words:
        return words.replace("-", "−")
    if "e+" in words and abs(value) < 1e9:
        words = f"{value:.0f}"
    return words.replace("-", "−").replace("e−0", "e−").replace("e+0", "e").replace("e+", "e")


def weight(value: float, digits: int = 7) -> str:
    """As `number`, but a weight from 0.1 to 1 stops at six decimals, as its neighbours do."""
    return number(round(value, 6) if 0.1 <= abs(value) < 1 else value, digits)


def chance(value: float) -> str:
    """Rounded to 1, a probability would claim a certainty that the model does not have."""
    value = 0 if abs(value) < 1e-100 else value  # the stand-in for a count of 0
    return number(value, min(8, 1 - int(np.log10(1 - value))) + 1 if 0.99 < value < 1 else 3)


def chance_in_percent(value: float) -> str:
    """For a model that is never quite certain."""
    if min(value, 1 - value) < 0.0001:
        return "< 0.01%" if value < 0.5 else "> 99.99%"
    return f"{value:.{2 if min(value, 1 - value) < 0.01 else 1}%}".replace(".0%", "%")


def p_value(value: float) -> str:
    return "<0.0001" if value < 0.0001 else f"{value:.4f}"


def ratio(logarithm: float, digits: int = 3) -> str:
    """eˣ, also where that would overflow."""
    if abs(logarithm) > 700:
        return f"10^{number(logarithm / math.log(10), 3)}"
    rounded = float(f"{math.exp(logarithm):.{digits}g}")
    return f"{rounded:,.0f}" if 1000 <= rounded < 1e9 else number(rounded, digits)


def numbers(values: Any, digits: int = 4) -> str:
    return "(" + ", ".join(number(value, digits) for value in values) + ")"


def percent(share: float | None) -> str:
    if share is None:
        return "—"
    return f"{min(share, 0.999) if share < 1 else 1:.1%}".replace(".0%", "%")


def decimals(width: float) -> int:
    """Decimal places that are finer than a pixel across this width, and no finer."""
    return -math.floor(math.log10(width / 300))


def typed_number(words: str) -> float | None:
    """What someone typed, with a decimal point or comma, or with thousands as the page has them."""
    plain = unicodedata.normalize("NFKC", words).replace("−", "-").replace("。", ".").strip()
    has_thousands = re.fullmatch(r"[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?", plain)
    plain = plain.replace(",", "" if has_thousands else ".")
    is_number = re.fullmatch(r"[-+]?(\d+(\.\d*)?|\.\d+)([eE][-+]?\d+)?", plain)
    return float(plain) if is_number and math.isfinite(float(plain)) else None


def even_stops(low: float, high: float, most: int = 200) -> list[float]:
    """Round numbers from low to high, as close together as `most` gaps allow."""
    power = math.floor(math.log10((high - low) / most))
    lead = next(n for n in (1, 2, 5, 10) if (high - low) / (n * 10.0**power) <= most + 1e-6)
    first, last = (end / (lead * 10.0**power) for end in (low, high))
    counts = range(math.ceil(first - 1e-6), math.floor(last + 1e-6) + 1)
    return [float(f"{count * lead}e{power}") for count in counts]


def log_stops(lowest_power: int, highest_power: int) -> list[float]:
    """Six round numbers to each power of ten."""
    powers, leads = range(lowest_power, highest_power), (1, 1.5, 2, 3, 5, 7)
    return [*(float(f"{lead}e{power}") for power in powers for lead in leads), 10.0**highest_power]
