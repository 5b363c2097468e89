"""What a key holds. Every list of results has one entry for each of its part's cases."""

import functools
import hashlib
from typing import Any

from msgspec import Struct

from grader import __version__
from grader.model import codec
from grader.model.calls import Source
from grader.model.comparisons import AnyComparison
from grader.model.definitions import Support, Wanted

Observed = dict[str, Any]  # values by the name of their observation


class Observation(Struct):
    """Something that can be seen of a call, such as the returned value `J`, or the figure."""

    name: str
    source: Source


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

    @property
    def returns(self) -> list[str]:
        """The names of the returned values, in order."""
        return [seen.name for seen in self.observations if seen.source == "returned"]

    def observes(self, source: Source) -> bool:
        return any(seen.source == source for seen in self.observations)

    def by_name(self, arguments: list[Any]) -> dict[str, Any]:
        """The value of each parameter in a call with these arguments."""
        return self.defaults | dict(zip(self.parameters, arguments, strict=False))


class Mistake(Struct):
    """What a wrong version gives on each case: its values, or the text of its exception."""

    id: str
    facts: dict[str, Any]  # for its hint
    results: list[Observed | str | None]  # None where it has no meaning
    authored: bool = True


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

    def passes(self, case: int, observed: Observed) -> bool:
        """Whether these values together are a right answer. `case` is a position in `cases`."""
        for answer in self.accepted[case]:
            if all(self.comparisons[n].matches(observed[n], answer[n]) for n in observed):
                return True
        return False

    def same(self, observed: Observed, other: Observed) -> bool:
        """Whether these values are the ones that another version of the function gives."""
        return all(self.comparisons[n].same(observed[n], other[n]) for n in observed)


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

    @functools.cached_property
    def fingerprint(self) -> str:
        """Equal for work that was graded in the same way: one exercise, seed and version.

        Students see it. A digest of the seed alone would let them find the seed by trying each.
        """
        digest = hashlib.sha256(__version__.encode() + codec.pack(self)).hexdigest()
        return f"{self.exercise}-{digest[:12]}"

    def wanted(self) -> list[Wanted]:
        """The functions to look for in a submission."""
        return [Wanted(each.name, len(each.parameters)) for each in self.functions.values()]

    def authored_ids(self) -> set[str]:
        """The ids of the author's own mistakes and advice."""
        ids: set[str] = set()
        for part in self.parts:
            ids.update(advice.id for advice in part.advice)
            for mistakes in [part.mistakes] + [term.mistakes for term in part.terms]:
                ids.update(mistake.id for mistake in mistakes if mistake.authored)
        return ids

    def parts_of(self, function: Function) -> list[Part]:
        return [part for part in self.parts if part.function == function.name]
