"""Collects a submission's files as bytes. Making sense of them is the worker's job."""

from pathlib import Path

from grader.submission import companions
from grader.submission.files import Files, collect, is_code
from grader.submission.folder import member, walk

__all__ = ["Files", "is_code", "read", "walk"]


def read(path: Path) -> Files:
    """The code in a folder or a zip; or one file, with the files near it that it uses."""
    if path.is_dir():
        return collect(member(file, path) for file in walk(path))
    if path.suffix.lower() == ".zip":
        from grader.submission.archive import unpacked

        return collect(unpacked([member(path, path.parent)]))
    return collect(member(file, path.parent) for file in [path, *companions.of_file(path)])
