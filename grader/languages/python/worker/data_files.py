"""Puts the exercise's data files where the student's code looks for them."""

import os
from pathlib import Path


def lay_out(exercise: str, data: dict[str, bytes]) -> None:
    """Copy a course's layout into the scratch folder, and move to the exercise's own folder.

    From there `../../data/NAME` finds a file, and so do `data/NAME` and `NAME`.
    """
    if not data:
        return
    root = Path.cwd()
    work = root / "exercises" / exercise
    for name, content in data.items():
        for folder in (root / "data", work / "data", work):
            file = folder / name
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(content)
    os.chdir(work)
