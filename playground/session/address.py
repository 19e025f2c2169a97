"""A visitor's state as the query of an address, and back."""

from collections.abc import Mapping
from dataclasses import replace
from urllib.parse import parse_qsl, urlencode

from playground import limits
from playground.classroom.homework import Outline
from playground.controls import CONTROLS
from playground.data.dataset import Dataset
from playground.data.gallery import UPLOAD
from playground.errors import InputError, brief
from playground.lessons import own
from playground.lessons.files import find_lesson
from playground.lessons.lesson import Lesson
from playground.session import classes, homework, writing
from playground.session.state import State, Writing
from playground.sharing import links
from playground.sharing.stored import digest
from playground.text import LANGUAGES, language, language_for
from playground.training.settings import FIELDS


def parse(query: str) -> dict[str, str]:
    return dict(parse_qsl(query.removeprefix("?"), keep_blank_values=True))


def arrive(query: Mapping[str, str], locale: str = "", origin: str = "") -> State:
    return arrived(State(browser_language=language_for(locale), origin=origin), query)


def resumed(state: State) -> State:
    """Once the browser has said what it keeps."""
    return arrived(state.updated(awaiting=None), state.awaiting) if state.awaiting else state


def arrived(state: State, query: Mapping[str, str]) -> State:
    """With nothing to undo, if nothing came before."""
    opened = open_link(state, query)
    return opened if opened.lesson or state.past else opened.updated(past=())


def open_link(state: State, query: Mapping[str, str]) -> State:
    """All or nothing: a faulty link changes only the message."""
    # Mail programs and course pages turn & into &amp;, some more than once.
    query = {name.rpartition("amp;")[2]: value for name, value in query.items()}
    if query.get("lang") in LANGUAGES:
        state = state.updated(chosen_language=query["lang"])
    language.set(state.language)
    is_kept = query.keys() & {"homework", "write", "room", "class"} or own.is_slug(
        query.get("lesson", "")
    )
    is_kept = is_kept or query.get("dataset") == UPLOAD
    try:
        is_early = is_kept and not state.has_heard
        state = state.updated(awaiting=query) if is_early else _opened(state, query)
    except InputError as fault:
        state = state.updated(message=str(fault))
    return state.address_written(state.revision)  # so even a faulty one stays until a change


def _opened(state: State, query: Mapping[str, str]) -> State:
    if query.keys() & {"room", "class"}:
        state = classes.entered(
            state, query.get("room", query.get("class", "")), "room" not in query
        )
        return state.updated(presenter=query.get("present") == "1")
    state, lesson = _surroundings(classes.left(state), query)
    number = query.get("step", "1")
    if lesson and state.writing and number not in map(str, range(1, len(lesson.steps) + 1)):
        return writing.at_step(state, 0)  # that step has been deleted since
    step = _lesson_step(number, len(lesson.steps)) if lesson else 0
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
        return writing.previewed(state.go_to_lesson(lesson, step, experiment))
    state = writing.previewed(state) if lesson else state.leave_lesson()
    carried = {str(number): data for number, data in enumerate(_carried(state), start=1)}
    upload = carried.get(query.get("data", ""), state.experiment.upload)
    earlier = state.step.experiment.earlier if state.step else ()
    experiment = replace(experiment, upload=upload, earlier=earlier, pins_follow=bool(lesson))
    return state if state.recalling else state.commit(experiment)


def _surroundings(state: State, query: Mapping[str, str]) -> tuple[State, Lesson | None]:
    """The editor or the homework that the address is in, and its lesson."""
    if "write" in query and state.draft:
        part = query["write"] if query["write"] in writing.PARTS else writing.PARTS[0]
        state = state.updated(writing=(state.writing or Writing())._replace(part=part))
        return state, state.draft.preview if "step" in query and state.draft else None
    state, slug = writing.ended(state) if state.writing else state, query.get("lesson")
    lessons = state.lessons_at_hand
    if "homework" in query:
        outline, current = Outline.from_query(query), state.homework
        if not (current and current.outline == outline):
            current = outline.homework({}, lessons)
        state = replace(state, homework=current)
        if not (state.student and slug in outline.slugs):
            return replace(state, dialog="homework"), None
        lesson = state.student.lessons(current)[outline.slugs.index(slug)]
        return replace(state, dialog=""), homework.as_sampled(state, lesson)
    if slug is None or not own.is_slug(slug):
        return state, None if slug is None else find_lesson(slug)
    if not (found := [lesson for lesson in lessons if lesson.slug == slug]):
        raise InputError.of("needs_lesson_file")
    return state, found[0]


def _carried(state: State) -> tuple[Dataset, ...]:
    """The data of the lesson being written."""
    return state.draft.data if state.draft and state.writing else ()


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
    if state.writing:
        query["write"] = state.writing.part
        if (upload := state.experiment.upload) in (carried := _carried(state)):
            query["data"] = str(carried.index(upload) + 1)
    elif state.lesson:
        query |= state.homework.outline.query if state.homework and state.is_in_homework else {}
        query["lesson"] = state.lesson.slug
    if state.lesson:
        query["step"] = str(state.lesson_step + 1)
    if state.notation != State.notation:
        query["notation"] = state.notation
    if state.controls is not None:
        query["controls"] = ".".join(state.controls)
    return query | ({"present": "1"} if state.presenter else {})


def query_of(state: State, is_private: bool = False) -> dict[str, str]:
    """The checksum comes first and the settings last, so that a cut anywhere is noticed."""
    encoded = links.encode(state.experiment, is_private)
    return {name: encoded[name] for name in ("v", "check")} | page_query(state) | encoded


def link_to(page: str, query: Mapping[str, str]) -> str | None:
    """None if it would be too long to rely on."""
    link = f"{page}/?{urlencode(query)}"
    return link if len(link) <= limits.LINK_CHARACTERS else None


def address_of(state: State, page: str) -> tuple[dict[str, str], dict[str, str] | None]:
    """The query to show and, if that cannot hold it all, a draft for the browser to keep."""
    if presence := state.presence:  # the room says the rest, and the secret is only in the browser
        kept = {
            name: value for name, value in page_query(state).items() if name in ("lang", "present")
        }
        return {"class" if presence.is_teacher else "room": presence.code} | kept, None
    # Where the browser has the rows anyway, it also keeps what a link would leave out.
    is_private = bool(state.step and state.step.experiment.upload) or "data" in page_query(state)
    query = query_of(state, is_private)
    if not is_private and link_to(page, query):
        return query, None
    # Named by its content, so that an address never comes to mean something else.
    words, settings = urlencode(query), state.settings
    # The versions of one drawing begin with the same point.
    family = digest(repr((settings.dataset, settings.drawing.placed[:1])))
    draft = {"id": digest(words), "query": words, "family": family}
    return page_query(state) | {"draft": draft["id"]}, draft
