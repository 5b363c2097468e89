"""Keeps the default seed's key for as long as all that went into it is unchanged.

That is the grader, Python, the installed packages, the exercise's folder, the course's `data/`, and
every other file or folder that the exercise read, looked for or imported.
"""

import contextlib
import functools
import hashlib
import os
import site
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

import platformdirs
from msgspec import Struct

from grader.course import PACKAGE
from grader.errors import ExerciseError
from grader.model import key_file
from grader.model.key import Key

READING_EVENTS = ("open", "os.listdir", "os.scandir")


class _Entry(Struct):
    sources: list[str]  # the files and folders that building the key read
    digest: str  # of all that went into the key
    key: Key


class Built(Struct):
    """A key, with the author's files and modules that building it used."""

    key: Key
    files: list[str]
    modules: list[str]


def recorded(folder: Path, build: Callable[[], Key]) -> Built:
    """Build a key, and note what that reads. Call it in the process that runs the exercise."""
    with _recorder.recording() as read:
        key = build()
    modules = _outside_libraries(_imported_files(), folder)
    return Built(key, sorted(_outside_libraries(read, folder)), sorted(modules))


def cached(folder: Path, build: Callable[[], Built]) -> Key:
    """The key of the exercise in `folder`, from the cache or else from `build`."""
    name = hashlib.sha256(os.fsencode(f"{sys.prefix} {folder}")).hexdigest()[:16]
    file = platformdirs.user_cache_path("grade") / f"{folder.name}-{name}.key"
    state = _state(folder)
    with contextlib.suppress(OSError, ExerciseError):  # missing, or from another version
        entry = key_file.read(file, _Entry)
        if entry.digest == state + _contents(entry.sources):
            return entry.key

    started = time.time()
    built = build()
    key, files, modules = built.key, set(built.files), set(built.modules)
    sources = sorted(files | modules)
    with contextlib.suppress(OSError):  # a cache is optional
        digest = state + _contents(sources)
        # The key may hold an older version of a file that has changed since it was read.
        if not _changed_since(started, files) and not _changed_since(_LOADED, modules - files):
            key_file.write_to_cache(file, _Entry(sources, digest, key), "*.key")
    return key


class _Recorder:
    """Notes each path that this process reads. An audit hook stays for ever, so there is one."""

    def __init__(self) -> None:
        self._hooked = False
        self._recordings: list[set[str]] = []

    @contextlib.contextmanager
    def recording(self) -> Iterator[set[str]]:
        if not self._hooked:
            sys.addaudithook(self._note)
            self._hooked = True
        self._recordings.append(set())
        try:
            yield self._recordings[-1]
        finally:
            self._recordings.pop()

    def _note(self, event: str, arguments: tuple[Any, ...]) -> None:
        if self._recordings and event in READING_EVENTS and not isinstance(arguments[0], int):
            self._recordings[-1].add(str(Path(os.fsdecode(arguments[0] or ".")).absolute()))


_recorder = _Recorder()
_LOADED = time.time()  # before any of an author's modules was imported


def _imported_files() -> Iterator[str]:
    """A module that was imported earlier, or from its bytecode, is used without being read."""
    for name, module in list(sys.modules.items()):
        file = getattr(module, "__dict__", {}).get("__file__")
        # An exercise's own modules are read for every build, and the main program is not its own.
        if isinstance(file, str) and not name.startswith(("_course", "__m")):
            yield file


def _outside_libraries(paths: Iterable[str], folder: Path) -> set[str]:
    """The paths that are the author's. `_state` covers libraries and the grader."""
    course = folder.parents[1]
    own = (f"{course / 'solutions'}{os.sep}", f"{course / 'data'}{os.sep}")
    folders = [*_package_folders(), Path(os.__file__).parent, PACKAGE, "/proc", "/sys", "/dev"]
    folders += [Path(sys.base_prefix, name) for name in ("lib", "DLLs", "share")]
    libraries = tuple(f"{library}{os.sep}" for library in folders)
    found = set()
    for path in paths:
        if "__pycache__" in path or path in sys.path:  # Python looking for modules
            continue
        if path.startswith(own) or not f"{path}{os.sep}".startswith(libraries):
            found.add(path)
    return found


def _package_folders() -> list[str]:
    folders = [*site.getsitepackages(), site.getusersitepackages()]
    return [folder for folder in folders if folder.endswith("-packages")]


def _changed_since(moment: float, paths: set[str]) -> bool:
    return any(path.is_file() and path.stat().st_mtime > moment for path in map(Path, paths))


def _state(folder: Path) -> str:
    """A digest of what every key depends on, whether or not Python saw it being read."""
    facts = [software(), *_stamps(folder), *_stamps(folder.parents[1] / "data")]
    return hashlib.sha256(os.fsencode("\n".join(facts))).hexdigest()


@functools.cache
def software() -> str:
    """Python, its packages and the grader. Taken once, as this process keeps what it has loaded."""
    facts = [sys.version, os.environ.get("PYTHONPATH", ""), *_stamps(PACKAGE)]
    for packages in _package_folders():  # installing a package changes its folder's time
        with contextlib.suppress(OSError):
            facts.append(str(Path(packages).stat().st_mtime_ns))
    return "\n".join(facts)


def _stamps(folder: Path | str) -> list[str]:
    """The name, size and times of each file below a folder."""
    stamps = []
    with contextlib.suppress(FileNotFoundError), os.scandir(folder) as entries:
        for entry in entries:
            if entry.name in ("__pycache__", "bundled"):
                continue
            if entry.is_dir(follow_symlinks=False):
                stamps += _stamps(entry.path)
                continue
            with contextlib.suppress(FileNotFoundError):  # a broken link
                status = entry.stat()
                stamps.append(
                    f"{entry.path} {status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"
                )
    return sorted(stamps)


def _contents(paths: list[str]) -> str:
    """A digest of what is at these paths. Times alone would miss two edits in one clock tick."""
    digest = hashlib.sha256()
    for path in map(Path, paths):
        content = b"missing"
        if path.is_file():
            content = hashlib.sha256(path.read_bytes()).digest()
        elif path.is_dir():
            names = sorted(child.name for child in path.iterdir() if child.name != "__pycache__")
            content = os.fsencode("/".join(names))
        digest.update(os.fsencode(path) + b"\0" + content + b"\0")
    return digest.hexdigest()
