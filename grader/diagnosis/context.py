"""What a rule is given."""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from grader.languages.backend import Backend
from grader.model.definitions import Loaded
from grader.model.key import Key
from grader.scoring.attempt import Attempt
from grader.scoring.route import Result
from grader.scoring.scorer import Scorer

PATIENCE = 0.25  # the share of the time limit that a further call may take


@dataclass
class Context:
    """One part whose score is final, and the means to call its function again."""

    attempt: Attempt
    scorer: Scorer
    shared: dict[Any, Any]  # for work that a rule need not repeat for the submission's other parts

    @property
    def key(self) -> Key:
        return self.scorer.key

    @property
    def loaded(self) -> Loaded:
        return self.scorer.caller.loaded

    @property
    def backend(self) -> Backend:
        return self.scorer.backend

    @property
    def is_cheap(self) -> bool:
        """Whether calling again is worth it: not after a hang or a crash."""
        return not self.attempt.problem or self.attempt.problem.kind == "exception"

    @cached_property
    def is_numeric(self) -> bool:
        """Whether the function works on arrays or real numbers, and not on lists or text alone."""
        for case in self.attempt.cases:
            values = [*self.attempt.arguments(case), *self.attempt.part.expected[case].values()]
            if any(isinstance(value, np.ndarray | float) for value in values):
                return True
        return False

    def own_name(self, parameter: str) -> str:
        """What the student calls one of the handout's parameters. Also in `len(X)`."""
        attempt = self.attempt
        handout = attempt.function.parameters
        positions = attempt.convention.positions(attempt.function, handout)
        own = attempt.found.parameters if attempt.found else []
        names = {handout[position]: name for position, name in zip(positions, own, strict=False)}
        return re.sub(r"(?<![.\w])\w+", lambda word: names.get(word[0], word[0]), parameter)

    def call(
        self, cases: list[list[Any]], patience: float = PATIENCE, **options: Any
    ) -> list[Result]:
        """Call the function on the handout's arguments, under the student's convention."""
        attempt = self.attempt
        return self.scorer.call(attempt.function, attempt.routes, cases, patience, **options)
