"""What links and project files have in common: versions, and settings as JSON."""

import hashlib
import json
import re
from codecs import BOM_UTF8
from pathlib import Path
from typing import Any

from playground import limits
from playground.data import gallery
from playground.errors import InputError, brief
from playground.training.settings import FIELDS, Settings
from playground.views import open_view

VERSION = 1
# What a field means when a version-1 link leaves it out. Frozen: the page's defaults may move.
BASE = Settings(**json.loads((Path(__file__).parent / "version1.json").read_text(encoding="utf-8")))


def check_version(version: Any, ours: int = VERSION) -> None:
    if type(version) is int and version > ours:
        raise InputError.of("newer_version", version=brief(version), ours=ours)
    if type(version) is not int or version < 1:
        raise InputError.of("version", version=brief(version))


def digest(words: str) -> str:
    """A name for these words that no others have."""
    return hashlib.sha256(words.encode()).hexdigest()[:12]


def to_json(settings: Settings, unless_as_in: Settings | None = None) -> dict[str, Any]:
    values = {name: getattr(settings, name) for name in FIELDS}
    return {
        name: value.to_json() if name == "drawing" else value
        for name, value in values.items()
        if unless_as_in is None or value != getattr(unless_as_in, name)
    }


def from_json(values: Any, base: Settings = BASE) -> Settings:
    if not isinstance(values, dict):
        raise InputError.of("stored_part", part="settings")
    return check_names(base.updated(values))


def check_names(settings: Settings) -> Settings:
    """Refuses a dataset or a view that this server does not have."""
    gallery.entry(settings.dataset)
    open_view(settings)
    return settings


def pins_from_json(pins: Any, settings: Settings) -> tuple[Settings, ...]:
    """Each pin is stored as its differences from the current settings."""
    if not isinstance(pins, list) or len(pins) > limits.PINS:
        raise InputError.of("stored_part", part="pins")
    return tuple(from_json(pin, settings) for pin in pins)


def dumps(value: Any) -> str:
    return json.dumps(value, separators=(",", ":"), ensure_ascii=False)


def loads(content: bytes | str, fault: str) -> Any:
    try:
        return json.loads(content)
    except (ValueError, RecursionError):
        raise InputError.of(fault) from None


def is_json_object(content: bytes) -> bool:
    """As far as its beginning shows. TOML never begins so."""
    return content.removeprefix(BOM_UTF8).lstrip().startswith(b"{")


def file_values(content: bytes, name: str, version: int, megabytes: int, other: str) -> Any:
    """Of a JSON file in this format. `other` is the fault if it is in another."""
    if len(content) > megabytes * 2**20:
        raise InputError.of("file_size", limit=megabytes)
    values = loads(content, "project_damaged")
    if not isinstance(values, dict) or values.get("format") != name:
        raise InputError.of(other)
    check_version(values.get("version"), version)
    return values


def claims_format(content: bytes, name: str) -> bool:
    """Without parsing it. Within a text, the quotes would be escaped."""
    return bool(re.search(rf'"format"\s*:\s*"{name}"'.encode(), content))
