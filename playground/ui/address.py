"""Keeps the address bar and the visit in step."""

from collections.abc import Mapping
from dataclasses import replace
from urllib.parse import parse_qsl, urlencode

import streamlit as st

from playground import limits
from playground.errors import InputError, brief
from playground.experiment import Experiment, opening
from playground.lessons.files import find_lesson
from playground.settings import FIELDS
from playground.sharing import links
from playground.text import LANGUAGES, language
from playground.ui.controls import CONTROLS
from playground.ui.visit import Visit
from playground.views.scene import Json


def parse(query: str) -> dict[str, str]:
    return dict(parse_qsl(query.removeprefix("?"), keep_blank_values=True))


def open_link(visit: Visit, query: Mapping[str, str]) -> None:
    """All or nothing: a faulty link changes only the message."""
    if query.get("lang") in LANGUAGES:
        visit.chosen_language = query["lang"]
    language.set(visit.language)
    with visit.reporting():
        lesson = find_lesson(query["lesson"], CONTROLS) if "lesson" in query else None
        step = _lesson_step(query.get("step", "1"), len(lesson.steps)) if lesson else 0
        controls = _controls(query["controls"]) if "controls" in query else None
        if lesson and not query.keys() & {"v", *FIELDS}:
            experiment = lesson.steps[step].experiment
        else:
            experiment = links.decode(query)
        visit.lesson, visit.lesson_step, visit.controls = lesson, step, controls
        visit.presenter = query.get("present") == "1"
        visit.recalling = query.get("draft")
        if not visit.recalling:
            visit.commit(replace(experiment, upload=visit.experiment.upload))
    visit.address = query_of(visit)  # so the address, even a faulty one, stays until a change


def _lesson_step(words: str, count: int) -> int:
    if words not in [str(number) for number in range(1, count + 1)]:
        raise InputError.of("lesson_step", step=brief(words), count=count)
    return int(words) - 1


def _controls(words: str) -> tuple[str, ...]:
    names = tuple(dict.fromkeys(filter(None, words.split("."))))
    for name in names:
        if name not in CONTROLS:
            raise InputError.of("control", name=brief(name), names=", ".join(CONTROLS))
    return names


def page_query(visit: Visit) -> dict[str, str]:
    query = {"lang": visit.chosen_language} if visit.chosen_language else {}
    if visit.lesson:
        query |= {"lesson": visit.lesson.slug, "step": str(visit.lesson_step + 1)}
    if visit.controls is not None:
        query["controls"] = ".".join(visit.controls)
    return query | ({"present": "1"} if visit.presenter else {})


def query_of(visit: Visit) -> dict[str, str]:
    return page_query(visit) | links.encode(visit.experiment)


def link_to(query: Mapping[str, str]) -> str | None:
    """None if it would be too long to rely on."""
    # Community Cloud runs the app in a frame under /~/+/; people should get the outer address.
    page = (st.context.url or "").removesuffix("/").removesuffix("/~/+")
    link = f"{page}/?{urlencode(query)}"
    return link if len(link) <= limits.LINK_CHARACTERS else None


def synchronise(visit: Visit) -> Json | None:
    """Write the address. Returns a draft for the browser to keep, if it could not hold it all."""
    query = query_of(visit)
    fits = link_to(query) is not None
    if query != visit.address:
        st.query_params.from_dict(query if fits else page_query(visit) | {"draft": visit.draft})
        visit.address = query
    return None if fits else {"id": visit.draft, "query": urlencode(query)}


def arrive() -> Visit:
    is_chinese = (st.context.locale or "").lower().startswith("zh")
    visit = Visit(Experiment(opening({})), browser_language="zh" if is_chinese else "en")
    open_link(visit, st.query_params.to_dict())
    visit.past.clear()
    return visit
