"""Builds one part of a key: its answers, and what its known mistakes and terms give."""

import itertools
from collections.abc import Callable
from functools import partial
from typing import Any, Literal

import numpy as np

from grader.authoring.declarations import DeclaredMistake, DeclaredPart, DeclaredTerm
from grader.authoring.key import automatic, calling, whole_numbers
from grader.authoring.key.cases import DrawnCases
from grader.errors import ExerciseError
from grader.model import codec, values
from grader.model.comparisons import Close, UpToSign
from grader.model.key import Advice, Mistake, Observed, Part, SpareCase, Term
from grader.model.kinds import Raised
from grader.model.numeric import numbers

# How much of a key is built. `grade check` needs less than a report does.
Detail = Literal[
    "all",
    "mistakes",  # no material for the general hints
    "scores",  # nor any known mistake, except one that would get full marks
]


class PartBuilder:
    """Runs the author's other versions of a part on the cases that were drawn for it."""

    def __init__(self, declared: DeclaredPart, drawn: DrawnCases, detail: Detail) -> None:
        self._detail = detail
        self._declared, self._drawn, self._function = declared, drawn, drawn.function
        self._names = list(declared.comparisons)
        self._arguments = [self._function.cases[n].arguments for n in drawn.positions]
        self._named = [drawn.named(arguments) for arguments in self._arguments]
        self._expected = [self._judged(result) for result in drawn.results]
        self._comparisons = {}
        for name, comparison in declared.comparisons.items():
            answers = [expected[name] for expected in self._expected]
            self._comparisons[name] = whole_numbers.comparison_for(comparison, answers)

    def build(self) -> Part:
        """Raises ExerciseError if the terms or the tolerance do not fit the results."""
        declared = self._declared
        self._require_a_fitting_tolerance()
        part = Part(
            id=declared.id,
            title=declared.title,
            points=declared.points,
            by_case=declared.by_case,
            function=self._function.name,
            cases=self._drawn.positions,
            comparisons={name: each.stored() for name, each in self._comparisons.items()},
            expected=self._expected,
            accepted=list(map(self._accepted, self._named, self._expected)),
            forbidden=declared.forbidden,
        )
        part.mistakes = self._mistakes(declared.mistakes, part)
        part.terms = [self._term(term, part) for term in declared.terms]
        self._require_terms_to_add_up(part.terms)
        for advice in self._drawn.advice:
            part.advice.append(Advice(advice.id, advice.arguments, self._judged(advice.expected)))
        if not self._function.observes("figure") and self._detail == "all":
            part.altered = automatic.altered_cases(part, self._arguments, self._solve)
            part.spare = self._spare_cases()
            if not part.terms:
                part.mistakes += automatic.mistakes(self._arguments, self._expected, self._solve)
        return part

    def _spare_cases(self) -> bytes:
        spare = []
        for case, result in self._drawn.spare:
            named = self._drawn.named(case.arguments)
            spare.append(SpareCase(case, self._accepted(named, self._judged(result))))
        return codec.pack(spare)

    def _judged(self, result: Observed) -> Observed:
        return {name: result[name] for name in self._names}

    def _solve(self, arguments: list[Any]) -> Observed:
        return self._judged(self._drawn.solve(self._drawn.named(arguments)))

    def _run(self, version: Callable[..., Any], named: dict[str, Any]) -> Observed:
        """The judged values from an author's other version of this part."""
        return self._drawn.observe(version, named, self._names)

    def _accepted(self, named: dict[str, Any], expected: Observed) -> list[Observed]:
        if values.holds(expected, Raised):
            return [expected]
        results = [expected] + [self._run(other, named) for other in self._declared.alternatives]
        call_on_case = partial(calling.call, available=named)
        answers = []
        for result in results:
            answer = {}
            for name, comparison in self._comparisons.items():
                answer[name] = values.to_plain(comparison.accepting(result[name], call_on_case))
            answers.append(answer)
        return answers

    def _mistakes(
        self, declared: list[DeclaredMistake], part: Part, term: Term | None = None
    ) -> list[Mistake]:
        mistakes = []
        for mistake in declared:
            for choice in itertools.product(*mistake.family.values()):
                facts = dict(zip(mistake.family, choice, strict=True))
                results: list[Observed | str | None] = []
                for case, named in enumerate(self._named):
                    result = self._try(mistake.function, named | facts)
                    if self._detail == "scores" and not _passes(part, term, case, result):
                        break
                    results.append(result)
                if len(results) == len(self._named):
                    mistakes.append(
                        Mistake(
                            mistake.id, values.to_plain(facts), results, only_with=mistake.only_with
                        )
                    )
        return mistakes

    def _try(self, version: Callable[..., Any], named: dict[str, Any]) -> Observed | str:
        try:
            return self._run(version, named)
        except (ExerciseError, NameError):  # a slip in the mistake itself
            raise
        except Exception as error:
            return f"{type(error).__name__}: {error}"

    def _term(self, declared: DeclaredTerm, part: Part) -> Term:
        def solve(arguments: list[Any]) -> Observed:
            return self._run(declared.function, self._drawn.named(arguments))

        results = [self._run(declared.function, named) for named in self._named]
        term = Term(declared.name, [result[self._names[0]] for result in results], [])
        term.mistakes = self._mistakes(declared.mistakes, part, term)
        if self._detail != "scores":
            term.mistakes += automatic.mistakes(self._arguments, results, solve)
        return term

    def _require_terms_to_add_up(self, terms: list[Term]) -> None:
        for case, expected in enumerate(self._expected if terms else []):
            total = sum(term.values[case] for term in terms)
            if not Close().matches(total, expected[self._names[0]]):
                where = self._declared.where
                raise ExerciseError(f"{where}: the terms do not add up to the result.")

    def _require_a_fitting_tolerance(self) -> None:
        """Only the author knows whether a tiny answer is a quantity or rounding error."""
        for name, comparison in self._declared.comparisons.items():
            is_property = self._function.observation(name).source == "property"  # often 0
            if is_property or comparison not in (Close(), UpToSign()):
                continue
            largest = 0.0
            for expected in self._expected:
                array = numbers(expected[name])
                if array is not None:
                    largest = max(largest, np.abs(array).max(initial=0))
            if 0 < largest < 1000 * Close().atol:
                raise ExerciseError(
                    f"{self._declared.where}: `{name}` is at most {largest:.1g} in size, so the "
                    f"default atol of {Close().atol:g} would pass wrong answers. Choose the "
                    "tolerance: compare=Close(rtol=..., atol=...)."
                )


def _passes(part: Part, term: Term | None, case: int, result: Observed | str) -> bool:
    """Whether a student who made this mistake would pass the case."""
    if isinstance(result, str):
        return False
    return part.passes(case, part.with_term(case, term, result) if term else result)
