"""The catalogue of everything that users read: one TOML file per language."""

import tomllib
from collections.abc import Iterable
from contextvars import ContextVar
from functools import cache
from pathlib import Path

LANGUAGES = {"en": "English", "zh": "中文"}
language: ContextVar[str] = ContextVar("language", default="en")


def translated(code: str) -> dict[str, str]:
    sections = tomllib.loads((Path(__file__).parent / f"{code}.toml").read_text(encoding="utf-8"))
    return {
        f"{name}.{key}": words for name, rows in sections.items() for key, words in rows.items()
    }


@cache
def catalogue(code: str) -> dict[str, str]:
    """English stands in for whatever is not translated yet."""
    return translated(code) if code == "en" else catalogue("en") | translated(code)


def language_for(locale: str) -> str:
    """The one to use for a browser's locale, such as zh-CN."""
    code = locale.lower().partition("-")[0]
    return code if code in LANGUAGES else "en"


def text(key: str, /, **values: object) -> str:
    return catalogue(language.get())[key].format(**values)


def sentences(each: Iterable[str]) -> str:
    return text("status.between").join(each)


def text_or(key: str, otherwise: str) -> str:
    """For names that are ours in the built-in data and the user's in any other."""
    return catalogue(language.get()).get(key, otherwise)


def section(name: str) -> dict[str, str]:
    return _section(name, language.get())


@cache
def _section(name: str, code: str) -> dict[str, str]:
    rows = catalogue(code).items()
    return {key[len(name) + 1 :]: words for key, words in rows if key.startswith(name + ".")}
