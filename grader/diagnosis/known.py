"""The author's known mistakes: the same outputs, however the code is written."""

import re
from collections.abc import Callable
from functools import partial
from typing import Any

from grader.diagnosis.context import Context
from grader.diagnosis.locating.traced import expressions_of
from grader.model.calls import Place
from grader.model.finding import Finding
from grader.model.key import Mistake
from grader.scoring.attempt import Attempt


def mistake(context: Context) -> list[Finding]:
    """The rule for `matching`. It also looks at the code, where a mistake asks for that."""
    return matching(context.attempt, partial(can_hold, context))


def can_hold(context: Context, known: Mistake) -> bool:
    """Whether the code has what the mistake needs. If it cannot be read, it may."""
    expressions = expressions_of(context) if known.only_with else []
    code = "\n".join(each.code for each in expressions)
    return not expressions or re.search(known.only_with, code) is not None


def matching(
    attempt: Attempt, is_possible: Callable[[Mistake], bool] = lambda _: True
) -> list[Finding]:
    """The first known mistake that gives what the attempt gave."""
    for known in attempt.part.mistakes:
        if _fits(known, attempt) and is_possible(known):
            return [finding_for(known, {}, attempt.problem.place if attempt.problem else None)]
    return []


def finding_for(known: Mistake, facts: dict[str, Any], place: Place | None = None) -> Finding:
    """The finding that names a known mistake."""
    return Finding(known.id, known.facts | facts, place, "author" if known.authored else "general")


def _fits(known: Mistake, attempt: Attempt) -> bool:
    explains_a_failure = False
    for case, result in enumerate(known.results):
        if result is None:
            continue
        problem, observed = attempt.outcomes[case].problem, attempt.observed[case]
        if isinstance(result, str):
            if not problem or f"{problem.type}: {problem.message}" != result:
                return False
        elif not observed or not attempt.part.same(observed, result):
            return False
        explains_a_failure |= not attempt.right[case]
    return explains_a_failure
