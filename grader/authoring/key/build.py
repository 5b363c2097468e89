"""Runs an exercise's reference and known mistakes on one seed."""

import contextlib
import hashlib
import io
import itertools
import warnings
import zlib
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from grader.authoring import exercise as api
from grader.authoring import load, reference, stub
from grader.authoring.key import automatic
from grader.errors import ExerciseError
from grader.languages.python.worker import figure
from grader.languages.python.worker.call import reseed
from grader.model import plain
from grader.model.comparisons import Between, Close, Figure, UpToSign, numbers
from grader.model.definitions import Support
from grader.model.key import Advice, Case, Function, Key, Mistake, Part, Term


def source_digest(folder: Path) -> str:
    files = sorted(file for file in folder.iterdir() if file.suffix in (".py", ".toml"))
    return hashlib.sha256(b"\0".join(file.read_bytes() for file in files)).hexdigest()[:16]


def build(exercise: api.Exercise, seed: int, explain: bool = True) -> Key:
    """Without `explain`, the key can score but has nothing for diagnosis."""
    folder = exercise.folder
    functions: dict[str, Function] = {}
    suites: dict[tuple[api.Function, api.Cases], _Suite] = {}
    parts = []
    with load.blame(folder), warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"):
        for part in exercise.parts:
            if (suite := suites.get((part.function, part.cases))) is None:
                function = functions.setdefault(part.function.__name__, _function(part))
                suite = suites[part.function, part.cases] = _Suite(exercise, part, function, seed)
            parts.append(_PartBuilder(part, suite).build(explain))
    supplied = stub.supplied(exercise) if exercise.supplied or exercise.supplied_as else ""
    support = Support(exercise.supplied_as, supplied, exercise.supplied_wins)
    return Key(
        *(folder.name, exercise.title, seed, source_digest(folder), exercise.time_limit),
        *(functions, parts, load.hints(folder), support),
    )


def _function(part: api.Part) -> Function:
    return Function(
        part.function.__name__,
        reference.positional(part.function),
        plain.flatten(reference.defaults(part.function)),
        reference.returned(part.function),
        figure=any(isinstance(c, Figure) for c in part.comparisons.values()),
        loops=reference.has_loop(part.function),
        cases=[],
    )


def call(function: api.Function, available: Mapping[str, Any], draws: bool = False) -> Any:
    """Call an author's function with fresh copies of whichever arguments it names."""
    given = {n: available[n] for n in reference.parameters(function) if n in available}
    wanted = {n: value if callable(value) else plain.revive(value) for n, value in given.items()}
    reseed()
    with contextlib.redirect_stdout(io.StringIO()):  # standard output is for the report
        return _drawing(lambda: function(**wanted)) if draws else plain.flatten(function(**wanted))


def require_data(arguments: list[Any], receiver: str) -> None:
    for value in arguments:
        if isinstance(value, plain.Opaque):
            raise ExerciseError(
                f"{receiver} is given {value!r}, which is not data. Pass a function or a generator "
                'as text, as in Code("lambda x: x**2").'
            )


def _drawing(draw: Callable[[], Any]) -> list[figure.Series]:
    from matplotlib import pyplot

    with pyplot.ioff():
        canvas = pyplot.figure()  # leave the current figure of a notebook alone
        try:
            return figure.drawn_by(draw, [])
        finally:
            pyplot.close(canvas)


class _Suite:
    """The cases that one or more parts share, with the reference's results."""

    def __init__(self, exercise: api.Exercise, part: api.Part, function: Function, seed: int):
        self.function, self._part = function, part
        self._sizes = exercise.sizes_of(part.function)
        self.positions: list[int] = []
        self.results: list[list[Any]] = []
        self.advice: list[Advice] = []
        for drawn in part.cases(np.random.default_rng([seed, zlib.crc32(part.id.encode())])):
            if not isinstance(drawn, tuple | api.Case):
                raise ExerciseError(
                    f"{part.where}: each case must be a tuple of arguments, such as (x,), or a "
                    f"Case, not a {type(drawn).__name__}."
                )
            self._add(api.Case(*drawn) if isinstance(drawn, tuple) else drawn)
        if not self.results:
            raise ExerciseError(f"{part.where}: the part has no cases.")

    def _add(self, case: api.Case) -> None:
        function, arguments = self.function, plain.flatten(case.arguments)
        least = sum(name not in function.defaults for name in function.parameters)
        if not least <= len(arguments) <= len(function.parameters):
            raise ExerciseError(
                f"{self._part.where}: a case has {len(arguments)} arguments, but "
                f"{function.name} takes ({', '.join(function.parameters)})."
            )
        require_data(arguments, f"{self._part.where}: {function.name}")
        named = self.named(arguments)
        result = self.solve(named)
        for value in result:
            if value is None or isinstance(value, plain.Opaque):
                raise ExerciseError(
                    f"{self._part.where}: {function.name} returns {value!r}, which is not data."
                )
        for value in (*arguments, *result):
            if (array := numbers(value)) is not None and not np.isfinite(array).all():
                raise ExerciseError(f"{self._part.where}: {function.name} is not finite on a case.")
        if case.advice:
            self.advice.append(Advice(case.advice, arguments, result))
            return
        digits = [
            case.digits.get(name, 3) if isinstance(case.digits, Mapping) else case.digits
            for name in function.returns
        ]
        sizes = {name: value for name, value in named.items() if name in self._sizes}
        self.positions.append(len(function.cases))
        self.results.append(result)
        function.cases.append(
            Case(arguments, sizes, case.checkpoint, digits, plain.flatten(case.truth))
        )

    def named(self, arguments: list[Any]) -> dict[str, Any]:
        given = dict(zip(self.function.parameters, arguments, strict=False))
        named = reference.defaults(self._part.function) | given
        return named | {name: call(size, named) for name, size in self._sizes.items()}

    def solve(self, named: Mapping[str, Any]) -> list[Any]:
        value = call(self._part.function, named, self.function.figure)
        return list(value) if len(self.function.returns) > 1 else [value]


