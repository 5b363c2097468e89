"""Finds the convention that fits one definition best.

Every candidate is called on one case, and the few that do best there on all the cases. The worker
gets only inputs: each comparison is made here.
"""

from dataclasses import dataclass

from msgspec.structs import replace

from grader.model import codec
from grader.model.ambiguity import ambiguity
from grader.model.calls import Outcome
from grader.model.conventions import Convention
from grader.model.key import Function, Part
from grader.scoring import candidates
from grader.scoring.caller import Caller, Run
from grader.scoring.candidates import Choices
from grader.scoring.route import Result, Route, items

BATCH = 16  # candidates in one request
PATIENCE = 0.5
MAX_RIGHT_FINALISTS = 8
MAX_WRONG_FINALISTS = 2
MAX_HANGS = 2
TIME_LIMITS = 5  # the whole search of one definition may take this many


@dataclass(frozen=True, order=True)
class Fit:
    """How well a run agrees with the key. Earlier fields count for more."""

    right_observations: int = 0  # of a part, on every one of its cases
    right_values: int = 0
    well_formed_values: int = 0  # right or wrong, but of the right kind and shape


def fit_of(parts: list[Part], results: dict[int, Result], names: set[str] | None = None) -> Fit:
    """`results` are by position among the function's cases. Only `names` count, if given."""
    observations = values = well_formed = 0
    for part in parts:
        for name, comparison in part.comparisons.items():
            right = 0
            for case, position in enumerate(part.cases):
                observed = results[position].observed if position in results else None
                if not observed or name not in observed or (names and name not in names):
                    continue
                if part.passes(case, {name: observed[name]}):
                    right += 1
                    well_formed += 1
                elif not comparison.difference(observed[name], part.expected[case][name]):
                    well_formed += 1
            values += right
            observations += right == len(part.cases)
    return Fit(observations, values, well_formed)


class Search:
    """For one function of the handout. With `names`, only those observations are looked for."""

    def __init__(self, caller: Caller, function: Function, names: set[str] | None = None) -> None:
        self._caller, self._function, self._names = caller, function, names
        self._parts = caller.key.parts_of(function)

    def fit(self, run: Run) -> Fit:
        """How well a run agrees with the key, on the observations that are looked for."""
        return fit_of(self._parts, dict(enumerate(run.results)), self._names)

    def best(self, route: Route, choices: Choices, start: Run | None) -> Run:
        """The best run of a definition. `start`, which is already made, wins a tie."""
        best = start or Run(route, [])
        matrices = self._caller.loaded.uses_matrix_class
        every = candidates.conventions(self._function, route.found, choices, matrices)
        # Code may be right on one part's cases, and wrong under every convention on another's.
        for cases in dict.fromkeys(tuple(part.cases) for part in self._parts):
            probe = self._probe_case(best, cases)
            if probe is not None:
                best = self._improve(best, route, every, probe)
        return best

    def _improve(self, best: Run, route: Route, every: list[Convention], probe: int) -> Run:
        """Try every convention on one case, and on all cases those that beat `best` there."""
        to_beat = self._fit_on(probe, best.results[probe]) if best.results else Fit()
        deadline = self._caller.backend.spent + TIME_LIMITS * self._caller.key.time_limit

        wrong: dict[bytes, tuple[Fit, Route]] = {}  # by their values, which many share
        finalists = hangs = 0
        while every and hangs < MAX_HANGS and self._caller.backend.spent < deadline:
            probed = self._probe(route, every[:BATCH], probe)
            every = every[len(probed) :]
            for candidate, result in probed:
                fit = self._fit_on(probe, result)
                problem = result.outcome.problem
                hangs += bool(problem and problem.ends_worker)
                if fit <= to_beat:
                    continue
                if fit.right_values < fit.well_formed_values or not self._is_whole(probe, result):
                    wrong.setdefault(codec.pack(result.observed), (fit, candidate))
                elif finalists < MAX_RIGHT_FINALISTS:
                    finalists += 1
                    run = self._caller.run(self._function, candidate)
                    best = max(best, run, key=self.fit)
                    if self._is_perfect(best):
                        return best

        ranked = sorted(wrong.values(), key=lambda pair: pair[0], reverse=True)
        for _, candidate in ranked[:MAX_WRONG_FINALISTS]:
            best = max(best, self._caller.run(self._function, candidate), key=self.fit)
        return best

    def _probe(
        self, route: Route, conventions: list[Convention], case: int
    ) -> list[tuple[Route, Result]]:
        """Each convention on one case, up to the first that ends the worker."""
        function, arguments = self._function, self._function.cases[case].arguments
        inputs = [convention.inputs(function, arguments) for convention in conventions]
        outcomes = self._caller.send(function, route.wanted, inputs, PATIENCE)
        probed = []
        for convention, outcome in zip(conventions, outcomes, strict=True):
            probed.append(self._best_reading(route.under(convention), case, outcome))
            if outcome.problem and outcome.problem.ends_worker:
                break
        return probed

    def _best_reading(self, route: Route, case: int, outcome: Outcome) -> tuple[Route, Result]:
        """If there are too many values or too few, which of the handout's they are."""
        function, arguments = self._function, self._function.cases[case].arguments
        routes = [route]
        if not outcome.problem:
            count = len(items(outcome.value))
            for positions in candidates.result_positions(function, route.found, count):
                routes.append(route.under(replace(route.convention, results=positions)))
        readings = [(each, each.read(function, arguments, outcome)) for each in routes]
        if len(readings) == 1:
            return readings[0]
        return max(readings, key=lambda pair: self._fit_on(case, pair[1]))

    def _probe_case(self, best: Run, cases: tuple[int, ...]) -> int | None:
        """A small one of these cases, with many different sizes, on which `best` fails."""
        failing = [n for n in cases if not best.results or not self._is_whole(n, best.results[n])]
        if not failing:
            return None
        return min(failing, key=self._unclearness)

    def _unclearness(self, case: int) -> tuple[object, ...]:
        stored = self._function.cases[case]
        size = sum(getattr(argument, "size", 1) for argument in stored.arguments)
        return *ambiguity(self._function.by_name(stored.arguments) | stored.sizes), size

    def _fit_on(self, case: int, result: Result) -> Fit:
        fit = fit_of(self._parts, {case: result}, self._names)
        return Fit(0, fit.right_values, fit.well_formed_values)

    def _is_whole(self, case: int, result: Result) -> bool:
        """Whether every value that the definition gives on this case is right."""
        given = [name for name, value in (result.observed or {}).items() if value is not None]
        count = sum(self._count(part, given) for part in self._parts if case in part.cases)
        return count > 0 and self._fit_on(case, result).right_values == count

    def _is_perfect(self, run: Run) -> bool:
        return all(self._is_whole(case, result) for case, result in enumerate(run.results))

    def _count(self, part: Part, given: list[str]) -> int:
        return len(part.comparisons.keys() & given & (self._names or set(given)))
