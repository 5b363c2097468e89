"""What an exercise gives to every submission: supplied code, helper modules and data."""

import ast
import re
import sys
from importlib import metadata
from pathlib import Path

from grader.authoring import helpers
from grader.authoring.exercise import Exercise
from grader.authoring.solution import Solution
from grader.errors import ExerciseError
from grader.model.definitions import Support

MAX_DATA_BYTES = 16 * 2**20  # in all
MAX_DATA_FILES = 50


def of(exercise: Exercise, solution: Solution) -> Support:
    """The support that goes into an exercise's key."""
    names = [name for name in exercise.supplied if "." not in name]
    modules = helpers.modules(exercise.folder)
    return Support(
        name=exercise.supplied_as,
        text=solution.supplied() if names or exercise.supplied_as else "",
        wins=exercise.supplied_wins,
        names=names,
        files=_for_octave(exercise, names),
        packages=_packages(exercise, modules),
        stub=solution.stub(),
        modules=modules,
        data=_data(exercise),
    )


def _for_octave(exercise: Exercise, supplied: list[str]) -> dict[str, str]:
    files = {}
    for file in sorted(exercise.folder.glob("octave/*")):
        # Students get the key, so a solution that lies in this folder must stay out of it.
        is_supplied = file.suffix == ".m" and file.stem.lower() in map(str.lower, supplied)
        if is_supplied or file.name in ("hints.toml", "texts.toml"):
            files[f"octave/{file.name}"] = file.read_text("utf-8-sig")
    return files


def _packages(exercise: Exercise, modules: dict[str, str]) -> list[str]:
    """The names under which the exercise's packages are imported."""
    found = set()
    texts = [exercise.solution_file.read_text("utf-8-sig"), *modules.values()]
    for text in texts + [part.scenario_source for part in exercise.parts]:
        for node in ast.parse(text).body:
            found.update(helpers.imported_by(node))
    found = {name for name in found if _is_installed(name, exercise.folder.parents[1])}
    for requirement in exercise.packages:
        found.update(_modules_in(re.split(r"[^\w.-]", requirement)[0], exercise))
    return sorted(found)


def _is_installed(package: str, course: Path) -> bool:
    """False for a module of the course's own, and for one that the solution can do without."""
    file = getattr(sys.modules.get(package), "__file__", None)
    if not file or package in sys.stdlib_module_names:
        return False
    return not any(Path(file).is_relative_to(course / own) for own in ("solutions", "exercises"))


def _modules_in(package: str, exercise: Exercise) -> set[str]:
    try:
        installed = metadata.distribution(package)
    except metadata.PackageNotFoundError:
        raise ExerciseError(
            f"{exercise.folder.name} needs the Python package {package}, which is not installed "
            "on this machine. Install it where `grade` is, and run this again."
        ) from None
    # `Distribution.files` says the same, but takes seconds for a large package.
    return set(re.findall(r"(?m)^(\w+)(?:/__init__)?\.py,", installed.read_text("RECORD") or ""))


def _data(exercise: Exercise) -> dict[str, bytes]:
    folder = exercise.folder.parents[1] / "data"
    files = [folder / name for name in exercise.data]
    for file in files:
        if not file.is_file():
            raise ExerciseError(f"{exercise.folder.name} needs the file {file}, which is missing.")
    if len(files) > MAX_DATA_FILES or sum(file.stat().st_size for file in files) > MAX_DATA_BYTES:
        raise ExerciseError(
            f"The data of {exercise.folder.name} is more than {MAX_DATA_FILES} files or "
            f"{MAX_DATA_BYTES >> 20} MB. Let the cases pass samples of it as arguments."
        )
    return {name: (folder / name).read_bytes() for name in exercise.data}
