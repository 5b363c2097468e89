"""The author's API. It only records what was declared; `grader.key` does the computing."""

import inspect
import math
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from grader.authoring import reference, table
from grader.model.comparisons import AnyComparison, Between, Close

Function = Callable[..., Any]


class Case:
    """The arguments of one call. A plain tuple will do when there is nothing else to say.

    `checkpoint` names a case whose values the report always shows, to `digits` decimals: one
    number, or one for each returned name. With `truth`, it shows how many entries equal those, in
    percent. `advice` names a hint: the case then costs no points, and the hint is shown if the call
    goes wrong or warns.
    """

    def __init__(
        self,
        *arguments: Any,
        checkpoint: str = "",
        digits: int | Mapping[str, int] = 3,
        truth: Any = None,
        advice: str = "",
    ) -> None:
        self.arguments, self.advice = arguments, advice
        self.checkpoint, self.digits, self.truth = checkpoint, digits, truth


Cases = Callable[[np.random.Generator], Iterable[Case | tuple[Any, ...]]]


@dataclass(frozen=True)
class Mistake:
    id: str
    function: Function
    family: dict[str, Sequence[Any]]


@dataclass(kw_only=True)
class _Fallible:
    names: list[str]  # what an author's function may ask for: the parameters and the sizes
    mistakes: list[Mistake] = field(default_factory=list)

    def mistake(self, id: str, function: Function, **family: Sequence[Any]) -> None:
        """Declare a wrong version. Its hint is `id` in hints.toml.

        It takes, by name, whichever arguments and sizes it needs, and returns what this part or
        term judges. With `eps=[1e-8, 1e-5]` it also takes `eps`, and stands for one mistake with
        any of those values.
        """
        _check_id(id)
        _check_names(function, [*self.names, *family])
        self.mistakes.append(Mistake(id, function, family))


@dataclass
class Term(_Fallible):
    """One of the summands of a result."""

    name: str
    function: Function


@dataclass
class Part(_Fallible):
    """One line of the score table."""

    id: str
    title: str
    points: float
    function: Function
    cases: Cases
    comparisons: dict[str, AnyComparison]  # by the name of each returned value that is judged
    by_case: bool
    where: str
    terms: list[Term] = field(default_factory=list)
    alternatives: list[Function] = field(default_factory=list)

    def term(self, name: str, function: Function) -> Term:
        """Name a summand, so that a hint can say which one is wrong and how. They must add up."""
        _check_names(function, self.names)
        if len(self.comparisons) > 1:
            raise ValueError("terms need a part that judges one returned value: pass output=")
        self.terms.append(Term(name, function, names=self.names))
        return self.terms[-1]

    def also_right(self, function: Function) -> None:
        """Accept the results of another version too, such as another convention."""
        _check_names(function, self.names)
        self.alternatives.append(function)


class Exercise:
    """An exercise. `solutions/NAME/exercise.py` binds one to the name `exercise`.

    `sizes` names quantities for hints to speak of, as in `{"m": lambda X: len(X)}`. `supplied`
    lists functions of the solution that the stub keeps whole; a submission that imports the module
    `supplied_as` without having it gets them too, and with `supplied_wins` they replace the
    functions in its own. `time_limit` is in seconds for each call.
    """

    def __init__(
        self,
        title: str,
        *,
        sizes: Mapping[str, Function] | None = None,
        supplied: Sequence[Function] = (),
        supplied_as: str = "",
        supplied_wins: bool = False,
        time_limit: float = 2,
    ) -> None:
        if not 0 < time_limit < math.inf:
            raise ValueError("time_limit must be a positive number of seconds")
        self.title, self.sizes, self.time_limit = title, dict(sizes or {}), time_limit
        self.supplied, self.supplied_as = list(supplied), supplied_as
        self.supplied_wins = supplied_wins
        self.parts: list[Part] = []
        self.folder = Path(_caller()[0]).parent

    def part(
        self,
        id: str,
        title: str,
        points: float,
        function: Function,
        cases: Cases,
        *,
        output: str | None = None,
        compare: AnyComparison | Mapping[str, AnyComparison] | None = None,
        by_case: bool = False,
    ) -> Part:
        """Add a part, which judges `function` on the `cases` drawn from a random generator.

        `output` picks one of the names in the reference's `return` line; by default all are judged.
        `compare` is one comparison, or one for each name. With 0 points the part is optional. With
        `by_case`, each case that passes earns its share.
        """
        _check_id(id)
        if any(part.id == id for part in self.parts):
            raise ValueError(f"there is already a part {id!r}")
        if not isinstance(points, int | float) or not 0 <= points < math.inf:
            raise ValueError(f"points must be a number that is not negative, not {points!r}")
        if not callable(cases):
            raise ValueError("cases must be a function that takes a random generator")
        returned = reference.returned(function)
        given = compare if isinstance(compare, Mapping) else {}
        if strays := {output, *given} - {None, *returned}:
            raise ValueError(f"{function.__name__} returns {', '.join(returned)}, not {strays}")
        default = compare if isinstance(compare, AnyComparison) else Close()
        if compare and default is not compare and not given:
            raise ValueError(f"compare must be a comparison such as Close(), not {compare!r}")
        comparisons = {
            name: given.get(name, default) for name in ([output] if output else returned)
        }
        names = [*reference.parameters(function), *self.sizes_of(function)]
        for comparison in comparisons.values():
            if isinstance(comparison, Between):
                _check_names(comparison.bounds, names)
        where = "{}, line {}".format(*_caller())
        self.parts.append(
            Part(id, title, points, function, cases, comparisons, by_case, where, names=names)
        )
        return self.parts[-1]

    def table(self, file: str) -> np.ndarray:
        """The numbers in a file of the course's `data/` folder."""
        return table.read(self.folder.parents[1] / "data" / file)

    def sizes_of(self, function: Function) -> dict[str, Function]:
        """The sizes that can be worked out from this function's arguments."""
        known = set(reference.parameters(function))
        return {
            name: size
            for name, size in self.sizes.items()
            if name not in known and known.issuperset(reference.parameters(size))
        }


def _caller() -> tuple[str, int]:
    frame = inspect.currentframe()
    assert frame and frame.f_back and frame.f_back.f_back
    return frame.f_back.f_back.f_code.co_filename, frame.f_back.f_back.f_lineno


def _check_id(id: str) -> None:
    if not re.fullmatch(r"[a-z0-9]+(-[a-z0-9]+)*", id):
        raise ValueError(f"the id {id!r} must be lower-case words joined by hyphens")


def _check_names(function: Function, allowed: list[str]) -> None:
    for name, parameter in inspect.signature(function).parameters.items():
        if name not in allowed and parameter.default is parameter.empty:
            raise ValueError(f"there is no argument {name!r}; there are {', '.join(allowed)}")
