"""Whether a submission is graded as Octave. It imports nothing heavy, so that it can run first."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from grader.model.definitions import Wanted

PYTHON_SUFFIXES = (".py", ".ipynb")


def looks_like_octave(path: Path) -> bool:
    """A guess from file names. It only decides which language is started ahead."""
    try:
        names = os.listdir(path) if path.is_dir() else [path.name]  # noqa: PTH208
    except OSError:
        return False
    has_python = any(name.lower().endswith(PYTHON_SUFFIXES) for name in names)
    return not has_python and any(name.lower().endswith(".m") for name in names)


def is_octave(files: Mapping[str, bytes], wanted: list["Wanted"]) -> bool:
    """Where there are both languages, it is the one in which more functions have been started."""
    if not any(path.lower().endswith(".m") for path in files):
        return False
    python = [data for path, data in files.items() if path.lower().endswith(PYTHON_SUFFIXES)]
    if not python:
        return True

    from grader.languages.octave import program
    from grader.languages.octave.reading.untouched import is_untouched

    candidates = program.candidates(program.m_files(files), wanted)
    in_octave = 0
    for fitting in candidates.values():
        small = fitting[0].size <= program.MAX_BYTES
        in_octave += small and not is_untouched(fitting[0], set(candidates))
    in_python = 0
    for data in python:
        defined = sum(f"def {each.name}(".encode() in data for each in wanted)
        in_python += max(0, defined - data.count(b"raise NotImplementedError"))
    return in_octave > in_python
