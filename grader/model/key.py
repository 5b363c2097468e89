"""What a key holds. Every list of results has one entry for each of its part's cases."""

import functools
import hashlib
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from msgspec import Struct

from grader import __version__
from grader.model import codec
from grader.model.calls import Calls, Source
from grader.model.comparisons import AnyComparison
from grader.model.definitions import Scenario, Support, Wanted
from grader.model.kinds import Raised

Observed = dict[str, Any]  # values by the name of their observation


class Observation(Struct):
    """Something that can be seen of a call, such as the returned value `J`, or the figure."""

    name: str
    source: Source
    parameter: str = ""  # if it is an argument


class Properties(Struct):
    """An author's function that works out what is judged from a result. Only a worker runs it."""

    name: str
    source: str
    parameters: list[str]  # arguments and returned values
    gives: list[str]  # the names of its observations
    dimensions: dict[str, int] = {}  # of each array among the reference's results


class StoredCase(Struct):
    """The arguments of one call, and how a report shows it."""

    arguments: list[Any]
    sizes: dict[str, Any]
    checkpoint: str
    digits: dict[str, int]  # for each observation
    truth: Any


class Function(Struct, eq=False):
    """A function that students write, as the handout describes it."""

    name: str
    parameters: list[str]
    defaults: dict[str, Any]
    observations: list[Observation]
    loops: bool  # whether the reference has a loop
    cases: list[StoredCase]
    # What the author declared for conventions. Each names parameters and observations.
    indices: list[str] = []  # labels or positions, which count from 0
    unrolled: list[str] = []  # matrices that are joined into one vector, row by row
    unrolled_shapes: list[list[str]] = []  # their rows and columns, such as "inputs + 1"
    optional: list[str] = []  # returned values that may be left out
    masks: list[str] = []  # arguments of 0 and 1 that stand for false and true
    diagonals: list[str] = []  # vectors that are the diagonal of a matrix
    scale: str = ""  # a last parameter that is only the largest size of the result's entries
    steps: bytes = b""  # the values that the reference passes through: a packed list of Steps
    scenario: Scenario | None = None  # then it is the author's, and calls what students write
    keywords: list[str] = []  # the last parameters, whose arguments are passed by name
    may_change: list[str] = []  # parameters
    unjudged: list[str] = []  # returned values that no part looks at, such as a cache
    raises: list[str] = []  # the classes of the exceptions that some case expects
    properties: Properties | None = None
    helpers: list[str] = []  # graded functions that the reference calls, if credit is carried

    @property
    def special(self) -> list[str]:
        """What it needs beyond a call by position whose returned values or figure are judged."""
        needs = {
            "scenario": self.scenario,
            "keywords": self.keywords,
            "changes": self.may_change,
            "raises": self.raises,
            "properties": self.properties,
        }
        return [need for need, declared in needs.items() if declared]

    @property
    def about(self) -> list[str]:
        """The functions and methods of the submission that it grades."""
        return self.scenario.about if self.scenario else [self.name]

    @property
    def is_traceable(self) -> bool:
        """Whether all that is judged comes from the `return` line of a student's function."""
        is_returned = all(seen.source == "returned" for seen in self.observations)
        return is_returned and not self.scenario and not self.raises

    @property
    def can_stand_in(self) -> bool:
        """Whether the reference's returned values are all that a caller needs of it."""
        return bool(self.returns) and not self.scenario and not self.observes("argument")

    @property
    def returns(self) -> list[str]:
        """The names of the returned values, in order."""
        return [seen.name for seen in self.observations if seen.source == "returned"]

    def observes(self, source: Source) -> bool:
        """Whether one of its observations comes from there."""
        return any(seen.source == source for seen in self.observations)

    def observation(self, name: str) -> Observation:
        """The one with this name."""
        return next(seen for seen in self.observations if seen.name == name)

    def raised(self, classes: list[str]) -> Raised | None:
        """What is observed of an exception with these classes, if some case expects it."""
        is_placeholder = classes[:1] == ["NotImplementedError"] and classes[0] not in self.raises
        return None if is_placeholder or set(self.raises).isdisjoint(classes) else Raised(classes)

    def calls(self, wanted: str, arguments: list[list[Any]], **options: Any) -> Calls:
        """The request to call a definition of this function. `options` are further fields."""
        position = self.parameters.index
        return Calls(
            wanted,
            arguments,
            results=len(self.returns),
            record_figure=self.observes("figure"),
            keywords={name: position(name) for name in self.keywords},
            may_change=[position(name) for name in self.may_change],
            read_back=[position(seen.parameter) for seen in self.observations if seen.parameter],
            unjudged=[n for n, name in enumerate(self.returns) if name in self.unjudged],
            **options,
        )

    def by_name(self, arguments: list[Any]) -> dict[str, Any]:
        """The value of each parameter in a call with these arguments."""
        return self.defaults | dict(zip(self.parameters, arguments, strict=False))


