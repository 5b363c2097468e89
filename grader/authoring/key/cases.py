"""Draws the cases of a part, and runs the reference on them."""

import contextlib
import zlib
from collections.abc import Callable, Iterator, Mapping
from functools import cached_property, partial
from itertools import islice
from typing import Any

import numpy as np

from grader.authoring import reference
from grader.authoring.declarations import Case, DeclaredPart
from grader.authoring.exercise import Exercise
from grader.authoring.key import calling, effort, neighbours
from grader.errors import ExerciseError
from grader.languages.python.worker.call import reseed
from grader.model import codec, values
from grader.model.key import Advice, Function, Observed, StoredCase
from grader.model.kinds import Opaque, Raised, Table
from grader.model.numeric import numbers

DEFAULT_DIGITS = 3
SPARE_DRAWS = 3
MAX_SPARE_CASES = 24
MAX_SPARE_BYTES = 2000  # of one case's arguments


def _draw(part: DeclaredPart, seed: list[int]) -> Iterator[Any]:
    """The author's cases. They follow the seed also if they come from a global generator.

    A call of the reference resets the global generators, so they are seeded again for each case.
    """
    global_seeds = np.random.default_rng(np.random.SeedSequence(seed).spawn(1)[0])
    reseed(int(global_seeds.integers(2**32)))
    for drawn in part.cases(np.random.default_rng(seed)):
        yield drawn
        reseed(int(global_seeds.integers(2**32)))


