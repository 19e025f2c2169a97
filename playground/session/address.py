"""A visitor's state as the query of an address, and back."""

import hashlib
from collections.abc import Mapping
from dataclasses import replace
from urllib.parse import parse_qsl, urlencode

from playground import limits
from playground.controls import CONTROLS
from playground.errors import InputError, brief
from playground.lessons.files import find_lesson
from playground.session.state import State
from playground.sharing import links
from playground.text import LANGUAGES, language, language_for
from playground.training.settings import FIELDS


def parse(query: str) -> dict[str, str]:
    return dict(parse_qsl(query.removeprefix("?"), keep_blank_values=True))


def arrive(query: Mapping[str, str], locale: str = "") -> State:
    state = open_link(State(browser_language=language_for(locale)), query)
    return state if state.lesson else state.updated(past=())


def open_link(state: State, query: Mapping[str, str]) -> State:
    """All or nothing: a faulty link changes only the message."""
    # Mail programs and course pages turn & into &amp;, some more than once.
    query = {name.rpartition("amp;")[2]: value for name, value in query.items()}
    if query.get("lang") in LANGUAGES:
        state = state.updated(chosen_language=query["lang"])
    language.set(state.language)
    try:
        state = _opened(state, query)
    except InputError as fault:
        state = state.updated(message=str(fault))
    return state.address_written(state.revision)  # so even a faulty one stays until a change


def _opened(state: State, query: Mapping[str, str]) -> State:
    lesson = find_lesson(query["lesson"]) if "lesson" in query else None
    step = _lesson_step(query.get("step", "1"), len(lesson.steps)) if lesson else 0
    controls = _controls(query["controls"]) if "controls" in query else None
    if lesson and not query.keys() & {"v", *FIELDS}:
        experiment = lesson.steps[step].experiment
    else:
        experiment = links.decode(query)
    state = state.updated(
        controls=controls,
        presenter=query.get("present") == "1",
        notation="lee" if query.get("notation") == "lee" else "ng",
        recalling=query.get("draft"),
    )
    if lesson and state.place != (lesson, step):
        return state.go_to_lesson(lesson, step, experiment)
    state = state if lesson else state.leave_lesson()
    experiment = replace(experiment, upload=state.experiment.upload, pins_follow=bool(lesson))
    return state if state.recalling else state.commit(experiment)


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


def page_query(state: State) -> dict[str, str]:
    query = {"lang": state.chosen_language} if state.chosen_language else {}
    if state.lesson:
        query |= {"lesson": state.lesson.slug, "step": str(state.lesson_step + 1)}
    if state.notation != State.notation:
        query["notation"] = state.notation
    if state.controls is not None:
        query["controls"] = ".".join(state.controls)
    return query | ({"present": "1"} if state.presenter else {})


def query_of(state: State) -> dict[str, str]:
    """The checksum comes first and the settings last, so that a cut anywhere is noticed."""
    encoded = links.encode(state.experiment)
    return {name: encoded[name] for name in ("v", "check")} | page_query(state) | encoded


def link_to(page: str, query: Mapping[str, str]) -> str | None:
    """None if it would be too long to rely on."""
    link = f"{page}/?{urlencode(query)}"
    return link if len(link) <= limits.LINK_CHARACTERS else None


def address_of(state: State, page: str) -> tuple[dict[str, str], dict[str, str] | None]:
    """The query to show and, if that cannot hold it all, a draft for the browser to keep."""
    query = query_of(state)
    if link_to(page, query):
        return query, None
    # Named by its content, so that an address never comes to mean something else.
    words, settings = urlencode(query), state.settings
    # The versions of one drawing begin with the same point.
    family = _digest(repr((settings.dataset, settings.drawing.placed[:1])))
    draft = {"id": _digest(words), "query": words, "family": family}
    return page_query(state) | {"draft": draft["id"]}, draft


def _digest(words: str) -> str:
    return hashlib.sha256(words.encode()).hexdigest()[:12]
