"""Collects a submission's files as bytes. Making sense of them is the worker's job."""

import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path, PurePath

from grader.errors import SubmissionError

MAX_FILES = 2000  # of code
MAX_ENTRIES = 50_000  # of any kind
MAX_BYTES = 100 * 2**20

Files = dict[str, bytes]

_IGNORED = {"__MACOSX", "__pycache__", "node_modules", "site-packages", "venv"}


def is_ignored(name: str) -> bool:
    return name.startswith(".") or name in _IGNORED or name.endswith("-checkpoint.ipynb")


def is_code(name: str) -> bool:
    return name.lower().endswith((".py", ".ipynb"))


def read(path: Path) -> Files:
    """A folder's code; or one file, with the files beside it that it imports."""
    if path.is_dir():
        every = list(walk(path))
        return load(path, [file for file in every if is_code(file.name)], every)
    files = load(path.parent, [path] if is_code(path.name) else [], [path])
    pending = list(files.values())
    while pending:
        for line in re.findall(rb"(?:import|from|%run) [\w ,.]+", pending.pop()):
            for word in re.findall(r"\w+", line.decode()):
                file = path.with_name(f"{word}.py")
                if file.name not in files and file.is_file() and not file.is_symlink():
                    files |= load(path.parent, [file], [])
                    pending.append(files[file.name])
    return files


def walk(folder: Path) -> Iterator[Path]:
    """The regular files below a folder. A link counts only if it stays inside the folder."""
    root, seen = folder.resolve(), 0
    for parent, folders, names in os.walk(folder, onerror=_unreadable):
        if (seen := seen + len(names) + len(folders)) > MAX_ENTRIES:
            raise SubmissionError(f"{folder.name} holds more than {MAX_ENTRIES:,} files.")
        folders[:] = sorted(
            name
            for name in folders
            if not is_ignored(name) and not Path(parent, name, "pyvenv.cfg").exists()
        )
        for file in (Path(parent, name) for name in sorted(names) if not is_ignored(name)):
            if file.is_symlink() and not Path(os.path.realpath(file)).is_relative_to(root):
                if is_code(file.name):
                    raise SubmissionError(f"{file.name} is a link to outside the submission.")
            elif file.is_file():
                yield file


def _unreadable(error: OSError) -> None:
    raise SubmissionError(f"{Path(error.filename).name} cannot be read: {error.strerror}.")


def load(base: Path, code: list[Path], everything: Iterable[PurePath]) -> Files:
    try:
        check_size([file.stat().st_size for file in code])
        files = {printable(file.relative_to(base).as_posix()): file.read_bytes() for file in code}
    except OSError as error:
        _unreadable(error)
    if not files:
        raise no_code([file.name for file in everything])
    return files


def printable(name: str) -> str:
    """A file name without the surrogates that stand for undecodable bytes."""
    return name.encode(errors="backslashreplace").decode()


def check_size(sizes: list[int]) -> None:
    if len(sizes) > MAX_FILES:
        raise SubmissionError(f"There are {len(sizes):,} code files; the limit is {MAX_FILES:,}.")
    if sum(sizes) > MAX_BYTES:
        raise SubmissionError(f"The code files are larger than the limit of {MAX_BYTES >> 20} MB.")


def no_code(names: list[str]) -> SubmissionError:
    if octave := [name for name in names if name.lower().endswith(".m")]:
        return SubmissionError(
            f"{printable(octave[0])} is Octave or MATLAB code. This course is graded in Python: "
            "hand in a .py file or a notebook."
        )
    found = f"only {printable(', '.join(names[:3]))}" if names else "the folder is empty"
    return SubmissionError(f"There is no .py file or notebook to grade: {found}.")
