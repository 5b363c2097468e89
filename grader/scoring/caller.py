"""Makes the calls of one submission, and turns their outcomes into attempts."""

from dataclasses import dataclass
from typing import Any

from grader.languages.backend import Backend
from grader.model.calls import Outcome
from grader.model.definitions import Wanted
from grader.model.key import Function, Key, Part
from grader.scoring import properties
from grader.scoring.attempt import Attempt
from grader.scoring.route import Result, Route, merged

AFTER_A_HANG = 0.25  # the share of the time limit for a function that calls one that hangs


@dataclass(eq=False)
class Run:
    """One route, on every case of a function."""

    route: Route
    results: list[Result]


class Caller:
    """Owns the backend. `patience` is always the share of the time limit that a call may take."""

    def __init__(self, key: Key, backend: Backend) -> None:
        self.key, self.backend = key, backend
        self.loaded = backend.load()
        self.others = self.loaded.others  # the functions that the handout does not name
        self.has_loaded_others = False
        self.called: set[str] = set()  # since `start_afresh`
        self._hung: set[str] = set()
        self._attempts: dict[tuple[object, ...], Attempt] = {}  # so that values are compared once

    def start_afresh(self) -> None:
        """Let the next call run in a new worker, in which no other function has run."""
        self.backend.end_worker()
        self.called.clear()

    def look_for(self, wanted: list[Wanted]) -> None:
        """Load these functions in place of the earlier ones. May raise SubmissionError."""
        self.called.clear()
        backend = self.backend.looking_for(wanted)
        self.loaded, self.backend = backend.load(), backend

    def route_to(self, wanted: str, function: Function) -> Route | None:
        """The definition of that name, called as its language usually calls this function."""
        found = self.loaded.found.get(wanted)
        return Route(wanted, found, self.backend.convention(function)) if found else None

    def can_call(self, route: Route) -> bool:
        """False if the definition failed to load."""
        return route.found.name not in self.loaded.broken

    def send(
        self,
        function: Function,
        wanted: str,
        inputs: list[list[Any]],
        patience: float,
        **options: Any,
    ) -> list[Outcome]:
        """Call a definition with arguments that are in its own convention already."""
        self.called.add(wanted)
        calls = function.calls(wanted, inputs, **options)
        return self.backend.call(calls, patience * self.key.time_limit)

    def call(
        self,
        function: Function,
        route: Route,
        cases: list[list[Any]],
        patience: float = 1,
        **options: Any,
    ) -> list[Result]:
        """Call with the handout's arguments. `options` are further fields of `Calls`."""
        inputs = [route.convention.inputs(function, arguments) for arguments in cases]
        if route.answered:
            options["answered"] = list(route.answered)
        outcomes = self.send(function, route.wanted, inputs, patience, **options)
        results = [route.read(function, *pair) for pair in zip(cases, outcomes, strict=True)]
        if function.properties:
            properties.add(function, cases, results, self.backend)
        return results

    def run(self, function: Function, route: Route) -> Run:
        """Call a route on every case of the function."""
        if not self.can_call(route):
            return Run(route, [])
        patience = AFTER_A_HANG if self._hung.intersection(route.found.calls) else 1
        results = self.call(function, route, [case.arguments for case in function.cases], patience)
        for result in results:
            if result.outcome.problem and result.outcome.problem.kind == "timeout":
                self._hung.add(route.wanted)
        return Run(route, results)

    def attempts(self, function: Function, runs: list[Run]) -> list[Attempt]:
        """An attempt for each part of a function."""
        return [self.attempt(part, runs) for part in self.key.parts_of(function)]

    def attempt(self, part: Part, runs: list[Run]) -> Attempt:
        """Judge a part on those runs that give its observations."""
        memo = (part.id, *runs)
        if memo not in self._attempts:
            self._attempts[memo] = self._judge(part, runs)
        return self._attempts[memo]

    def _judge(self, part: Part, runs: list[Run]) -> Attempt:
        function = self.key.functions[part.function]
        useful = [run for run in runs if part.comparisons.keys() & run.route.provides(function)]
        useful = useful or runs[:1]
        if len(useful) > 1:
            useful.sort(key=lambda run: _is_right(part, run))
        results = []
        if useful and all(run.results for run in useful):
            for position in part.cases:
                results.append(merged([run.results[position] for run in useful]))
        routes = [run.route for run in useful]
        return Attempt(part, function, routes, results, self.key.changed_argument_cost)


def _is_right(part: Part, run: Run) -> bool:
    """Whether the share of a part that this run gives is right."""
    for case, position in enumerate(part.cases):
        observed = run.results[position].observed
        if observed is None:
            return False
        if not part.passes(case, {n: observed[n] for n in observed if n in part.comparisons}):
            return False
    return True
