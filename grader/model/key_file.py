"""A key on disk: a line with the format version and a checksum, then MessagePack."""

import hashlib
import re
from pathlib import Path
from typing import Any, TypeVar

from msgspec.structs import replace

from grader.errors import ExerciseError
from grader.model import codec
from grader.model.key import Key

FORMAT_VERSION = 2
MAX_CACHED_FILES = 100  # of each kind

T = TypeVar("T")


def encode(content: object) -> bytes:
    """A key's file goes to students, so it gets no solution."""
    if isinstance(content, Key):
        content = replace(content, reference="")
    body = codec.pack(content)
    return b"grade-key %d %s\n%s" % (FORMAT_VERSION, _checksum(body), body)


def write_to_cache(path: Path, content: object, siblings: str) -> None:
    """Write a file, and remove the oldest of those beside it that match the pattern `siblings`.

    The checksum exposes a write that was cut short, or two at once.
    """
    path.parent.mkdir(0o700, parents=True, exist_ok=True)
    path.write_bytes(encode(content))
    oldest_first = sorted(path.parent.glob(siblings), key=lambda file: file.stat().st_mtime)
    for old in oldest_first[:-MAX_CACHED_FILES]:
        old.unlink()


def read(path: Path, kind: type[T]) -> T:
    """What a file of this or an earlier format holds."""
    header, _, body = path.read_bytes().partition(b"\n")
    match = re.fullmatch(rb"grade-key (\d{1,9}) (\w+)", header)
    damaged = ExerciseError(f"{path} is damaged. Get it again from your instructor's release.")
    if not match:
        raise damaged
    version = int(match[1])
    if version > FORMAT_VERSION:
        raise ExerciseError(
            f"{path} has format {version}, and this version of grade reads up to "
            f"{FORMAT_VERSION}. Install the newer grade from the release's vendor folder."
        )
    if match[2] != _checksum(body):
        raise damaged
    try:
        if version == 1 and kind is Key:
            from grader.model import key_format_1

            body = codec.pack(key_format_1.upgraded(codec.unpack(body, dict[str, Any])))
        return codec.unpack(body, kind)
    except (ValueError, LookupError, TypeError):
        raise damaged from None


def _checksum(body: bytes) -> bytes:
    return hashlib.sha256(body).hexdigest().encode()
