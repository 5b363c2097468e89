"""A key on disk: a line with the format version and a checksum, then MessagePack."""

import hashlib
import re
from pathlib import Path
from typing import TypeVar

from grader.errors import ExerciseError
from grader.model import plain

FORMAT_VERSION = 1

T = TypeVar("T")


def encode(content: object) -> bytes:
    body = plain.pack(content)
    return b"grade-key %d %s\n%s" % (FORMAT_VERSION, _checksum(body), body)


def read(path: Path, kind: type[T]) -> T:
    header, _, body = path.read_bytes().partition(b"\n")
    match = re.fullmatch(rb"grade-key (\d{1,9}) (\w+)", header)
    if match and int(match[1]) > FORMAT_VERSION:
        raise ExerciseError(
            f"{path} has format {int(match[1])}, and this version of grade reads up to "
            f"{FORMAT_VERSION}. Install the newer grade from the release's vendor folder."
        )
    try:
        if match and match[2] == _checksum(body):
            return plain.unpack(body, kind)
    except ValueError:
        pass
    raise ExerciseError(f"{path} is damaged. Get it again from your instructor's release.")


def _checksum(body: bytes) -> bytes:
    return hashlib.sha256(body).hexdigest().encode()
