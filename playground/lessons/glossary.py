"""Terms that explain themselves: each becomes a link whose title is its meaning."""

import re
from functools import cache

from playground.lessons.markdown import CODE, MATHS
from playground.text import language, section, text

_NOT_PROSE = rf"{CODE}|{MATHS}|!?\[[^\]]*\]\([^)]*\)|https?://\S+"


@cache
def _spellings(_language: str) -> tuple[re.Pattern[str], dict[str, str]]:
    keys = {
        word.lower(): key for key, words in section("term").items() for word in words.split("|")
    }
    words = "|".join(map(re.escape, sorted(keys, key=len, reverse=True)))
    pattern = rf"{_NOT_PROSE}|(?<![A-Za-z!-])({words})(?![A-Za-z-])"
    return re.compile(pattern, re.IGNORECASE | re.DOTALL), keys


class Glossary:
    """For one card. It marks each term where that first appears."""

    def __init__(self) -> None:
        self.seen: set[str] = set()

    def marked(self, markdown: str) -> str:
        pattern, keys = _spellings(language.get())

        def link(found: re.Match[str]) -> str:
            key = keys.get((found[1] or "").lower())
            if not key or key in self.seen:
                return found[0]
            self.seen.add(key)
            return f'[{found[0]}](#term-{key} "{text(f"meaning.{key}")}")'

        return pattern.sub(link, markdown)
