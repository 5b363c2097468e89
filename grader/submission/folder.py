"""A submission on disk."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import NoReturn

from grader.errors import SubmissionError
from grader.submission.files import MAX_ENTRIES, Member, is_code, is_ignored, printable


def walk(folder: Path) -> Iterator[Path]:
    """The regular files below a folder. A link counts only if it stays inside the folder."""
    root, seen, pending = folder.resolve(), 0, [folder]
    try:
        while pending:
            with os.scandir(pending.pop()) as listing:
                entries = sorted(listing, key=lambda entry: entry.name)
            if (seen := seen + len(entries)) > MAX_ENTRIES:
                raise SubmissionError(f"The folder holds more than {MAX_ENTRIES:,} files.")
            for entry in (entry for entry in entries if not is_ignored(entry.name)):
                path = Path(entry.path)
                if entry.is_symlink() and not Path(os.path.realpath(path)).is_relative_to(root):
                    if is_code(entry.name):
                        raise link_error(entry.name)
                elif entry.is_file():
                    yield path
                elif entry.is_dir(follow_symlinks=False) and not _is_environment(path):
                    pending.append(path)
    except OSError as error:
        _unreadable(error)


def _is_environment(folder: Path) -> bool:
    return (folder / "pyvenv.cfg").exists() or (folder / "conda-meta").exists()


def member(file: Path, base: Path) -> Member:
    def read() -> bytes:
        try:
            return file.read_bytes()
        except OSError as error:
            _unreadable(error)

    name = printable(file.relative_to(base).as_posix())
    if not file.is_file():
        raise SubmissionError(f"{name} is missing, or is not a regular file.")
    return Member(name, file.stat().st_size, read)


def link_error(name: str) -> SubmissionError:
    return SubmissionError(f"{printable(name)} is a link to something outside the submission.")


def _unreadable(error: OSError) -> NoReturn:
    name = printable(Path(error.filename or "").name)
    raise SubmissionError(f"{name} cannot be read: {error.strerror}.")
