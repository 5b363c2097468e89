"""Keeps the default seed's key for as long as every file that went into it is unchanged."""

import contextlib
import functools
import hashlib
import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import platformdirs
from msgspec import Struct

from grader.course import PACKAGE
from grader.errors import ExerciseError
from grader.model import key_file
from grader.model.key import Key

MAX_ENTRIES = 100

_recordings: list[set[str]] = []


class _Entry(Struct):
    opened: list[str]  # what building the key read
    state: str
    key: Key


def cached(folder: Path, build: Callable[[], Key]) -> Key:
    name = hashlib.sha256(os.fsencode(folder)).hexdigest()[:16]
    path = platformdirs.user_cache_path("grade") / f"{folder.name}-{name}.key"
    before = _state(folder)
    with contextlib.suppress(OSError, ExerciseError):
        entry = key_file.read(path, _Entry)
        if entry.state == before + _contents(entry.opened):
            return entry.key

    _listen()
    opened: set[str] = set()
    _recordings.append(opened)
    try:
        key = build()
    finally:
        _recordings.pop()
    data = str(folder.parents[1] / "data")
    own = sorted(name for name in opened if name.startswith(data) or not _is_library(name))
    with contextlib.suppress(OSError):  # a cache is optional, and its checksum exposes a torn write
        path.parent.mkdir(0o700, parents=True, exist_ok=True)
        path.write_bytes(key_file.encode(_Entry(own, before + _contents(own), key)))
        for old in sorted(path.parent.glob("*.key"), key=os.path.getmtime)[:-MAX_ENTRIES]:
            old.unlink()
    return key


@functools.cache
def _listen() -> None:
    def hook(event: str, arguments: tuple[Any, ...]) -> None:
        if _recordings and event == "open" and not isinstance(arguments[0], int):
            _recordings[-1].add(str(Path(os.fsdecode(arguments[0])).absolute()))

    sys.addaudithook(hook)


def _is_library(name: str) -> bool:
    return name.startswith((sys.prefix, sys.base_prefix, "/proc", "/sys", "/dev")) or ".pyc" in name


def _state(folder: Path) -> str:
    return f"{_grader_stamp()} {np.__version__} " + _contents(sorted(map(str, folder.iterdir())))


@functools.cache
def _grader_stamp() -> int:
    code = PACKAGE.rglob("*.py")
    return max(file.stat().st_ctime_ns for file in code)


def _contents(names: list[str]) -> str:
    digest = hashlib.sha256()
    for path in filter(Path.is_file, map(Path, names)):
        digest.update(os.fsencode(path) + hashlib.sha256(path.read_bytes()).digest())
    return digest.hexdigest()
