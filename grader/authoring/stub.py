"""The student's starting file, generated from the solution."""

from __future__ import annotations

import hashlib
from pathlib import Path
from typing import TYPE_CHECKING

from grader.authoring import helpers
from grader.authoring.solution import Solution

if TYPE_CHECKING:
    from grader.authoring.exercise import Exercise

_SEAL = "# Generated stub {}. Once you edit this file, it is never overwritten.\n"


def generate(exercise: Exercise) -> str:
    """The stub, with a last line by which `is_untouched` knows it."""
    return _sealed(Solution(exercise).stub())


def supplied(exercise: Exercise) -> str:
    """A module of the supplied functions alone."""
    return Solution(exercise).supplied()


def files(exercise: Exercise) -> dict[str, str]:
    """The stub and the helper modules, by their names in the student's folder."""
    found = {f"{exercise.folder.name}.py": generate(exercise)}
    for name, text in helpers.modules(exercise.folder).items():
        found[name] = _sealed(text.rstrip() + "\n")
    return found


def write(texts: dict[str, str], folder: Path) -> dict[str, bool]:
    """Write each file, unless it holds somebody's work. It says which were written."""
    folder.mkdir(parents=True, exist_ok=True)
    written = {}
    for name, text in texts.items():
        file = folder / name
        written[name] = not file.exists() or is_untouched(file)
        if written[name]:
            file.write_text(text, "utf-8")
    return written


def is_untouched(file: Path) -> bool:
    """Whether a file is exactly some generated stub, and so holds nobody's work."""
    text, _, seal = file.read_text("utf-8", "replace").rpartition("\n\n")
    return seal == _seal(text)


def _seal(text: str) -> str:
    return _SEAL.format(hashlib.sha256(text.encode()).hexdigest()[:8])


def _sealed(text: str) -> str:
    return f"{text}\n\n{_seal(text)}"
