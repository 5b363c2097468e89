"""Runs an exercise's reference and known mistakes on one seed."""

import copy
import hashlib
from pathlib import Path

from msgspec.structs import replace

from grader.authoring import load
from grader.authoring.exercise import Exercise
from grader.authoring.key import calling, steps, support
from grader.authoring.key.cases import DrawnCases
from grader.authoring.key.functions import described
from grader.authoring.key.parts import Detail, PartBuilder
from grader.authoring.solution import Solution
from grader.model.key import Key


def source_digest(folder: Path) -> str:
    """The same for the same exercise on every system, though git may change its line ends."""
    names = sorted(file.name for file in folder.iterdir() if file.suffix in (".py", ".toml"))
    sources = [(folder / name).read_bytes().replace(b"\r\n", b"\n") for name in names]
    return hashlib.sha256(b"\0".join(sources)).hexdigest()[:16]


def build(exercise: Exercise, seed: int) -> Key:
    """The whole key for one seed."""
    return KeyBuilder(exercise).build(seed)


class KeyBuilder:
    """Does once what is the same for every seed."""

    def __init__(self, exercise: Exercise) -> None:
        self._exercise = exercise
        with load.blame(exercise.folder):
            solution = Solution(exercise)
            self._without_cases = Key(
                exercise=exercise.folder.name,
                title=exercise.title,
                seed=0,
                source=source_digest(exercise.folder),
                time_limit=exercise.time_limit,
                functions=described(exercise, solution),
                parts=[],
                hints=load.hints(exercise.folder),
                support=support.of(exercise, solution),
                carry_forward=exercise.carry_forward,
                reference=solution.text if exercise.carry_forward else "",
                conventions=exercise.conventions,
                changed_argument_cost=exercise.changed_argument_cost,
                written=list(exercise.written_parts),
            )

    def build(self, seed: int, detail: Detail = "all") -> Key:
        """The key for a seed, with as much as `detail` asks for."""
        exercise = self._exercise
        functions = copy.deepcopy(self._without_cases.functions)
        drawn: dict[object, DrawnCases] = {}  # parts with one function and cases share their calls
        parts = []
        with load.blame(exercise.folder), calling.leaving_no_trace():
            for declared in exercise.parts:
                name, shared = declared.function.__name__, (declared.function, declared.cases)
                if shared not in drawn:
                    drawn[shared] = DrawnCases(exercise, declared, functions[name], seed)
                parts.append(PartBuilder(declared, drawn[shared], detail).build())
            if detail == "all":
                for name, function in functions.items():
                    own_parts = [part for part in parts if part.function == name]
                    function.steps = steps.packed(exercise, function, own_parts)
        return replace(self._without_cases, seed=seed, functions=functions, parts=parts)
