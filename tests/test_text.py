"""The catalogue is complete in both languages, and the palette can be read in both themes."""

import re
from string import Formatter

import pytest
from PIL import ImageColor

from playground.controls import CONTROLS
from playground.data.gallery import BUILT_IN
from playground.rules import Choice
from playground.scene.palette import COLORS
from playground.text import translated
from playground.training.settings import FIELDS
from playground.views import VIEWS
from tests.driver import ROOT

ENGLISH, CHINESE = translated("en"), translated("zh")
SAME_IN_BOTH = {
    " ",
    "Adam",
    "BFGS",
    "L-BFGS",
    "Sigmoid",
    "tanh",
    "ReLU",
    "datasets/{name}: {fault}",
}


def test_every_text_is_translated_with_the_same_placeholders():
    assert ENGLISH.keys() == CHINESE.keys()
    for key, english in ENGLISH.items():
        names = [
            {part[1] for part in Formatter().parse(words)} - {None}
            for words in (english, CHINESE[key])
        ]
        assert names[0] == names[1], key
        assert english in SAME_IN_BOTH or re.search("[\u4e00-\u9fff：，]", CHINESE[key]), key


def test_every_text_that_the_code_names_exists():
    code = "".join(path.read_text("utf-8") for path in (ROOT / "playground").rglob("*.py"))
    sections = "|".join({key.partition(".")[0] for key in ENGLISH})
    keys = re.findall(rf'"((?:{sections})\.(?!css|csv|html|js)\w+)"', code)
    keys += [f"error.{key}" for key in re.findall(r'InputError\.of\(\s*"(\w+)"', code)]
    keys += [f"setting.{name}" for name in CONTROLS] + [f"dataset.{name}" for name in BUILT_IN]
    keys += [f"view.{name}" for name in VIEWS]
    for name, declared in FIELDS.items():
        if isinstance(rule := declared.metadata["rule"], Choice):
            keys += [f"{name}.{option}" for option in rule.options if option]
        if declared.metadata["group"] != "picture" or isinstance(rule, Choice):
            keys.append(f"setting.{name}")
    assert set(keys) - ENGLISH.keys() == set()


def luminance(color):
    linear = [
        c / 3294.6 if c <= 10 else ((c / 255 + 0.055) / 1.055) ** 2.4
        for c in ImageColor.getrgb(color)
    ]
    return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2]


@pytest.mark.parametrize("dark", [False, True])
def test_colours_meet_wcag_aa_contrast(dark):
    for name in COLORS.keys() - {"paper", "grid"}:
        low, high = sorted(luminance(COLORS[each][dark]) + 0.05 for each in (name, "paper"))
        assert high / low >= (3 if name.startswith("class") else 4.5), (
            name
        )  # classes are never text
