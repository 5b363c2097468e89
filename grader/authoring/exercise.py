"""The author's API. It only records what was declared; `key/build.py` does the computing."""

import inspect
import math
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from msgspec import structs

from grader.authoring import observations, reference, shipping, table, validation
from grader.authoring.declarations import AnyCallable, Cases, DeclaredPart, Meanings
from grader.model.key import WrittenPart

Names = str | Sequence[str]  # one name, or several


class Exercise:
    """An exercise. `solutions/NAME/exercise.py` binds one to the name `exercise`.

    `sizes` names quantities for hints to speak of, as in `{"m": lambda X: len(X)}`. `supplied`
    lists what the stub keeps whole: functions, classes and methods of the solution, and the names
    of its constants. A submission that imports the module `supplied_as` without having it gets them
    too, and with `supplied_wins` they replace the functions in its own. `time_limit` is in seconds
    for each call.

    `packages` are requirements for pip, and `data` are files in the course's `data/` folder that
    graded code may read. With `carry_forward`, a part that fails only because it calls a wrong
    function of another part still earns its points.

    With `conventions`, right code earns its points under other names, argument orders, forms of
    vectors and returned values too; see also `indices` and `unrolled`. `changed_argument_cost` is
    the share of a part that right code loses if it changes an argument: from 0 to 1.

    To find the line of a mistake, a key holds the values that the reference passes through.
    `secret_steps` lists the functions for which a release must not hold them.
    """

    def __init__(
        self,
        title: str,
        *,
        sizes: Mapping[str, AnyCallable] | None = None,
        supplied: Sequence[AnyCallable | str] = (),
        supplied_as: str = "",
        supplied_wins: bool = False,
        time_limit: float = 2,
        packages: Names = (),
        data: Names = (),
        carry_forward: bool = False,
        conventions: bool = False,
        changed_argument_cost: float = 1,
        secret_steps: Sequence[AnyCallable] = (),
    ) -> None:
        if not 0 <= changed_argument_cost <= 1:
            raise ValueError("changed_argument_cost must be a share from 0 to 1")
        if not 0 < time_limit < math.inf:
            raise ValueError("time_limit must be a positive number of seconds")
        self.title, self.sizes, self.time_limit = title, dict(sizes or {}), time_limit
        self.supplied = [each if isinstance(each, str) else each.__qualname__ for each in supplied]
        self.supplied_as, self.supplied_wins = supplied_as, supplied_wins
        self.packages = [validation.requirement(each) for each in _listed(packages)]
        self.data = [validation.data_path(each) for each in _listed(data)]
        self.carry_forward = carry_forward
        self.conventions, self.changed_argument_cost = conventions, changed_argument_cost
        self.meanings: dict[str, Meanings] = defaultdict(Meanings)  # by the name of a function
        self.secret_steps = [function.__name__ for function in secret_steps]
        self.textbook: dict[str, Any] = {}  # what textbook.py defines, if there is one
        self.parts: list[DeclaredPart] = []
        self.written_parts: list[WrittenPart] = []
        self.folder = Path(_caller()[0]).parent
        self.solution_file = self.folder / f"{self.folder.name}.py"

    @property
    def graded(self) -> set[str]:
        """The solution's top-level functions and classes that the parts call."""
        names: set[str] = set()
        for part in self.parts:
            names.update(part.uses)
        return names

    def part(
        self,
        id: str,
        title: str,
        points: float,
        function: AnyCallable,
        cases: Cases,
        *,
        output: Names = (),
        compare: observations.Compare = None,
        by_case: bool = False,
        changes: Names = (),
        may_change: Names = (),
        properties: AnyCallable | None = None,
        forbid: Names = (),
    ) -> DeclaredPart:
        """Add a part, which judges `function` on the `cases` drawn from a random generator.

        `function` is one of the solution's, or a scenario: a function in exercise.py that calls the
        solution's functions and classes. It is run on the student's in their place.

        `output` picks from the names in the function's `return` line; by default all are judged.
        `compare` is one comparison, or one for each name. With 0 points the part is optional. With
        `by_case`, each case that passes earns its share.

        The arguments named in `changes` are judged after the call. Those in `may_change` are free
        to change. `properties` takes arguments and returned values by name, and what it returns is
        judged in their place. `forbid` lists "loops", or functions and modules by dotted names.
        """
        self._check_new_part(id, points)
        if not callable(cases):
            raise ValueError("cases must be a function that takes a random generator")
        reference.definition(function)
        source, uses = "", [function.__name__]
        if reference.file_of(function) != self.solution_file:
            source, uses = shipping.source_of(function, self.solution_file)
        free = _listed(changes) + _listed(may_change)
        for name in set(free) - set(reference.parameters(function)):
            raise ValueError(f"{function.__name__} has no parameter {name!r}")

        seen = observations.of(function, compare, _listed(changes), properties)
        comparisons = observations.comparisons(seen, _listed(output), compare)
        names = [*reference.parameters(function), *self.sizes_of(function)]
        for comparison in comparisons.values():
            for helper in structs.astuple(comparison):
                if callable(helper):
                    validation.check_parameters(helper, names)
        if properties:
            self._check_properties(properties, function)
        part = DeclaredPart(
            id,
            title,
            points,
            function,
            cases,
            comparisons,
            by_case,
            where="{}, line {}".format(*_caller()),
            observations=seen,
            uses=uses,
            scenario_source=source,
            may_change=free,
            forbidden=[validation.forbidden_name(name) for name in _listed(forbid)],
            properties=properties,
            names=names,
        )
        self.parts.append(part)
        return part

    def _check_properties(self, properties: AnyCallable, function: AnyCallable) -> None:
        validation.check_values(function, reference.parameters(properties))
        _, uses = shipping.source_of(properties, self.solution_file)
        if uses:
            raise ValueError(f"students get {properties.__name__}, so it cannot call {uses[0]}")

    def written(self, id: str, title: str, points: float) -> None:
        """Add a question that is answered in words, and marked by a person after `grade class`.

        Students answer below a heading that gives its `title` or its `id`.
        """
        self._check_new_part(id, points)
        self.written_parts.append(WrittenPart(id, title, points))

    def _check_new_part(self, id: str, points: float) -> None:
        validation.check_id(id)
        if id in [part.id for part in self.parts] + [part.id for part in self.written_parts]:
            raise ValueError(f"there is already a part {id!r}")
        if not isinstance(points, int | float) or not 0 <= points < math.inf:
            raise ValueError(f"points must be a number that is not negative, not {points!r}")

    def indices(self, function: AnyCallable, *names: str) -> None:
        """Say which parameters and returned values are labels or positions that count from 0.

        A submission may then count them from 1, if it does so in all such functions. A single
        returned value is called "result".
        """
        validation.check_values(function, names)
        self.meanings[function.__name__].indices += names

    def unrolled(
        self, function: AnyCallable, *names: str, shapes: Sequence[tuple[str | int, str | int]]
    ) -> None:
        """Say which parameters and returned values are matrices, joined row by row into a vector.

        A submission may then join them column by column. `shapes` has the rows and columns of each
        matrix, as sums of parameters and numbers: `[("hidden", "inputs + 1")]`.
        """
        validation.check_values(function, names)
        formulas = [[str(rows), str(columns)] for rows, columns in shapes]
        for term in re.split(r"\s*\+\s*", "+".join("+".join(shape) for shape in formulas)):
            if not term.isdigit() and term not in reference.parameters(function):
                raise ValueError(f"{term!r} in shapes is neither a parameter nor a whole number")
        self.meanings[function.__name__].unrolled += names
        self.meanings[function.__name__].unrolled_shapes = formulas

    def optional(self, function: AnyCallable, *names: str) -> None:
        """Say which returned values a submission may leave out. If they come, they are judged."""
        for name in names:
            if name not in reference.returned(function):
                raise ValueError(f"{function.__name__} does not return {name!r}")
        self.meanings[function.__name__].optional += names

    def masks(self, function: AnyCallable, *names: str) -> None:
        """Say which arguments of 0 and 1 stand for false and true. Octave gets them as logical."""
        validation.check_values(function, names)
        self.meanings[function.__name__].masks += names

    def diagonals(self, function: AnyCallable, *names: str) -> None:
        """Say which returned vectors are the diagonal of a matrix. Octave may return that."""
        validation.check_values(function, names)
        self.meanings[function.__name__].diagonals += names

    def scale(self, function: AnyCallable, name: str) -> None:
        """Say that the last parameter is only the largest size of a random result's entries.

        An Octave function that lacks this parameter may then choose its own.
        """
        if reference.positional(function)[-1:] != [name]:
            raise ValueError(f"{name!r} is not the last parameter of {function.__name__}")
        self.meanings[function.__name__].scale = name

    def table(self, file: str) -> np.ndarray:
        """The numbers in a file of the course's `data/` folder."""
        return table.read(self.folder.parents[1] / "data" / file)

    def sizes_of(self, function: AnyCallable) -> dict[str, AnyCallable]:
        """The sizes that can be worked out from this function's arguments."""
        known = set(reference.parameters(function))
        sizes = {}
        for name, size in self.sizes.items():
            if name not in known and known.issuperset(reference.parameters(size)):
                sizes[name] = size
        return sizes


def _caller() -> tuple[str, int]:
    frame = inspect.currentframe()
    assert frame and frame.f_back and frame.f_back.f_back
    return frame.f_back.f_back.f_code.co_filename, frame.f_back.f_back.f_lineno


def _listed(names: Names | None) -> list[str]:
    return [names] if isinstance(names, str) else list(names or [])
