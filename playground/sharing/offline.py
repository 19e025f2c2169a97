"""The stage with one scene, as a page that needs no server and no network."""

import base64
import json
from html import escape
from pathlib import Path
from string import Template

from playground import stage
from playground.experiment.results import Results
from playground.scene.build import build_scene
from playground.scene.packing import pack
from playground.scene.palette import COLORS
from playground.text import language, text
from playground.training.run import Run
from playground.views import open_view

_TEMPLATE = Path(__file__).with_suffix(".html")


def page(results: Results, layout: str = "file") -> str:
    extras = open_view(results.settings).stage_extras(results)._replace(around=None)
    scene = build_scene(results, extras, editable=False)
    header = {"scene": "saved", "serial": 0, "start": 0, "play": True, "layout": layout}
    return Template(_TEMPLATE.read_text(encoding="utf-8")).substitute(
        {name: "light-dark({}, {})".format(*COLORS[name]) for name in ("ink", "paper", "class0")},
        language=language.get(),
        title=escape(text("page.title")),
        script=stage.script(),
        header=json.dumps(header),
        scene=base64.b64encode(pack(scene)).decode(),  # users' names are in here, and only here
    )


def page_of_run(run: Run, layout: str) -> str:
    return page(Results.of_run(run), layout)


def framed_for_a_notebook(content: str) -> str:
    """A frame keeps the stage's keys and styles apart from the notebook's."""
    style, title = "width: 100%; height: 600px; border: 0", escape(text("control.stage"))
    return f'<iframe title="{title}" style="{style}" srcdoc="{escape(content)}"></iframe>'
