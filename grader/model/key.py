"""What a key holds. Every list of results has one entry for each of its part's cases."""

from typing import Any

from msgspec import Struct

from grader.model.comparisons import AnyComparison
from grader.model.definitions import Support


class Case(Struct):
    arguments: list[Any]
    sizes: dict[str, Any]
    checkpoint: str
    digits: list[int]  # for each returned value
    truth: Any


class Function(Struct):
    name: str
    parameters: list[str]
    defaults: dict[str, Any]
    returns: list[str]
    figure: bool  # judged by what it draws
    loops: bool
    cases: list[Case]

    def named(self, case: int) -> dict[str, Any]:
        arguments = dict(zip(self.parameters, self.cases[case].arguments, strict=False))
        return self.defaults | arguments | self.cases[case].sizes


class Mistake(Struct):
    """What a wrong version gives: the judged values, or the text of its exception."""

    id: str
    facts: dict[str, Any]  # for its hint
    results: list[list[Any] | str | None]  # None where it has no meaning
    authored: bool = True


class Term(Struct):
    name: str
    values: list[Any]
    mistakes: list[Mistake]


class AlteredCase(Struct):
    """A case with one argument replaced, for which the right answer is different."""

    case: int
    position: int
    value: Any


class Advice(Struct):
    id: str
    arguments: list[Any]
    expected: list[Any]


class Part(Struct, eq=False):
    id: str
    title: str
    points: int | float
    by_case: bool
    function: str
    cases: list[int]  # positions among the function's cases
    outputs: list[int]  # positions among the function's returned values
    comparisons: list[AnyComparison]  # for each of those outputs
    expected: list[list[Any]]  # what the reference gives
    accepted: list[list[list[Any]]]  # every answer that passes, as its comparison wants it
    mistakes: list[Mistake]
    terms: list[Term]
    twins: list[AlteredCase]
    advice: list[Advice]

    def passes(self, case: int, values: list[Any]) -> bool:
        """`case` is a position in `self.cases`."""
        return any(
            all(c.matches(v, a) for c, v, a in zip(self.comparisons, values, answer, strict=True))
            for answer in self.accepted[case]
        )


class Key(Struct):
    exercise: str
    title: str
    seed: int
    source: str  # a digest of the exercise's files
    time_limit: int | float
    functions: dict[str, Function]
    parts: list[Part]
    hints: dict[str, str]
    support: Support
