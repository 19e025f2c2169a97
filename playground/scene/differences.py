"""What sets runs apart, for comparing them."""

from typing import Any

from playground.data.drawing import Drawing
from playground.learn.features import TERMS
from playground.scene.names import dataset_name
from playground.text import text
from playground.text.numbers import number, numbers
from playground.training.settings import Settings


def setting_value(name: str, value: Any) -> str:
    """A setting as the table of differences shows it."""
    if name == "dataset":
        return dataset_name(value)
    if name == "terms":
        return ", ".join(TERMS[term].name if term in TERMS else "d" for term in value) or "—"
    if isinstance(value, Drawing):
        return text("compare.edits", count=len(value.placed) + len(value.erased) + value.cleared)
    if isinstance(value, bool):
        return text("compare.on" if value else "compare.off")
    if isinstance(value, str):
        return text(f"{name}.{value}")
    if isinstance(value, tuple):
        parts = [numbers(v, 3) if isinstance(v, tuple) else number(v, 3) for v in value[:6]]
        return ", ".join(parts) + (", …" if len(value) > 6 else "") or "—"
    return str(value) if isinstance(value, int) else number(value)


def differing(settings: list[Settings]) -> dict[str, list[str]]:
    """Each setting in which these runs differ, with its value in each."""
    rows = {}
    for name in settings[0].group("data", "model", "training"):
        values = [getattr(each, name) if each.uses(name) else None for each in settings]
        if len({value for value in values if value is not None}) > 1:
            rows[name] = ["—" if value is None else setting_value(name, value) for value in values]
    return rows


def pin_name(place: int, pin: Settings, now: Settings) -> str:
    """A pin by its number and by the first thing that sets it apart."""
    name = text("compare.pin", number=place)
    for setting, (value, _) in differing([pin, now]).items():
        speaks_for_itself = isinstance(getattr(pin, setting), str)
        return (
            f"{name}: {value}"
            if speaks_for_itself
            else f"{name}: {text(f'setting.{setting}')} {value}"
        )
    return name