class _PartBuilder:
    def __init__(self, part: api.Part, suite: _Suite) -> None:
        self.part, self.suite, self.function = part, suite, suite.function
        self.outputs = [self.function.returns.index(name) for name in part.comparisons]
        self.arguments = [self.function.cases[n].arguments for n in suite.positions]
        self.cases = [suite.named(arguments) for arguments in self.arguments]
        self.expected = [self.judged(result) for result in suite.results]

    def build(self, explain: bool) -> Part:
        part = self.part
        self.require_scale()
        built = Part(
            *(part.id, part.title, part.points, part.by_case, self.function.name),
            cases=self.suite.positions,
            outputs=self.outputs,
            comparisons=[
                Between() if isinstance(c, Between) else c for c in part.comparisons.values()
            ],
            expected=self.expected,
            accepted=list(map(self.accepted, self.cases, self.expected)),
            mistakes=[],
            terms=[],
            twins=[],
            advice=[Advice(a.id, a.arguments, self.judged(a.expected)) for a in self.suite.advice],
        )
        if explain:
            built.mistakes = list(self.mistakes(part.mistakes))
            built.terms = self.terms()
        if explain and not self.function.figure:
            solve = self.remade(lambda named: self.judged(self.suite.solve(named)))
            built.twins = automatic.twins(built, self.arguments, solve)
            if not built.terms:
                built.mistakes += automatic.mistakes(self.arguments, self.expected, solve)
        return built

    def require_scale(self) -> None:
        """Only the author knows whether a tiny answer is a quantity or rounding error."""
        for n, (name, comparison) in enumerate(self.part.comparisons.items()):
            if comparison not in (Close(), UpToSign()):
                continue
            arrays = [numbers(values[n]) for values in self.expected]
            largest = max((np.abs(a).max(initial=0) for a in arrays if a is not None), default=0)
            if 0 < largest < 1000 * Close().atol:
                raise ExerciseError(
                    f"{self.part.where}: `{name}` is at most {largest:.1g} in size, so the default "
                    f"atol of {Close().atol:g} would pass wrong answers. Choose the tolerance: "
                    "compare=Close(rtol=..., atol=...)."
                )

    def judged(self, result: list[Any]) -> list[Any]:
        return [result[position] for position in self.outputs]

    def remade(self, solve: Callable[[dict[str, Any]], list[Any]]) -> automatic.Solver:
        return lambda arguments: solve(self.suite.named(arguments))

    def run(self, function: api.Function, named: Mapping[str, Any]) -> list[Any]:
        """The judged values from an author's other version of this part."""
        value = call(function, named, self.function.figure)
        if len(self.outputs) > 1 and (
            not isinstance(value, list) or len(value) != len(self.outputs)
        ):
            where = f"{function.__code__.co_filename}, line {function.__code__.co_firstlineno}"
            raise ExerciseError(f"{where}: this must return {', '.join(self.part.comparisons)}.")
        return list(value) if len(self.outputs) > 1 else [value]

    def accepted(self, named: dict[str, Any], expected: list[Any]) -> list[list[Any]]:
        answers = [list(expected), *(self.run(other, named) for other in self.part.alternatives)]
        for n, comparison in enumerate(self.part.comparisons.values()):
            if isinstance(comparison, Between):
                shape = np.shape(expected[n])
                bounds = [np.broadcast_to(b, shape) for b in call(comparison.bounds, named)]
                for answer in answers:
                    answer[n] = plain.flatten(bounds)
        return answers

    def mistakes(self, declared: list[api.Mistake]) -> Iterator[Mistake]:
        for mistake in declared:
            for values in itertools.product(*mistake.family.values()):
                facts = dict(zip(mistake.family, values, strict=True))
                results: list[list[Any] | str | None] = []
                for named in self.cases:
                    try:
                        results.append(self.run(mistake.function, named | facts))
                    except (ExerciseError, NameError):  # a slip in the mistake itself
                        raise
                    except Exception as error:
                        results.append(f"{type(error).__name__}: {error}")
                yield Mistake(mistake.id, plain.flatten(facts), results)

    def terms(self) -> list[Term]:
        terms = []
        for term in self.part.terms:
            values = [self.run(term.function, named) for named in self.cases]
            solve = self.remade(lambda named: self.run(term.function, named))  # noqa: B023
            found = [
                *self.mistakes(term.mistakes),
                *automatic.mistakes(self.arguments, values, solve),
            ]
            terms.append(Term(term.name, [value for (value,) in values], found))
        for case, (expected, *_) in enumerate(self.expected if terms else []):
            if not Close().matches(plain.flatten(sum(t.values[case] for t in terms)), expected):
                raise ExerciseError(f"{self.part.where}: the terms do not add up to the result.")
        return terms
