"""One submission on one key: each function is called once on its cases, when a part needs it."""

from typing import Any, Self

from grader.languages.backends import Backends
from grader.languages.python.backend import Session
from grader.languages.python.messages import Load
from grader.model.calls import Calls, Outcome
from grader.model.definitions import Wanted
from grader.model.key import Key, Part
from grader.scoring.attempt import Attempt
from grader.submission import Files


class Scorer:
    def __init__(
        self, key: Key, files: Files, backends: Backends, wanted: list[Wanted] | None = None
    ) -> None:
        self.key, self.files, self.backends = key, files, backends
        wanted = wanted or [Wanted(f.name, len(f.parameters)) for f in key.functions.values()]
        load = Load(key.exercise, files, key.support, wanted, skip={})
        self.session = Session(backends.python, load, key.time_limit)
        self._outcomes: dict[str, list[Outcome]] = {}
        self._attempts: dict[str, Attempt] = {}
        self._hung: set[str] = set()

    def __enter__(self) -> Self:
        self.loaded = self.session.open()
        return self

    def __exit__(self, *_: object) -> None:
        self.session.close()

    def attempt(self, part: Part) -> Attempt:
        if part.id not in self._attempts:
            self._attempts[part.id] = self.attempt_as(part, part.function)
        return self._attempts[part.id]

    def attempt_as(self, part: Part, name: str) -> Attempt:
        """Judge the wanted function `name` as if it were this part's."""
        function, found = self.key.functions[part.function], self.loaded.found.get(name)
        if not found or found.name in self.loaded.broken:
            return Attempt(part, function, found, [])
        if name not in self._outcomes:
            cases = [case.arguments for case in function.cases]
            # A function that calls one that hangs is not given the full wait again.
            patience = 0.25 if self._hung.intersection(found.calls) else 1
            outcomes = self.call(name, cases, function.figure, patience)
            if any(o.problem and o.problem.kind == "timeout" for o in outcomes):
                self._hung.add(name)
            self._outcomes[name] = outcomes
        return Attempt(part, function, found, [self._outcomes[name][n] for n in part.cases])

    def call(
        self,
        name: str,
        cases: list[list[Any]],
        figure: bool = False,
        patience: float = 1,
        **changes: list[Any],
    ) -> list[Outcome]:
        """`changes` are the `variables` or `edits` of `Calls`."""
        calls = Calls(name, cases, figure, **changes)
        return self.session.call(calls, patience * self.key.time_limit)

    def another(self, wanted: Wanted) -> "Scorer":
        """A scorer of one other definition in the same files. A backends runs one at a time."""
        self.session.close()
        other = Scorer(self.key, self.files, self.backends, [wanted])
        other.session.load.skip.update(self.session.load.skip)
        return other
