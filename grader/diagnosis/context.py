"""What a rule is given."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeVar

import numpy as np

from grader.languages.backend import Backend
from grader.model.definitions import Loaded
from grader.model.key import Key
from grader.model.kinds import Drawing, Sparse, Table, Tensor
from grader.model.values import inside
from grader.scoring.attempt import Attempt
from grader.scoring.route import Result
from grader.scoring.scorer import Scorer

PATIENCE = 0.25  # the share of the time limit that a further call may take

_ARRAYS = (np.ndarray, Table, Sparse, Tensor, Drawing)

T = TypeVar("T")


@dataclass
class Context:
    """One part whose score is final, and the means to call its function again."""

    attempt: Attempt
    scorer: Scorer
    shared: dict[Any, Any]  # for work that a rule need not repeat for the submission's other parts
    patches: int = 0  # errors that were fixed in this copy of the submission, to see behind them

    @property
    def key(self) -> Key:
        """The key that the submission was scored on."""
        return self.scorer.key

    @property
    def loaded(self) -> Loaded:
        """What the backend found, with any functions under other names."""
        return self.scorer.caller.loaded

    @property
    def backend(self) -> Backend:
        """The submission's current backend."""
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

    @cached_property
    def has_arrays(self) -> bool:
        """Whether the function takes or gives arrays, tables or figures: more than plain Python."""
        for case in self.attempt.cases:
            values = [*self.attempt.arguments(case), *self.attempt.part.expected[case].values()]
            if any(isinstance(each, _ARRAYS) for each in inside(values)):
                return True
        return not self.attempt.cases

    @property
    def call_identity(self) -> str:
        """For a memo. It is equal for parts whose `call` runs the same code in the same way."""
        routes = [(each.wanted, each.convention, each.answered) for each in self.attempt.routes]
        return f"{self.attempt.function.name} {routes}"

    def explain_instead(self, attempt: Attempt) -> None:
        """Go on with another attempt at this part. What was found for the old one is dropped."""
        self.attempt, self.shared = attempt, {}

    def once(self, memo: tuple[str, str], work: Callable[[], T]) -> T:
        """The result of `work`, which is done only once for each `memo` in a submission."""
        if memo not in self.shared:
            self.shared[memo] = work()
        result: T = self.shared[memo]
        return result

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
