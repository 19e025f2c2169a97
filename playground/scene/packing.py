"""A scene as bytes for the browser. stage/scene.js unpacks them."""

import json
import struct
import zlib

from playground.learn import Array
from playground.scene.parts import Json, Surface


def framed(header: Json, body: bytes = b"") -> bytes:
    words = json.dumps(header, separators=(",", ":"), ensure_ascii=False).encode()
    return struct.pack("<I", len(words)) + words + body


def pack(scene: Json) -> bytes:
    """JSON in which each array is a reference into the bytes that follow it, all compressed."""
    body = bytearray()
    seen: dict[int, Json] = {}
    places: dict[bytes, int] = {}  # a sweep's pictures have much in common

    def reference(value: Array | Surface) -> Json:
        if id(value) not in seen:
            array, more = value.packed() if isinstance(value, Surface) else (value, {})
            shape = value.values.shape if isinstance(value, Surface) else value.shape
            if (content := array.tobytes()) not in places:
                places[content] = len(body)
                body.extend(content + bytes(-len(content) % 8))
            seen[id(value)] = {
                "at": places[content],
                "dtype": array.dtype.name,
                "shape": shape,
                **more,
            }
        return seen[id(value)]

    words = json.dumps(scene, default=reference, separators=(",", ":"), allow_nan=False).encode()
    return zlib.compress(struct.pack("<I", len(words)) + words + body, level=1)
