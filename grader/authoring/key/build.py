"""Runs an exercise's reference and known mistakes on one seed."""

import ast
import hashlib
import sys
from dataclasses import asdict
from pathlib import Path

from grader.authoring import load, reference, stub
from grader.authoring.exercise import DeclaredPart, Exercise
from grader.authoring.key import calling, steps
from grader.authoring.key.cases import DrawnCases
from grader.authoring.key.parts import PartBuilder
from grader.model import values
from grader.model.definitions import Support
from grader.model.key import Function, Key, Observation


def source_digest(folder: Path) -> str:
    """The same for the same exercise on every system, though git may change its line ends."""
    names = sorted(file.name for file in folder.iterdir() if file.suffix in (".py", ".toml"))
    sources = [(folder / name).read_bytes().replace(b"\r\n", b"\n") for name in names]
    return hashlib.sha256(b"\0".join(sources)).hexdigest()[:16]


def build(exercise: Exercise, seed: int) -> Key:
    folder = exercise.folder
    functions: dict[str, Function] = {}
    drawn: dict[object, DrawnCases] = {}  # parts with the same function and cases share their calls
    parts = []
    with load.blame(folder), calling.leaving_no_trace():
        for declared in exercise.parts:
            name, shared = declared.function.__name__, (declared.function, declared.cases)
            if name not in functions:
                functions[name] = _function(exercise, declared)
            if shared not in drawn:
                drawn[shared] = DrawnCases(exercise, declared, functions[name], seed)
            parts.append(PartBuilder(declared, drawn[shared]).build())
        for name, function in functions.items():
            own_parts = [part for part in parts if part.function == name]
            function.steps = steps.packed(exercise, function, own_parts)
    return Key(
        exercise=folder.name,
        title=exercise.title,
        seed=seed,
        source=source_digest(folder),
        time_limit=exercise.time_limit,
        functions=functions,
        parts=parts,
        hints=load.hints(folder),
        support=_support(exercise),
        conventions=exercise.conventions,
        changed_argument_cost=exercise.changed_argument_cost,
        written=list(exercise.written_parts),
    )


def _function(exercise: Exercise, declared: DeclaredPart) -> Function:
    function = declared.function
    observations = [Observation(name, "returned") for name in reference.returned(function)]
    for name, comparison in declared.comparisons.items():
        if comparison.source != "returned":
            observations = [Observation(name, comparison.source)]
    return Function(
        name=function.__name__,
        parameters=reference.positional(function),
        defaults=values.to_plain(reference.defaults(function)),
        observations=observations,
        loops=reference.has_loop(function),
        cases=[],
        **asdict(exercise.meanings[function.__name__]),
    )


def _support(exercise: Exercise) -> Support:
    text = stub.supplied(exercise) if exercise.supplied or exercise.supplied_as else ""
    names = [function.__name__ for function in exercise.supplied]
    files = {}
    for file in sorted(exercise.folder.glob("octave/*")):
        # Students get the key, so a solution that lies in this folder must stay out of it.
        is_supplied = file.suffix == ".m" and file.stem.lower() in map(str.lower, names)
        if is_supplied or file.name in ("hints.toml", "texts.toml"):
            files[f"octave/{file.name}"] = file.read_text("utf-8-sig")
    return Support(
        exercise.supplied_as,
        text,
        exercise.supplied_wins,
        names,
        files,
        _imported_packages(exercise),
    )


def _imported_packages(exercise: Exercise) -> list[str]:
    """The modules that the solution imports at its top, and so the stub does too."""
    solution = exercise.folder / f"{exercise.folder.name}.py"
    modules = []
    for node in ast.parse(solution.read_bytes()).body:
        if isinstance(node, ast.Import):
            modules += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom) and node.module:
            modules.append(node.module)
    packages = {module.partition(".")[0] for module in modules}
    # A module of the course's own is not something to install.
    return sorted(name for name in packages if _is_installed(name, exercise.folder.parents[1]))


def _is_installed(package: str, course: Path) -> bool:
    file = getattr(sys.modules.get(package), "__file__", None)
    if not file or package in sys.stdlib_module_names:
        return False
    return not any(Path(file).is_relative_to(course / own) for own in ("solutions", "exercises"))
