"""A submission on disk."""

import os
from collections.abc import Iterator
from pathlib import Path

from grader.errors import SubmissionError
from grader.submission.files import MAX_ENTRIES, Member, is_code, is_ignored, printable


def walk(folder: Path) -> Iterator[Path]:
    """The regular files below a folder. A link counts only if it stays inside the folder."""
    root = folder.resolve()
    pending = [folder]
    count = 0
    try:
        while pending:
            with os.scandir(pending.pop()) as listing:
                entries = sorted(listing, key=lambda entry: entry.name)
            count += len(entries)
            if count > MAX_ENTRIES:
                raise SubmissionError("too-many-files", limit=MAX_ENTRIES)
            for entry in entries:
                if is_ignored(entry.name):
                    continue
                path = Path(entry.path)
                if entry.is_symlink() and not Path(os.path.realpath(path)).is_relative_to(root):
                    if is_code(entry.name):
                        raise link_error(entry.name)
                elif entry.is_file():
                    yield path
                elif entry.is_dir(follow_symlinks=False) and not _is_environment(path):
                    pending.append(path)
    except OSError as error:
        raise _read_error(error) from None


def member(file: Path, base: Path) -> Member:
    """A file on disk, named by its path from `base`."""

    def read() -> bytes:
        try:
            return file.read_bytes()
        except OSError as error:
            raise _read_error(error) from None

    name = printable(file.relative_to(base).as_posix())
    if not file.is_file():
        raise SubmissionError("not-a-file", file=name)
    return Member(name, file.stat().st_size, read)


def link_error(name: str) -> SubmissionError:
    """The error for a link that is not followed."""
    return SubmissionError("link-outside", file=printable(name))


def _is_environment(folder: Path) -> bool:
    return (folder / "pyvenv.cfg").exists() or (folder / "conda-meta").exists()


def _read_error(error: OSError) -> SubmissionError:
    name = printable(Path(error.filename or "").name)
    return SubmissionError("cannot-read", file=name, detail=error.strerror)
