"""Runs an author's code on a student's values, in a worker that holds no student's code."""

from collections.abc import Callable
from typing import Any

from grader.errors import ExerciseError
from grader.languages.backend import Backend
from grader.languages.python.messages import Load
from grader.model import values
from grader.model.calls import Calls, Outcome, Problem
from grader.model.definitions import Wanted
from grader.model.key import Key
from grader.model.kinds import Code


class AuthorsCode:
    """The functions of properties and, if the key has it, the reference. It starts on first use."""

    def __init__(self, key: Key, open_backend: Callable[[Load], Backend]) -> None:
        self._key, self._open_backend = key, open_backend
        self._backend: Backend | None = None

    @property
    def spent(self) -> float:
        """The seconds that its calls have taken."""
        return self._backend.spent if self._backend else 0

    def properties(self, function: str, arguments: list[list[Any]]) -> list[Outcome]:
        """The properties of some results of a function."""
        properties = self._key.functions[function].properties
        assert properties
        return self._call(Calls(properties.name, arguments, len(properties.gives)))

    def reference(self, function: str, arguments: list[Any]) -> Outcome:
        """What the reference returns. Nothing else of the call is passed on."""
        outcome = Outcome(problem=Problem("exception"))
        if not values.holds(arguments, Code):  # a student must not send code to this worker
            (outcome,) = self._call(self._key.functions[function].calls(function, [arguments]))
        return Outcome(problem=Problem("exception")) if outcome.problem else Outcome(outcome.value)

    def end_worker(self) -> None:
        """End its worker. The next call starts a new one."""
        if self._backend:
            self._backend.end_worker()

    def _call(self, calls: Calls) -> list[Outcome]:
        if not self._backend:
            backend = self._open_backend(self._request())
            for name, problem in backend.load().broken.items():
                raise ExerciseError(f"{self._key.exercise}: {name} fails: {problem.message}")
            self._backend = backend
        return self._backend.call(calls, self._key.time_limit)

    def _request(self) -> Load:
        key = self._key
        solution = f"{key.exercise}.py"
        files = {solution: key.reference.encode()}
        wanted = {}
        for function in key.functions.values():
            for name in function.helpers if key.reference else []:
                wanted[name] = Wanted(name, 0, solution)
            if function.properties:
                name = function.properties.name
                files[f"properties_{name}.py"] = function.properties.source.encode()
                wanted[name] = Wanted(name, 0, f"properties_{name}.py")
        return Load(key.exercise, files, key.support, list(wanted.values()), skip={})
