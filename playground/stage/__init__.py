"""The stage: a player for scenes, in plain JavaScript that needs no Streamlit and no build step."""

import json
import re
from functools import cache
from pathlib import Path

_FOLDER = Path(__file__).parent
_IMPORT = re.compile(r'^import (\{[^}]*\}) from "\./(\w+)\.js";', re.MULTILINE)
_EXPORT = re.compile(r"^export ((?:async )?\w+ (\w+))", re.MULTILINE)


def _read(name: str) -> str:
    return (_FOLDER / name).read_text(encoding="utf-8")


@cache
def script() -> str:
    """One module, which exports what the page needs. It can stand inside a script tag."""
    markup = {
        name.upper(): f"<style>{_read(f'{name}.css')}</style>{_read(f'{name}.html')}"
        for name in ("stage", "slider")
    }
    joined = {"markup": f"const $markup = {json.dumps(markup)};".replace("<", "\\x3c")}

    def join(name: str) -> None:
        if name in joined:
            return
        source = _read(f"{name}.js")
        for _, other in _IMPORT.findall(source):
            join(other)
        exported = ", ".join(export for _, export in _EXPORT.findall(source))
        body = _EXPORT.sub(r"\1", _IMPORT.sub(r"const \1 = $\2;", source))
        joined[name] = f"const ${name} = (() => {{\n{body}return {{ {exported} }};\n}})();"

    join("stage")
    exports = "export const { mount, mountSlider } = $stage, { dropDrafts } = $drafts;"
    return "\n".join([*joined.values(), exports])
