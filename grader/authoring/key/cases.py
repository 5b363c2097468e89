"""Draws the cases of a part, and runs the reference on them."""

import zlib
from collections.abc import Mapping
from functools import cached_property
from typing import Any

import numpy as np

from grader.authoring import reference
from grader.authoring.exercise import Case, DeclaredPart, Exercise
from grader.authoring.key import calling
from grader.errors import ExerciseError
from grader.model import codec, values
from grader.model.key import Advice, Function, Observed, StoredCase
from grader.model.kinds import Opaque, Table
from grader.model.numeric import numbers

DEFAULT_DIGITS = 3
SPARE_DRAWS = 3
MAX_SPARE_CASES = 24
MAX_SPARE_BYTES = 2000  # of one case's arguments


class DrawnCases:
    """The cases that one or more parts share. Making it adds them to `function.cases`."""

    def __init__(self, exercise: Exercise, part: DeclaredPart, function: Function, seed: int):
        self.function, self._part = function, part
        self._sizes = exercise.sizes_of(part.function)
        self.positions: list[int] = []  # among the function's cases
        self.results: list[Observed] = []  # the reference's
        self.advice: list[Advice] = []
        self._seed = [seed, zlib.crc32(part.id.encode())]
        for drawn in part.cases(np.random.default_rng(self._seed)):
            if not isinstance(drawn, tuple | Case):
                raise ExerciseError(
                    f"{part.where}: each case must be a tuple of arguments, such as (x,), or a "
                    f"Case, not a {type(drawn).__name__}."
                )
            self._add(Case(*drawn) if isinstance(drawn, tuple) else drawn)
        if not self.results:
            raise ExerciseError(f"{part.where}: the part has no cases.")

    @cached_property
    def spare(self) -> list[tuple[StoredCase, Observed]]:
        """Small cases from further draws, each with the reference's result."""
        seen = {codec.pack(self.function.cases[n].arguments) for n in self.positions}
        if min(map(len, seen)) > MAX_SPARE_BYTES:
            return []
        found: list[tuple[StoredCase, Observed]] = []
        for draw in range(1, SPARE_DRAWS + 1):
            for drawn in self._part.cases(np.random.default_rng([*self._seed, draw])):
                case = Case(*drawn) if isinstance(drawn, tuple) else drawn
                arguments = calling.as_arguments(case.arguments, self._part.where)
                packed = codec.pack(arguments)
                if case.advice or packed in seen or len(packed) > MAX_SPARE_BYTES:
                    continue
                seen.add(packed)
                named = self.named(arguments)
                sizes = {name: named[name] for name in self._sizes}
                found.append((StoredCase(arguments, sizes, "", {}, None), self.solve(named)))
                if len(found) == MAX_SPARE_CASES:
                    return found
        return found

    def named(self, arguments: list[Any]) -> dict[str, Any]:
        """All that an author's function may ask for: the arguments, the defaults and the sizes."""
        named = dict(reference.defaults(self._part.function))
        named.update(zip(self.function.parameters, arguments, strict=False))
        return named | {name: calling.call(size, named) for name, size in self._sizes.items()}

    def solve(self, named: Mapping[str, Any]) -> Observed:
        """All that can be observed of the reference."""
        names = [seen.name for seen in self.function.observations]
        return calling.observe(self._part.function, named, self.function, names)

    def _add(self, case: Case) -> None:
        function, where = self.function, self._part.where
        arguments = calling.as_arguments(case.arguments, f"{where}: {function.name}")
        required = [name for name in function.parameters if name not in function.defaults]
        if not len(required) <= len(arguments) <= len(function.parameters):
            raise ExerciseError(
                f"{where}: a case has {len(arguments)} arguments, but "
                f"{function.name} takes ({', '.join(function.parameters)})."
            )
        named = self.named(arguments)
        result = self.solve(named)
        self._require_usable(arguments, result)
        if case.advice:
            self.advice.append(Advice(case.advice, arguments, result))
            return

        if isinstance(case.digits, Mapping):
            digits = {name: case.digits.get(name, DEFAULT_DIGITS) for name in result}
        else:
            digits = dict.fromkeys(result, case.digits)
        sizes = {name: named[name] for name in self._sizes}
        truth = values.to_plain(case.truth)
        self.positions.append(len(function.cases))
        self.results.append(result)
        function.cases.append(StoredCase(arguments, sizes, case.checkpoint, digits, truth))

    def _require_usable(self, arguments: list[Any], result: Observed) -> None:
        subject = f"{self._part.where}: {self.function.name}"
        for whole in result.values():
            for value in values.inside(whole):
                if whole is None or isinstance(value, Opaque):
                    raise ExerciseError(f"{subject} returns {value!r}, which is not data.")
        for value in [*arguments, *result.values()]:
            array = None if isinstance(value, Table) else numbers(value)  # a table may have gaps
            if array is not None and not np.isfinite(array).all():
                raise ExerciseError(f"{subject} is not finite on a case.")
