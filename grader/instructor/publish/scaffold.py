"""`grade new`: a small exercise that already works."""

import keyword
import re
from pathlib import Path

from grader.authoring import load, stub
from grader.errors import UsageError
from grader.instructor.publish import contents

_RESERVED = ("exercise", "mistakes", "walkthrough")


def scaffold(root: Path, name: str, commands: list[str]) -> list[str]:
    """Returns the files that it wrote."""
    if not contents.SAMPLE.is_dir():
        raise UsageError("This copy of grade is for students. Install the full one to write more.")
    if not re.fullmatch(r"[a-z][a-z0-9_]{0,39}", name) or keyword.iskeyword(name):
        raise UsageError(f"{name!r} must be a lower-case Python name, such as ex9 or root_finding.")
    if name in (*commands, *_RESERVED):
        raise UsageError(f"{name!r} is a word that grade uses itself. Choose another name.")
    for folder in (root / "solutions" / name, root / "exercises" / name):
        if folder.exists():
            raise UsageError(f"{folder} already exists.")
    files = {
        (f"exercises/{name}/" if file.name.startswith("README") else f"solutions/{name}/")
        + file.stem.replace("NAME", name): file.read_bytes().replace(b"NAME", name.encode())
        for file in sorted(contents.SAMPLE.glob("*.in"))
    }
    contents.write(root, files)
    stub_file = f"exercises/{name}/{name}.py"
    stub.write(load.exercise(root / "solutions" / name), root / stub_file)
    return sorted([*files, stub_file])
