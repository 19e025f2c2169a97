"""The files that a teacher drops in, sorted: which are hand-ins, for what, and which count."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from playground import limits
from playground.classroom import hand_in, homework
from playground.classroom.archives import Unpacker
from playground.classroom.hand_in import HandIn
from playground.classroom.homework import Homework, Outline
from playground.classroom.samples import folded
from playground.errors import InputError
from playground.sharing import stored
from playground.text import text
from playground.training.loop import Progress


class Submission(NamedTuple):
    file: str
    work: HandIn


class LeftOut(NamedTuple):
    file: str
    reason: str


@dataclass
class Submissions:
    found: list[Submission] = field(default_factory=list)
    unusable: list[LeftOut] = field(default_factory=list)
    named: list[Outline] = field(default_factory=list)  # by a homework's file among the others
    sources: dict[str, str] = field(default_factory=dict)  # once, however many files carry each

    @classmethod
    def read(
        cls, files: Iterable[tuple[str, bytes]], progress: Progress = lambda _: None
    ) -> "Submissions":
        all_ = cls()
        for name, content in Unpacker().files(files):
            progress(0)
            try:
                if isinstance(content, InputError):
                    raise content
                all_._add(name, content)
            except InputError as fault:
                all_.unusable.append(LeftOut(name, str(fault)))
        return all_

    def _add(self, name: str, content: bytes) -> None:
        if not stored.is_json_object(content):
            raise InputError.of("not_a_hand_in")
        if homework.is_one(content):
            outline, sources = homework.read(content)
            self.named.append(outline)
        elif len(self.found) == limits.HAND_INS:
            raise InputError.of("hand_ins", limit=limits.HAND_INS)
        else:
            work = hand_in.decode(content)
            self.found.append(Submission(name, replace(work, sources={})))
            sources = work.sources
        self.sources |= sources

    @property
    def outlines(self) -> dict[Outline, int]:
        """With how many files are for each. The one most likely to be meant comes first."""
        counts = Counter(each.work.outline for each in self.found)
        order = [*self.named, *(outline for outline, _ in counts.most_common())]
        return {outline: counts[outline] for outline in order}

    def homework(self, outline: Outline) -> Homework:
        return outline.homework(self.sources)

    def sorted_for(self, outline: Outline) -> tuple[list[Submission], list[LeftOut]]:
        """Each student's latest, by name, and every other file with the reason."""
        latest: dict[tuple[str, str], Submission] = {}
        others = [*self.unusable]
        for each in sorted(self.found, key=lambda each: each.work.saved, reverse=True):
            work, student = each.work, (folded(each.work.name), each.work.student)
            if work.outline != outline:
                others.append(LeftOut(each.file, text("marks.foreign", title=work.outline.label)))
            elif kept := latest.get(student):
                key = "marks.copy" if work.steps == kept.work.steps else "marks.earlier"
                others.append(LeftOut(each.file, text(key, file=kept.file)))
            else:
                latest[student] = each
        return [latest[student] for student in sorted(latest)], sorted(others)


def megabytes_to_read(files: Iterable[tuple[str, bytes]]) -> float:
    """A hand-in takes up to three times its file's size, and packs to a tenth in a zip."""
    size = sum(
        len(content) * (10 if name.lower().endswith(".zip") else 1) for name, content in files
    )
    return 3 * min(1e-6 * size, limits.MARKED_MEGABYTES)
