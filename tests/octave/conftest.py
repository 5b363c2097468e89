import os
import shutil
from pathlib import Path

import pytest

SOLUTIONS = Path(__file__).with_name("solutions")


@pytest.fixture(scope="session")
def octave_cli():
    """The path of Octave. A test that asks for it is skipped where there is none."""
    path = shutil.which(os.environ.get("GRADE_OCTAVE") or "octave-cli")
    if not path:
        pytest.skip("GNU Octave is not installed")
    return path


@pytest.fixture(scope="session")
def solution():
    """Our own files for an exercise, with some pieces of text replaced: old, new, old, new."""

    def files(exercise, *changes):
        texts = {file.name: file.read_text("utf-8") for file in (SOLUTIONS / exercise).iterdir()}
        for old, new in zip(changes[::2], changes[1::2], strict=True):
            (name,) = [name for name, text in texts.items() if old in text]
            texts[name] = texts[name].replace(old, new)
        return texts

    return files
