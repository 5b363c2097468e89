"""Zip files. They are read in memory, and a file whose path leads outside cannot be read."""

import io
import re
import stat
import unicodedata
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import IO

from grader.errors import SubmissionError
from grader.submission.files import MAX_BYTES, MAX_ENTRIES, Member, is_ignored
from grader.submission.folder import link_error

MAX_DEPTH = 3  # of zips in zips, within one submission
MAX_PATH = 1000

_ESCAPE = re.compile(r"(^|/)(\.\./|/|[A-Za-z]:)|^/")
_ENTRY = b"PK\x01\x02"  # starts each line of a zip's table of contents
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, ValueError, RuntimeError, OSError)


def members(source: Path | IO[bytes], name: str, *, exact_names: bool = False) -> list[Member]:
    """The files of a zip, not yet read. `name` is what messages call it.

    A name that is not UTF-8 comes out garbled. That does no harm within one student's work, but
    a caller that tells people apart by the names asks for `exact_names`.
    """
    try:
        try:  # macOS writes UTF-8 names without saying so
            archive = zipfile.ZipFile(source, metadata_encoding="utf-8")
        except UnicodeDecodeError:
            if exact_names:
                raise SubmissionError("zip-names-not-utf8", file=name) from None
            archive = zipfile.ZipFile(source)
    except _DAMAGE as error:
        raise SubmissionError("zip-damaged", file=name, detail=str(error)) from None
    found = []
    for info in archive.infolist():
        parts = unicodedata.normalize("NFC", info.filename).replace("\\", "/").split("/")
        path = "/".join(part for part in parts if part != ".")
        if path:
            found.append(Member(path, info.file_size, partial(_read, archive, info, path)))
    return found


def _read(archive: zipfile.ZipFile, info: zipfile.ZipInfo, path: str) -> bytes:
    if _ESCAPE.search(path):
        raise SubmissionError("zip-path-outside", file=path[:100])
    if len(path) > MAX_PATH:
        raise SubmissionError("zip-path-too-long", start=path[:40], limit=MAX_PATH)
    if stat.S_ISLNK(info.external_attr >> 16):
        raise link_error(path)
    # With the other methods, zipfile does not limit how much one read unpacks.
    if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise SubmissionError("zip-compression", file=path)
    try:
        with archive.open(info) as file:
            return file.read(info.file_size + 1)
    except _DAMAGE as error:
        if info.flag_bits & 1:
            raise SubmissionError("zip-password", file=path) from None
        raise SubmissionError("zip-member-damaged", file=path, detail=str(error)) from None


def unpacked(outer: Iterable[Member]) -> Iterator[Member]:
    """The same files, with each zip among them replaced by a folder of its contents."""
    pending = [(member, 0) for member in outer]
    count = 0
    size = 0
    for member, depth in pending:
        *folders, name = member.name.split("/")
        if not name or any(is_ignored(part) for part in (*folders, name) if part != ".."):
            continue
        if not name.lower().endswith(".zip"):
            yield member
            continue
        if depth == MAX_DEPTH:
            raise SubmissionError("zips-too-deep", file=member.name, limit=MAX_DEPTH)
        size += member.size
        if size > MAX_BYTES:
            raise SubmissionError("zips-too-large", megabytes=MAX_BYTES >> 20)
        data = member.read()
        count += data.count(_ENTRY)  # before listing them, which could fill the memory
        if count > MAX_ENTRIES:
            raise SubmissionError("zips-too-many-files", limit=MAX_ENTRIES)
        for inner in members(io.BytesIO(data), member.name):
            pending.append((inner._replace(name=f"{member.name[:-4]}/{inner.name}"), depth + 1))
