"""An experiment as the query of an address."""

import base64
import zlib
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from playground.data.drawing import Drawing
from playground.data.gallery import UPLOAD
from playground.errors import InputError
from playground.experiment.changes import Experiment, opening
from playground.sharing import stored
from playground.training.settings import FIELDS, Settings

UNPACKED_BYTES = 2_000_000  # four of the largest drawings: the current one and each pin's
_PACKED = ("drawing", "pins")
_SEPARATORS = "_~"  # of a list and of a list within it; neither needs escaping in an address


def encode(experiment: Experiment, is_private: bool = False) -> dict[str, str]:
    """A private one stays in the visitor's browser, so it may say all about an upload's run."""
    settings = experiment.settings if is_private else _without_uploaded_rows(experiment.settings)
    values = stored.to_json(settings, stored.BASE)
    if pins := [pin for pin in experiment.pins if is_private or pin.dataset != UPLOAD]:
        values["pins"] = [stored.to_json(pin, settings) for pin in pins]
    query = {name: _pack(v) if name in _PACKED else _write(v) for name, v in values.items()}
    return {"v": str(stored.VERSION), "check": _checksum(query), **query}


def decode(query: Mapping[str, str]) -> Experiment:
    """Names that mean nothing here, such as those that mail programs add, are ignored."""
    query_ours = {name: value for name, value in query.items() if name in FIELDS or name == "pins"}
    if "v" in query:
        stored.check_version(_read_item(query["v"]))
        if query.get("check") != _checksum(query_ours):
            raise InputError.of("link_damaged")
    values = {name: _read(name, value) for name, value in query_ours.items()}
    pins = values.pop("pins", [])
    settings = stored.from_json(values) if "v" in query else stored.check_names(opening(values))
    return Experiment(settings, stored.pins_from_json(pins, settings))


def _without_uploaded_rows(settings: Settings) -> Settings:
    """A moved row, or weights fitted to the rows, would give some of a private file away."""
    if settings.dataset != UPLOAD:
        return settings
    hidden = {"drawing": Drawing(), "start": (), "by_hand": False, "probe": (), "case": ()}
    return replace(settings, **hidden, landmarks=stored.BASE.landmarks)  # type: ignore[arg-type]


def _checksum(query: Mapping[str, str]) -> str:
    words = "&".join(f"{name}={query[name]}" for name in sorted(query))
    return f"{zlib.crc32(words.encode(errors='replace')):08x}"


def _write(value: Any, depth: int = 0) -> str:
    if isinstance(value, tuple):
        return _SEPARATORS[depth].join(_write(item, depth + 1) for item in value)
    return value if isinstance(value, str) else stored.dumps(value).removesuffix(".0")


def _read(name: str, words: str) -> Any:
    if name in _PACKED:
        return _unpack(words)
    default = FIELDS[name].default
    if not isinstance(default, tuple):
        return words if isinstance(default, str) else _read_item(words)
    items = words.split(_SEPARATORS[0]) if words else []
    nested = [[_read_item(part) for part in item.split(_SEPARATORS[1])] for item in items]
    return [parts if len(parts) > 1 else parts[0] for parts in nested]


def _read_item(words: str) -> Any:
    try:
        return stored.loads(words, "link_damaged")
    except InputError:
        return words  # a name; if it should be a number, its setting will say so


def _pack(value: Any) -> str:
    # Filtered compression favours short codes for digits over chance repeats of them.
    packer = zlib.compressobj(9, strategy=zlib.Z_FILTERED)
    packed = packer.compress(stored.dumps(value).encode()) + packer.flush()
    return base64.urlsafe_b64encode(packed).decode().rstrip("=")


def _unpack(words: str) -> Any:
    unpacker = zlib.decompressobj()
    try:
        content = unpacker.decompress(base64.urlsafe_b64decode(words + "=="), UNPACKED_BYTES)
    except (ValueError, zlib.error):
        raise InputError.of("link_damaged") from None
    if not unpacker.eof:
        raise InputError.of("link_too_large" if len(content) == UNPACKED_BYTES else "link_damaged")
    return stored.loads(content, "link_damaged")