class DrawnCases:
    """The cases that one or more parts share. Making it adds them to `function.cases`."""

    def __init__(self, exercise: Exercise, part: DeclaredPart, function: Function, seed: int):
        self.function, self._part = function, part
        own_parts = [each for each in exercise.parts if each.function is part.function]
        self._properties = next((each.properties for each in own_parts if each.properties), None)
        self._sizes = exercise.sizes_of(part.function)
        self.positions: list[int] = []  # among the function's cases
        self.results: list[Observed] = []  # the reference's
        self.advice: list[Advice] = []
        self._seed = [seed, zlib.crc32(part.id.encode())]
        for drawn in _draw(part, self._seed):
            if not isinstance(drawn, tuple | Case):
                raise ExerciseError(
                    f"{part.where}: each case must be a tuple of arguments, such as (x,), or a "
                    f"Case, not a {type(drawn).__name__}."
                )
            self._add(Case(*drawn) if isinstance(drawn, tuple) else drawn)
        if not self.results:
            raise ExerciseError(f"{part.where}: the part has no cases.")
        if all(values.holds(result, Raised) for result in self.results):
            raise ExerciseError(
                f"{part.where}: every case expects an exception, so code that always raises it "
                "would pass. Add cases that give a result."
            )

    @cached_property
    def spare(self) -> list[tuple[StoredCase, Observed]]:
        """Small cases from further draws, each with the reference's result."""
        seen = {codec.pack(self.function.cases[n].arguments) for n in self.positions}
        first = self.named(self.function.cases[self.positions[0]].arguments)
        if min(map(len, seen)) > MAX_SPARE_BYTES or effort.is_slow(lambda: self.solve(first)):
            return []
        found: list[tuple[StoredCase, Observed]] = []
        for draw in range(1, SPARE_DRAWS + 1):
            for drawn in _draw(self._part, [*self._seed, draw]):
                case = Case(*drawn) if isinstance(drawn, tuple) else drawn
                arguments = self._arguments(case)
                packed = codec.pack(arguments)
                if case.advice or packed in seen or len(packed) > MAX_SPARE_BYTES:
                    continue
                seen.add(packed)
                named = self.named(arguments)
                sizes = {name: named[name] for name in self._sizes}
                found.append((StoredCase(arguments, sizes, "", {}, None), self.solve(named)))
                if len(found) == MAX_SPARE_CASES:
                    return found
        return found or self._neighbours(seen)

    def _neighbours(self, seen: set[bytes]) -> list[tuple[StoredCase, Observed]]:
        """Changed copies of the part's cases, on which the reference still gives a result."""
        found: list[tuple[StoredCase, Observed]] = []
        own = [self.function.cases[position].arguments for position in self.positions]
        for arguments in islice(neighbours.of(own), 2 * MAX_SPARE_CASES):
            packed = codec.pack(arguments)
            if packed in seen or len(packed) > MAX_SPARE_BYTES:
                continue
            seen.add(packed)
            with contextlib.suppress(Exception):  # the reference owes nothing to such an input
                named = self.named(arguments)
                result = effort.briefly(partial(self.solve, named))
                if all(value is not None for value in result.values()):
                    sizes = {name: named[name] for name in self._sizes}
                    found.append((StoredCase(arguments, sizes, "", {}, None), result))
        return found

    def named(self, arguments: list[Any]) -> dict[str, Any]:
        """All that an author's function may ask for: the arguments, the defaults and the sizes."""
        named = dict(reference.defaults(self._part.function))
        named.update(zip(self.function.parameters, arguments, strict=False))
        return named | {name: calling.call(size, named) for name, size in self._sizes.items()}

    def solve(self, named: Mapping[str, Any]) -> Observed:
        """All that can be observed of the reference."""
        names = [seen.name for seen in self.function.observations]
        return self.observe(self._part.function, named, names)

    def observe(
        self, version: Callable[..., Any], named: Mapping[str, Any], names: list[str]
    ) -> Observed:
        """These observations, from the reference or from another version of it."""
        return calling.observe(version, named, self.function, names, self._properties)

    def _arguments(self, case: Case) -> list[Any]:
        """A value for each parameter, up to the last one that the case gives."""
        function, where = self.function, self._part.where
        signature = f"{function.name} takes ({', '.join(function.parameters)})"
        count = len(case.arguments)
        if count > len(reference.positional(self._part.function)):
            raise ExerciseError(f"{where}: a case has {count} arguments, but {signature}.")
        for name in case.keywords:
            if name not in function.parameters[count:]:
                raise ExerciseError(f"{where}: a case cannot pass {name!r} by name: {signature}.")
        plain = calling.as_arguments(
            (*case.arguments, *case.keywords.values()), f"{where}: {function.name}"
        )
        given = dict(zip([*function.parameters[:count], *case.keywords], plain, strict=True))
        for name in function.parameters:
            if name not in given and name not in function.defaults:
                raise ExerciseError(f"{where}: a case has no argument {name!r}, but {signature}.")
            if name not in given and any(seen.parameter == name for seen in function.observations):
                raise ExerciseError(f"{where}: every case must pass {name!r}, as it is judged.")

        if case.keywords:  # from here on, every case passes them by name
            function.keywords = max(function.keywords, function.parameters[count:], key=len)
        last = max(map(function.parameters.index, given), default=-1)
        return [(function.defaults | given)[name] for name in function.parameters[: last + 1]]

    def _result(self, case: Case, named: dict[str, Any]) -> Observed:
        """What the reference gives. It raises exactly if the case says so."""
        function, where = self.function, self._part.where
        expected = case.raises.__name__ if case.raises else None
        if expected and expected not in function.raises:
            function.raises.append(expected)
        result = self.solve(named)
        first = next(iter(result.values()))
        if not expected:
            if isinstance(first, Raised):
                calling.call(self._part.function, named)  # to show the exception at its line
            return result
        if not isinstance(first, Raised) or expected not in first.classes:
            raise ExerciseError(f"{where}: {function.name} does not raise {expected} on a case.")
        return dict.fromkeys(result, Raised([expected]))

    def _add(self, case: Case) -> None:
        function = self.function
        arguments = self._arguments(case)
        named = self.named(arguments)
        result = self._result(case, named)
        self._require_usable(
            arguments, {n: result[n] for n in result if n not in function.unjudged}
        )
        for name in function.returns:
            if function.properties and isinstance(result[name], np.ndarray):
                function.properties.dimensions[name] = result[name].ndim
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
                    raise ExerciseError(
                        f"{subject} returns {value!r}, which is not data. Judge its other values "
                        "with `output`, or use it in a scenario that returns data."
                    )
        for value in [*arguments, *result.values()]:
            array = None if isinstance(value, Table) else numbers(value)  # a table may have gaps
            if array is not None and not np.isfinite(array).all():
                raise ExerciseError(f"{subject} is not finite on a case.")
