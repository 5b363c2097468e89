"""What an author declares on an `Exercise`: cases, parts, terms, mistakes and meanings."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from grader.authoring import validation
from grader.model.comparisons import AnyComparison
from grader.model.key import Observation

AnyCallable = Callable[..., Any]


class Case:
    """The arguments of one call. A plain tuple will do when there is nothing else to say.

    `checkpoint` names a case whose values the report always shows, to `digits` decimals: one
    number, or one for each returned name. With `truth`, it shows how many entries equal those, in
    percent. `advice` names a hint: the case then costs no points, and the hint is shown if the call
    goes wrong or warns. `raises` is the exception that the call must raise. Any other keyword is an
    argument that is passed by name.
    """

    def __init__(
        self,
        *arguments: Any,
        checkpoint: str = "",
        digits: int | Mapping[str, int] = 3,
        truth: Any = None,
        advice: str = "",
        raises: type[Exception] | None = None,
        **keywords: Any,
    ) -> None:
        if raises is not None and not (isinstance(raises, type) and issubclass(raises, Exception)):
            raise ValueError(f"raises must be a class such as ValueError, not {raises!r}")
        self.keywords, self.raises = keywords, raises
        self.arguments, self.advice = arguments, advice
        self.checkpoint, self.digits, self.truth = checkpoint, digits, truth


Cases = Callable[[np.random.Generator], Iterable[Case | tuple[Any, ...]]]


@dataclass(frozen=True)
class DeclaredMistake:
    """A wrong version, for each combination of the values in `family`."""

    id: str
    function: AnyCallable
    family: dict[str, Sequence[Any]]
    only_with: str


@dataclass(kw_only=True)
class _HasMistakes:
    names: list[str]  # what an author's function may ask for: the parameters and the sizes
    mistakes: list[DeclaredMistake] = field(default_factory=list)

    def mistake(
        self, id: str, function: AnyCallable, *, only_with: str = "", **family: Sequence[Any]
    ) -> None:
        """Declare a wrong version. Its hint is `id` in hints.toml.

        It takes, by name, whichever arguments and sizes it needs, and returns what this part or
        term judges. With `eps=[1e-8, 1e-5]` it also takes `eps`, and stands for one mistake with
        any of those values. If other slips give the same results, `only_with` is a regular
        expression that the student's code must hold, such as "max".
        """
        validation.check_id(id)
        validation.check_parameters(function, [*self.names, *family])
        self.mistakes.append(DeclaredMistake(id, function, family, re.compile(only_with).pattern))


@dataclass
class DeclaredTerm(_HasMistakes):
    """One of the summands of a result."""

    name: str
    function: AnyCallable


@dataclass
class DeclaredPart(_HasMistakes):
    """One line of the score table."""

    id: str
    title: str
    points: float
    function: AnyCallable
    cases: Cases
    comparisons: dict[str, AnyComparison]  # by the name of each observation that is judged
    by_case: bool
    where: str
    observations: list[Observation]  # judged or not
    uses: list[str]  # the solution's top-level functions and classes that it calls
    scenario_source: str  # empty unless the function is a scenario
    may_change: list[str]
    forbidden: list[str]
    properties: AnyCallable | None
    terms: list[DeclaredTerm] = field(default_factory=list)
    alternatives: list[AnyCallable] = field(default_factory=list)

    def term(self, name: str, function: AnyCallable) -> DeclaredTerm:
        """Name a summand, so that a hint can say which one is wrong and how. They must add up."""
        validation.check_parameters(function, self.names)
        if len(self.comparisons) > 1:
            raise ValueError("terms need a part that judges one returned value: pass output=")
        self.terms.append(DeclaredTerm(name, function, names=self.names))
        return self.terms[-1]

    def also_right(self, function: AnyCallable) -> None:
        """Accept the results of another version too, such as another convention."""
        validation.check_parameters(function, self.names)
        self.alternatives.append(function)


@dataclass
class Meanings:
    """What some parameters and returned values of a function mean. `Function` has the details."""

    indices: list[str] = field(default_factory=list)
    unrolled: list[str] = field(default_factory=list)
    unrolled_shapes: list[list[str]] = field(default_factory=list)
    optional: list[str] = field(default_factory=list)
    masks: list[str] = field(default_factory=list)
    diagonals: list[str] = field(default_factory=list)
    scale: str = ""
