"""The students' repository. Only what is listed here goes in, so no solution can."""

import re
from pathlib import Path

from grader.authoring import load, stub
from grader.authoring.key.find import key_for
from grader.course import Course
from grader.errors import ExerciseError, UsageError
from grader.instructor import pool
from grader.instructor.check.exercise import walkthrough_imports
from grader.instructor.publish import contents, manifest, wheel
from grader.model import key_file

_HANDOUTS = (".md", ".pdf", ".png", ".jpg", ".jpeg", ".gif", ".svg")
_SCRIPT = re.compile(r"\.(pyc?|ipynb)\b", re.IGNORECASE)  # backups too, such as make.py~
_TEMPLATES = {
    "README.md": "README.md",
    ".github/workflows/grade.yml": "grade.yml",
    ".gitattributes": "gitattributes",
    ".gitignore": "gitignore",
}


def release(course: Course, folder: Path) -> list[str]:
    """Returns the files that were kept because the instructor has adapted them."""
    if not course.names:
        raise UsageError(
            "This copy of grade came with a course's repository, and has no course of its own. "
            "Work in that repository."
        )
    if (folder / "solutions").exists():
        raise UsageError(f"{folder} has a solutions folder. Choose a folder of its own.")
    templates = contents.TEMPLATES / "release"
    files = {name: (templates / source).read_bytes() for name, source in _TEMPLATES.items()}
    files[f"vendor/{wheel.NAME}"] = wheel.build()
    data = contents.below(course.root, "data")
    files |= {name: data[name] for name in data if not _SCRIPT.search(name)}
    with pool.local() as (executor, _):
        for more in executor.map(_exercise, [course] * len(course.names), course.names):
            files |= more
    return manifest.update(folder, files, adaptable=_TEMPLATES.keys())


def _exercise(course: Course, name: str) -> dict[str, bytes]:
    exercise = load.exercise(course.folder(name))
    handouts = contents.below(course.root, f"exercises/{name}")
    files = {path: handouts[path] for path in handouts if path.lower().endswith(_HANDOUTS)}
    files[f"exercises/{name}/{name}.py"] = stub.generate(exercise).encode()
    files[f"keys/{name}/key.bin"] = key_file.encode(key_for(course, name))
    files[f"keys/{name}/{name}.py"] = stub.supplied(exercise).encode()
    if (exercise.folder / "walkthrough.py").is_file():
        from grader.student.walkthrough import expected

        for problem in walkthrough_imports(exercise):
            raise ExerciseError(problem)
        files[f"keys/{name}/{expected.SCRIPT}"] = (exercise.folder / expected.SCRIPT).read_bytes()
        files[f"keys/{name}/{expected.RECORD}"] = key_file.encode(expected.record(course, name))
    return files
