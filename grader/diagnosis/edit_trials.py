"""Calls of a function with small edits. The parts that share a case also share its trials."""

from typing import Any

from grader.diagnosis.context import Context
from grader.model.calls import EditScope
from grader.scoring.route import Result

PATIENCE = 0.1

Candidate = list[int]  # positions among the function's suspects


class EditTrials:
    """For one definition under one convention. `suspects` are the edits within the scope."""

    def __init__(self, context: Context, scope: EditScope) -> None:
        self.scope = scope
        self.suspects = context.backend.suspects(context.attempt.routes[0].wanted, scope)
        # By the `id` of a case's arguments, and the edits. The arguments are kept, so that
        # no other list can get their `id`.
        self._known: dict[tuple[int, ...], tuple[list[Any], Result]] = {}

    def results(
        self, context: Context, inputs: list[list[Any]], edits: list[Candidate]
    ) -> list[Result]:
        """What each list of arguments gives with its edits. No trial is made twice."""
        names = [(id(arguments), *edit) for arguments, edit in zip(inputs, edits, strict=True)]
        results = {name: self._known[name][1] for name in names if name in self._known}
        new = [n for n, name in enumerate(names) if name not in results]
        if new:
            cases, chosen = [inputs[n] for n in new], [edits[n] for n in new]
            called = context.call(cases, PATIENCE, edits=chosen, edit_scope=self.scope)
            for position, result in zip(new, called, strict=True):
                results[names[position]] = result
                problem = result.outcome.problem
                if not problem or not problem.ends_worker:  # which also fails the calls after it
                    self._known[names[position]] = inputs[position], result
        return [results[name] for name in names]


def of(context: Context, scope: EditScope) -> EditTrials:
    """The trials of this part's function, with those that other parts have made."""
    memo = ("edit-trials", f"{context.call_identity} {scope}")
    return context.once(memo, lambda: EditTrials(context, scope))
