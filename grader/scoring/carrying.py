"""Credit carried forward: a part is judged again, with the reference in place of a wrong helper.

The helper's own score is final by then, and the worker that gets its answers is thrown away.
"""

from collections.abc import Callable
from dataclasses import replace

from grader.model.key import Function
from grader.scoring.attempt import Attempt
from grader.scoring.caller import Caller, Run

Runs = Callable[[Function], list[Run]]  # gives the runs that count for a function


def wrong_helpers(attempt: Attempt, caller: Caller, runs: Runs) -> list[str]:
    """The helpers that a failed part may be excused for. None, if one of them is still a stub.

    Only a function that the reference calls too counts. Otherwise two wrong functions could earn
    their points by calling each other.
    """
    if not attempt.found or len(attempt.routes) > 1 or attempt.all_right or attempt.is_untouched:
        return []
    wrong = []
    for name in attempt.function.helpers:
        if name not in attempt.found.calls:
            continue
        helper = caller.key.functions[name]
        for each in caller.attempts(helper, runs(helper)):
            if each.all_right:
                continue
            if each.is_untouched or not each.found or each.found.idle:
                return []
            if name not in wrong:
                wrong.append(name)
    return wrong


def judged_again(attempt: Attempt, caller: Caller, runs: Runs) -> Attempt:
    """The attempt with right helpers if that does better, or else the same one."""
    if not caller.key.reference or "answer-calls" not in caller.backend.abilities:
        return attempt
    helpers = wrong_helpers(attempt, caller, runs)
    if not helpers:
        return attempt
    caller.start_afresh()
    route = replace(attempt.routes[0], answered=tuple(helpers))
    again = caller.attempt(attempt.part, [caller.run(attempt.function, route)])
    return again if again.passed or again.score > attempt.score else attempt
