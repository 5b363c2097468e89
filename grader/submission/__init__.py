"""Collects a submission's files as bytes. Making sense of them is the worker's job."""

import re
from pathlib import Path

from grader.submission.files import Files, Member, collect, is_code
from grader.submission.folder import member, walk

__all__ = ["Files", "is_code", "read", "walk"]


def read(path: Path) -> Files:
    """The code in a folder or a zip; or one file, with the files beside it that it imports."""
    if path.is_dir():
        return collect(member(file, path) for file in walk(path))
    if path.suffix.lower() == ".zip":
        from grader.submission.archive import unpacked

        return collect(unpacked([member(path, path.parent)]))
    members: list[Member] = [member(path, path.parent)]
    for importer in members:
        for data in collect([importer]).values():
            for line in re.findall(rb"(?:import|from|%run) [\w ,.]{1,200}", data):
                for file in (path.with_name(f"{w}.py") for w in re.findall(r"\w+", line.decode())):
                    known = any(file.name == other.name for other in members)
                    if not known and file.is_file() and not file.is_symlink():
                        members.append(member(file, path.parent))
    return collect(members)
