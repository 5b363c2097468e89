"""Runs an exercise's reference and known mistakes on one seed."""

import hashlib
from pathlib import Path

from grader.authoring import load
from grader.authoring.exercise import Exercise
from grader.authoring.key import calling, steps, support
from grader.authoring.key.cases import DrawnCases
from grader.authoring.key.functions import described
from grader.authoring.key.parts import PartBuilder
from grader.authoring.solution import Solution
from grader.model.key import Key


def source_digest(folder: Path) -> str:
    """The same for the same exercise on every system, though git may change its line ends."""
    names = sorted(file.name for file in folder.iterdir() if file.suffix in (".py", ".toml"))
    sources = [(folder / name).read_bytes().replace(b"\r\n", b"\n") for name in names]
    return hashlib.sha256(b"\0".join(sources)).hexdigest()[:16]


def build(exercise: Exercise, seed: int, for_scores_only: bool = False) -> Key:
    """With `for_scores_only`, the key lacks the material for hints that no author wrote."""
    folder = exercise.folder
    drawn: dict[object, DrawnCases] = {}  # parts with the same function and cases share their calls
    parts = []
    with load.blame(folder), calling.leaving_no_trace():
        solution = Solution(exercise)
        given = support.of(exercise, solution)
        functions = described(exercise, solution)
        for declared in exercise.parts:
            name, shared = declared.function.__name__, (declared.function, declared.cases)
            if shared not in drawn:
                drawn[shared] = DrawnCases(exercise, declared, functions[name], seed)
            parts.append(PartBuilder(declared, drawn[shared]).build(for_scores_only))
        for function in [] if for_scores_only else functions.values():
            own_parts = [part for part in parts if part.function == function.name]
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
        support=given,
        carry_forward=exercise.carry_forward,
        reference=exercise.solution_file.read_text("utf-8-sig") if exercise.carry_forward else "",
        conventions=exercise.conventions,
        changed_argument_cost=exercise.changed_argument_cost,
        written=list(exercise.written_parts),
    )
