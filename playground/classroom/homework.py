"""What a teacher sets, as a link and as a file."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from playground import limits, rules
from playground.errors import InputError, brief
from playground.lessons import own
from playground.lessons.files import find_lesson
from playground.lessons.lesson import Lesson
from playground.sharing import stored
from playground.text import text

FORMAT, VERSION = "logistic-playground-homework", 1
NAME = rules.words_up_to(limits.NAME_CHARACTERS)
_SLUGS = rules.many(rules.words_up_to(255), limits.HOMEWORK_LESSONS, 1)

Sources = Mapping[str, str]  # the files of visitors' own lessons, by slug


class Outline(NamedTuple):
    """A homework without its lessons. Their slugs tell apart any two versions of an own one."""

    title: str
    slugs: tuple[str, ...]
    own_samples: bool

    @classmethod
    def checked(cls, title: Any, slugs: Any, own_samples: Any) -> "Outline":
        return cls(
            " ".join(rules.checked("title", NAME, title).split()),
            tuple(dict.fromkeys(rules.checked("lessons", _SLUGS, slugs))),
            rules.checked("own_samples", rules.flag, own_samples),
        )

    @classmethod
    def from_query(cls, query: Mapping[str, str]) -> "Outline":
        switch = query.get("own_samples", "false")
        own_samples = {"true": True, "false": False}.get(switch, switch)
        return cls.checked(query.get("title", ""), query["homework"].split("~"), own_samples)

    @property
    def label(self) -> str:
        """For where its lessons, and so their titles, may not be at hand."""
        return self.title or brief(", ".join(self.slugs))

    @property
    def query(self) -> dict[str, str]:
        query = {"homework": "~".join(self.slugs), "own_samples": "true" * self.own_samples}
        return {name: value for name, value in (query | {"title": self.title}).items() if value}

    def homework(self, sources: Sources, at_hand: Iterable[Lesson] = ()) -> "Homework":
        known = {lesson.slug: lesson for lesson in at_hand}

        def lesson(slug: str) -> Lesson:
            if slug in known:
                return known[slug]
            if slug in sources:
                return own.read(brief(self.title or slug), sources[slug].encode())
            if own.is_slug(slug):
                raise InputError.of("needs_homework_file")
            return find_lesson(slug)

        return Homework(self, tuple(map(lesson, self.slugs)))


@dataclass(frozen=True, eq=False)
class Homework:
    outline: Outline
    lessons: tuple[Lesson, ...]

    @property
    def title(self) -> str:
        first, *others = (brief(each.title, 60) for each in self.lessons)
        listed = text("homework.and_more", first=first, count=len(others)) if others else first
        return self.outline.title or listed

    @property
    def sources(self) -> Sources:
        return {each.slug: each.source for each in self.lessons if own.is_slug(each.slug)}


def to_json(outline: Outline, sources: Sources) -> dict[str, Any]:
    title, slugs, own_samples = outline
    return {
        "title": title,
        "lessons": slugs,
        "own_samples": own_samples,
        "files": [*sources.values()],
    }


def from_json(values: Any) -> tuple[Outline, Sources]:
    if not isinstance(values, dict):
        raise InputError.of("stored_part", part="homework")
    outline = Outline.checked(
        values.get("title", ""), values.get("lessons"), values.get("own_samples", False)
    )
    files = rules.checked(
        "files", rules.many(rules.words, limits.HOMEWORK_LESSONS), values.get("files", [])
    )
    sources = {own.slug_of(source): source for source in files}
    if not sources.keys() <= set(outline.slugs):
        raise InputError.of("stored_part", part="files")
    return outline, sources


def encode(homework: Homework) -> bytes:
    content = {"format": FORMAT, "version": VERSION} | to_json(homework.outline, homework.sources)
    if len(file := stored.dumps(content).encode()) > limits.HOMEWORK_MEGABYTES * 2**20:
        raise InputError.of("homework_size", limit=limits.HOMEWORK_MEGABYTES)
    return file


def is_one(content: bytes) -> bool:
    return stored.claims_format(content, FORMAT)


def read(content: bytes) -> tuple[Outline, Sources]:
    megabytes = limits.HOMEWORK_MEGABYTES
    return from_json(stored.file_values(content, FORMAT, VERSION, megabytes, "project_damaged"))


def decode(content: bytes) -> Homework:
    outline, sources = read(content)
    return outline.homework(sources)