def graded_names(functions: Iterable[Function]) -> set[str]:
    """The functions and classes that these grade. A method counts as its class."""
    names: set[str] = set()
    for function in functions:
        names.update(name.partition(".")[0] for name in function.about)
    return names


class Mistake(Struct):
    """What a wrong version gives on each case: its values, or the text of its exception."""

    id: str
    facts: dict[str, Any]  # for its hint
    results: list[Observed | str | None]  # None where it has no meaning
    authored: bool = True
    only_with: str = ""  # a regular expression. Code that does not hold it cannot have the mistake.


class Term(Struct):
    """One of the summands of a part's one observation."""

    name: str
    values: list[Any]
    mistakes: list[Mistake]


class AlteredCase(Struct):
    """A case with one argument replaced, for which the right answer is different."""

    case: int
    position: int
    value: Any


class Advice(Struct):
    """A case that costs no points. Its hint is shown if the call goes wrong."""

    id: str
    arguments: list[Any]
    expected: Observed


class SpareCase(Struct):
    """A further case that costs no points. It tests a guess that was made on the others."""

    case: StoredCase
    accepted: list[Observed]


class Part(Struct, eq=False):
    """One line of the score table."""

    id: str
    title: str
    points: int | float
    by_case: bool
    function: str
    cases: list[int]  # positions among the function's cases
    comparisons: dict[str, AnyComparison]  # for each observation that the part judges
    expected: list[Observed]  # what the reference gives
    accepted: list[list[Observed]]  # every answer that passes, as its comparison wants it
    mistakes: list[Mistake] = []
    terms: list[Term] = []
    altered: list[AlteredCase] = []
    advice: list[Advice] = []
    spare: bytes = b""  # a packed list of SpareCases, which few submissions need
    forbidden: list[str] = []  # "loops", and the dotted names of functions and modules

    def passes(self, case: int, observed: Observed) -> bool:
        """Whether these values together are a right answer. `case` is a position in `cases`."""
        for answer in self.accepted[case]:
            for name, value in observed.items():
                if not _agree(self.comparisons[name].matches, value, answer[name]):
                    break
            else:
                return True
        return False

    def with_term(self, case: int, term: Term, other: Observed) -> Observed:
        """The whole result, if a term has this other value. One of another shape stands alone."""
        (name,) = other
        if np.shape(other[name]) != np.shape(term.values[case]):
            return other
        return {name: self.expected[case][name] - term.values[case] + other[name]}

    def same(self, observed: Observed, other: Observed) -> bool:
        """Whether these values are the ones that another version of the function gives."""
        return all(_agree(self.comparisons[n].same, observed[n], other[n]) for n in observed)


def _agree(compare: Callable[[Any, Any], bool], got: Any, answer: Any) -> bool:
    if isinstance(answer, Raised):
        return isinstance(got, Raised) and answer.classes[0] in got.classes
    return compare(got, answer)


class WrittenPart(Struct):
    """A question that a person marks."""

    id: str
    title: str
    points: int | float


class Key(Struct, dict=True):
    """An exercise on one seed. It grades and explains with no solution."""

    exercise: str
    title: str
    seed: int
    source: str  # a digest of the exercise's files
    time_limit: int | float
    functions: dict[str, Function]
    parts: list[Part]
    hints: dict[str, str]
    support: Support
    conventions: bool = False  # whether right code may follow other conventions than the handout
    changed_argument_cost: int | float = 1  # the share of a part that changing an argument costs
    written: list[WrittenPart] = []
    carry_forward: bool = False  # whether a part is excused for a wrong helper
    reference: str = ""  # the solution, if credit is carried. A key's file never holds it.

    @functools.cached_property
    def fingerprint(self) -> str:
        """Equal for work that was graded in the same way: one exercise, seed and version.

        Students see it. A digest of the seed alone would let them find the seed by trying each.
        """
        digest = hashlib.sha256(__version__.encode() + codec.pack(self)).hexdigest()
        return f"{self.exercise}-{digest[:12]}"

    def wanted(self) -> list[Wanted]:
        """The functions to look for in a submission."""
        wanted = []
        for function in self.functions.values():
            forbidden: set[str] = set()
            for part in self.parts_of(function):
                forbidden.update(part.forbidden)
            arity = len(function.parameters) - len(function.keywords)
            wanted.append(Wanted(function.name, arity, None, function.scenario, sorted(forbidden)))
        return wanted

    def authored_ids(self) -> set[str]:
        """The ids of the author's own mistakes and advice."""
        ids: set[str] = set()
        for part in self.parts:
            ids.update(advice.id for advice in part.advice)
            for mistakes in [part.mistakes] + [term.mistakes for term in part.terms]:
                ids.update(mistake.id for mistake in mistakes if mistake.authored)
        return ids

    def parts_of(self, function: Function) -> list[Part]:
        """The parts that judge a function, in order."""
        return [part for part in self.parts if part.function == function.name]
