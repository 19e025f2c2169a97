"""The control that opens a view: first a question, then the views that answer it."""

from typing import Any, get_args

from playground.controls.control import control
from playground.elements.content import Element, Row
from playground.elements.inputs import Button, Pills, Segments, for_setting, labelled
from playground.experiment.results import Results
from playground.text import text
from playground.training.settings import Settings
from playground.views import VIEWS
from playground.views.view import Topic


def _offered(results: Results) -> dict[str, list[str]]:
    """By question."""
    settings = results.settings
    names = [
        name
        for name, each in VIEWS.items()
        if name == settings.view
        or (
            (name in settings.chosen_model.views or not each.comes_with_its_model)
            and each.is_offered(results)
        )
    ]
    groups = {topic: [n for n in names if VIEWS[n].topic == topic] for topic in get_args(Topic)}
    return {topic: group for topic, group in groups.items() if group}


@control(_offered)
def view(results: Results) -> list[Element]:
    groups, settings = _offered(results), results.settings
    topic = VIEWS[settings.view].topic if settings.view else None

    def asked(topic: str | None, _: Settings) -> dict[str, Any]:
        return {"view": groups[topic][0] if topic else ""}

    options, label = labelled("topic", groups), text("setting.view")
    questions = Pills("topic", label, topic, asked, options, "one or none", shows_label=False)
    if not topic:
        return [questions]
    options = labelled("view", groups[topic])
    views = Segments(*for_setting("view", settings), options, True, shows_label=False)
    close = Button("close_view", text("action.hide"), lambda _: {"view": ""}, is_quiet=True)
    return [questions, Row([views, close], "views", align="center", wraps=False)]
