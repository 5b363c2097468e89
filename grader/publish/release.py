"""The students' repository. Only what is listed here goes in, so no solution can."""

import hashlib
import json
from pathlib import Path

from grader.authoring import load, stub
from grader.check.exercise import walkthrough_imports
from grader.course import Course
from grader.errors import ExerciseError, UsageError
from grader.key import file as key_file
from grader.key.find import key_for
from grader.publish import contents, wheel
from grader.runner import pool

MANIFEST = "keys/release.json"  # a digest of each file, which tells a later release what is ours
_HANDOUTS = (".md", ".pdf", ".png", ".jpg", ".jpeg", ".gif", ".svg")
_TEMPLATES = {
    "README.md": "README.md",
    ".github/workflows/grade.yml": "grade.yml",
    ".gitattributes": "gitattributes",
    ".gitignore": "gitignore",
}


def release(course: Course, folder: Path) -> None:
    if not course.names:
        raise UsageError("This copy of grade has no bundled course.")
    if (folder / "solutions").exists():
        raise UsageError(f"{folder} has a solutions folder. Release into a folder of its own.")
    templates = contents.TEMPLATES / "release"
    files = {name: (templates / source).read_bytes() for name, source in _TEMPLATES.items()}
    files[f"vendor/{wheel.NAME}"] = wheel.build()
    data = contents.below(course.root, "data")
    files |= {name: data[name] for name in data if not name.endswith((".py", ".pyc", ".ipynb"))}
    with pool.local() as (executor, _):
        for more in executor.map(_exercise, [course] * len(course.names), course.names):
            files |= more
    _update(folder, files)


def _exercise(course: Course, name: str) -> dict[str, bytes]:
    exercise = load.exercise(course.folder(name))
    handouts = contents.below(course.root, f"exercises/{name}")
    files = {path: handouts[path] for path in handouts if path.lower().endswith(_HANDOUTS)}
    files[f"exercises/{name}/{name}.py"] = stub.generate(exercise).encode()
    files[f"keys/{name}/key.bin"] = key_file.encode(key_for(course, name))
    files[f"keys/{name}/{name}.py"] = stub.supplied(exercise).encode()
    if (exercise.folder / "walkthrough.py").is_file():
        from grader.walkthrough import expected

        for problem in walkthrough_imports(exercise):
            raise ExerciseError(problem)
        files[f"keys/{name}/{expected.SCRIPT}"] = (exercise.folder / expected.SCRIPT).read_bytes()
        files[f"keys/{name}/{expected.RECORD}"] = key_file.encode(expected.record(course, name))
    return files


def _update(folder: Path, files: dict[str, bytes]) -> None:
    manifest = folder / MANIFEST
    try:
        before = json.loads(manifest.read_bytes()) if manifest.exists() else {}
    except ValueError:
        before = {}
    digests = {name: _digest(data) for name, data in files.items()}
    present = {
        n: _digest((folder / n).read_bytes()) for n in before | files if (folder / n).exists()
    }
    ours = {
        name for name, digest in present.items() if digest in (before.get(name), digests.get(name))
    }
    if edited := sorted(present.keys() & files.keys() - ours):
        raise UsageError(
            f"Nothing was written, because it would overwrite work in {folder}: "
            f"{', '.join(edited[:5])}. Choose another folder, or move those files away."
        )
    for name in ours - files.keys():
        if (folder / name).resolve().is_relative_to(folder.resolve()):
            (folder / name).unlink()
    contents.write(folder, files | {MANIFEST: json.dumps(digests, indent=1).encode()})


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()
