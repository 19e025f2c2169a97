"""The manual's samples run, its links lead somewhere, and its lists are complete."""

import re
import subprocess
import sys

import pytest

from playground.controls import CONTROLS
from playground.data.gallery import BUILT_IN
from playground.experiment.results import Results
from playground.learn.optimizers import OPTIMIZERS
from playground.lessons import files, own
from playground.scene.framing import PANELS, TOOLS
from playground.scene.overlays import OVERLAYS
from playground.session.address import parse
from playground.sharing import links, project
from playground.training.models import MODELS
from playground.training.settings import FIELDS
from playground.views import VIEWS
from tests.driver import ROOT

PAGES = {
    path: path.read_text("utf-8")
    for pattern in ("*.md", "docs/*.md", "datasets/*.md")
    for path in ROOT.glob(pattern)
}
PACKAGE = ROOT / "playground"
FOLDERS = [f"{path.parent.relative_to(PACKAGE)}/" for path in PACKAGE.glob("*/**/__init__.py")]


def samples(language):
    return re.findall(rf"```{language}\n(.*?)```", "".join(PAGES.values()), re.DOTALL)


@pytest.mark.parametrize("code", samples("python"), ids=lambda code: code.splitlines()[-1][:30])
def test_python_samples_run(code):
    result = subprocess.run([sys.executable, "-c", code], cwd=ROOT, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr


def test_the_sample_lesson_project_and_links_open(tmp_path):
    (tmp_path / "round.toml").write_text(samples("toml")[0], "utf-8")
    (step,) = files.read(tmp_path / "round.toml").steps
    assert not step.is_met(Results(step.experiment))
    assert step.is_met(Results(step.experiment.changed(terms=["x1x1", "x2x2"])))
    assert len(own.read("a", samples("toml")[1].encode()).steps[0].experiment.upload) == 60
    assert Results(project.decode(samples("json")[0].encode())).run
    queries = re.findall(r"^\?.*", "".join(samples("text")), re.MULTILINE)
    assert [links.decode(parse(query)).settings.dataset for query in queries[:2]] == [
        "rings",
        "spiral",
    ]


def test_links_between_pages():
    for path, page in PAGES.items():
        for target, heading in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page):
            linked = (path.parent / target).resolve() if target else path
            assert linked.exists(), (path, target)
            titles = re.findall(r"^#+ (.*)", PAGES.get(linked, ""), re.MULTILINE)
            assert heading in [
                "",
                *(title.lower().replace(".", "").replace(" ", "-") for title in titles),
            ]


@pytest.mark.parametrize(
    ("page", "names"),
    [
        ("links-and-files", [*FIELDS, *BUILT_IN, *VIEWS]),
        ("lessons", [*CONTROLS, *PANELS, *TOOLS, *OVERLAYS]),
        ("maths", [*OPTIMIZERS, *MODELS]),
        ("architecture", FOLDERS),
        ("teaching", [path.stem for path in files.FOLDER.glob("*.toml")]),
    ],
)
def test_lists_are_complete(page, names):
    assert [name for name in names if f"`{name}`" not in PAGES[ROOT / "docs" / f"{page}.md"]] == []
