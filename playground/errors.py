"""The one exception that bad input raises."""

from playground.text import text


class InputError(ValueError):
    """Something given cannot be used. The message says why, in the words that the page shows."""

    @classmethod
    def of(cls, key: str, /, **values: object) -> "InputError":
        return cls(text(f"error.{key}", **values).strip())

    @classmethod
    def about_file(cls, key: str, path: object, fault: Exception) -> "InputError":
        return cls.of(key, name=brief(path, 200), reason=getattr(fault, "strerror", None) or fault)


def brief(value: object, length: int = 40) -> str:
    """A user's value, short enough to quote in a message."""
    words = str(value).encode(errors="replace").decode()
    return words if len(words) <= length else words[: length - 1] + "…"
