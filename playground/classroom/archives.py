"""The files in a zip from a course system, unpacked in memory and within bounds."""

import io
import struct
import zipfile
import zlib
from collections.abc import Iterable, Iterator

from playground import limits
from playground.errors import InputError

File = tuple[str, bytes | InputError]  # its name, and its content or why that cannot be had
_DAMAGED = (zipfile.BadZipFile, zlib.error, struct.error, EOFError, OSError, OverflowError)
_DAMAGED_OR_LOCKED = (*_DAMAGED, ValueError, RuntimeError)
# Only for these does zipfile unpack no more than is asked for.
_BOUNDED = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
_DEPTH = 2  # the course system's zip, and a student's within it


class Unpacker:
    """Its allowances hold for all files together, however they are nested."""

    def __init__(self) -> None:
        self.bytes_left = limits.MARKED_MEGABYTES * 2**20
        self.entries_left = limits.ZIP_ENTRIES

    def files(self, given: Iterable[File], depth: int = 0) -> Iterator[File]:
        for name, content in given:
            if not (
                isinstance(content, bytes) and name.lower().endswith(".zip") and depth < _DEPTH
            ):
                yield name, content
                continue
            try:
                members = ((f"{name}/{inner}", each) for inner, each in self.members(content))
                yield from self.files(members, depth + 1)
            except InputError as fault:
                yield name, fault

    def members(self, content: bytes) -> Iterator[File]:
        entries = content.count(b"PK\x01\x02")  # before zipfile makes an object of each
        if entries > self.entries_left:
            raise InputError.of("zip_entries", limit=f"{limits.ZIP_ENTRIES:,}")
        self.entries_left -= entries
        try:
            archive = zipfile.ZipFile(io.BytesIO(content))
        except _DAMAGED_OR_LOCKED:
            raise InputError.of("zip_damaged") from None
        for entry in archive.infolist():
            folder, _, name = entry.filename.rpartition("/")
            if name and not (name.startswith(".") or "__MACOSX" in folder):
                yield entry.filename, self._content(archive, entry)

    def _content(self, archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> bytes | InputError:
        if entry.file_size > limits.HOMEWORK_MEGABYTES * 2**20:
            return InputError.of("file_size", limit=limits.HOMEWORK_MEGABYTES)
        if entry.compress_type not in _BOUNDED:
            return InputError.of("zip_method")
        if entry.file_size > self.bytes_left:
            raise InputError.of("zip_size", limit=limits.MARKED_MEGABYTES)
        self.bytes_left -= entry.file_size
        try:
            with archive.open(entry) as file:
                return file.read(entry.file_size + 1)  # with no size, a false one goes unchecked
        except _DAMAGED_OR_LOCKED:
            return InputError.of("zip_damaged")
