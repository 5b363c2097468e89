"""One submission on one key. Each function is run once, when a part first needs it."""

from typing import Any, Self

from grader.languages.backend import Backend
from grader.languages.backends import Backends
from grader.model.definitions import Loaded
from grader.model.key import Function, Key, Part
from grader.scoring import candidates, carrying
from grader.scoring.attempt import Attempt, total
from grader.scoring.caller import Caller
from grader.scoring.choosing import Chooser
from grader.scoring.route import Result, Route, merged
from grader.submission import Files


class Scorer:
    """Use it in a `with` block. Making one raises SubmissionError if the files cannot be loaded."""

    def __init__(self, key: Key, files: Files, backends: Backends) -> None:
        self.key = key
        self.files, self.backends = files, backends
        self.caller = Caller(key, backends.open(key, files))
        self.loaded: Loaded = self.caller.loaded  # for the handout's names alone
        self.chooser = Chooser(self.caller)
        self._attempts: dict[str, Attempt] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.backend.end_worker()

    @property
    def backend(self) -> Backend:
        """The current one. It changes when other definitions are loaded."""
        return self.caller.backend

    def attempt(self, part: Part) -> Attempt:
        """What the submission does on a part. It is worked out once, and is then final."""
        if part.id not in self._attempts:
            function = self.key.functions[part.function]
            attempt = self.caller.attempt(part, self.chooser.runs(function))
            if not attempt.found:
                near = candidates.nearly_named(self.key, function, self.loaded.others)
                attempt.may_be_elsewhere = bool(near or self.loaded.unreadable)
            self._attempts[part.id] = carrying.judged_again(attempt, self.caller, self.chooser.runs)
        return self._attempts[part.id]

    def score(self) -> int | float:
        """The total, without running the optional parts."""
        return total([self.attempt(part).score for part in self.key.parts if part.points])

    def call(
        self,
        function: Function,
        routes: list[Route],
        cases: list[list[Any]],
        patience: float = 1,
        **options: Any,
    ) -> list[Result]:
        """Further calls, which change no score. `options` of `Calls` are for the first route."""
        columns = [self.caller.call(function, routes[0], cases, patience, **options)]
        for route in routes[1:]:
            columns.append(self.caller.call(function, route, cases, patience))
        return [merged(list(results)) for results in zip(*columns, strict=True)]
