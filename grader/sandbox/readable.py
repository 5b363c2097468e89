"""Which files a worker may read. Landlock's rules and the guard's are both made from this."""

import sys
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from grader.sandbox.settings import Settings


class Readable(NamedTuple):
    """Of the roots and the secrets that a file lies in, the innermost decides.

    So a virtual environment in the home folder can be read, and a course inside that cannot.
    """

    roots: set[Path]
    secrets: set[Path]


def readable(settings: Settings, system_files: Iterable[str]) -> Readable:
    """What a worker with these settings may read."""
    secrets = {Path(path) for path in settings.secrets}
    roots = {Path(path).resolve() for path in system_files}
    if settings.program:
        roots.update(Path(path).resolve() for path in settings.program.folders)
    else:
        roots.add(Path(sys.base_prefix, "lib").resolve())
        roots.update(Path(entry).resolve() for entry in sys.path)
    for entry in sys.path:
        package = Path(entry).resolve() / "grader"
        if str(package) not in settings.readable:  # it holds the bundled course
            secrets.add(package)
    roots.update(Path(path) for path in settings.readable)
    return Readable(roots - secrets, secrets)
