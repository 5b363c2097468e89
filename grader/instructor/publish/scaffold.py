"""`grade new`: a small exercise that already works."""

import keyword
import re
import sys
from pathlib import Path

from grader.authoring import load, stub
from grader.errors import UsageError
from grader.instructor.publish import contents

_SAMPLE = contents.TEMPLATES / "exercise"
_RESERVED = ("exercise", "mistakes", "textbook", "walkthrough")
_LIBRARIES = ("grader", "matplotlib", "numpy", "pandas", "scipy", "sklearn", "torch")


def scaffold(root: Path, name: str, commands: list[str]) -> list[str]:
    """Write the exercise `name` in the course at `root`, and return the paths of its files."""
    if not _SAMPLE.is_dir():
        raise UsageError("This copy of grade is for students. Install the full one to write more.")
    if not re.fullmatch(r"[a-z][a-z0-9_]{0,39}", name) or keyword.iskeyword(name):
        raise UsageError(f"{name!r} must be a lower-case Python name, such as ex9 or root_finding.")
    if name in commands or name in _RESERVED:
        raise UsageError(f"{name!r} is a word that grade uses itself. Choose another name.")
    if name in _LIBRARIES or name in sys.stdlib_module_names:
        raise UsageError(
            f"{name!r} is the name of a Python library. A student's {name}.py would hide it. "
            "Choose another name."
        )
    for folder in (root / "solutions" / name, root / "exercises" / name):
        if folder.exists():
            raise UsageError(f"{folder} already exists.")

    files = {}
    for template in sorted(_SAMPLE.glob("*.in")):
        file_name = template.stem.replace("NAME", name)
        top = "exercises" if file_name == "README.md" else "solutions"
        files[f"{top}/{name}/{file_name}"] = template.read_bytes().replace(b"NAME", name.encode())
    contents.write(root, files)

    stub_file = f"exercises/{name}/{name}.py"
    stub.write(stub.files(load.exercise(root / "solutions" / name)), (root / stub_file).parent)
    return sorted([*files, stub_file])
