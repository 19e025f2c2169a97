"""What a lesson's Markdown holds besides words: code, LaTeX, and whatever fetches or runs."""

import re

CODE = r"```.*?```|`[^`]*`"
# As Streamlit reads it, so that “$5 and $10” is not maths.
MATHS = r"\$\$.*?\$\$|\$(?=\S)[^$]*(?<=\S)\$(?!\d)"
_ESCAPES = {"\b": r"\b", "\f": r"\f", "\r": r"\r", "\t": r"\t"}


def with_backslashes(markdown: str) -> str:
    r"""In TOML's double quotes, the \f of \frac and the \t of \theta become control characters."""

    def mended(maths: re.Match[str]) -> str:
        return re.sub("[\b\f\r\t](?=[a-z])", lambda found: _ESCAPES[found[0]], maths[0])

    return re.sub(r"\$[^$]*\$", mended, markdown)


def self_contained(markdown: str) -> str:
    """A picture becomes a link to it, and a diagram stays code, since either can fetch a file.

    Streamlit shows HTML as text and disarms links to scripts; a browser test holds it to that.
    """
    language = r"(?:`{3,}+|~{3,}+)(?!python\s|[ \t]*(?:[\r\n]|\Z))"
    return re.sub(language, r"\g<0>text ", markdown.replace("![", "! ["))
