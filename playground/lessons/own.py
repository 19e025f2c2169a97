"""Lessons that visitors bring. None is trusted, and each is named by its content."""

import re

from playground import limits
from playground.errors import InputError, brief
from playground.lessons import files
from playground.lessons.lesson import Lesson
from playground.sharing.stored import digest

PREFIX = "own-"


def slug_of(source: str) -> str:
    return PREFIX + digest(source)


def is_slug(slug: str) -> bool:
    return bool(re.fullmatch(PREFIX + "[0-9a-f]{12}", slug))


def check_size(size: int) -> None:
    if size > limits.LESSON_MEGABYTES * 2**20:
        raise InputError.of("lesson_size", limit=limits.LESSON_MEGABYTES)


def read(name: str, content: bytes) -> Lesson:
    check_size(len(content))
    source = files.decoded(brief(name), content)
    return files.from_source(brief(name), slug_of(source), source, is_trusted=False)
