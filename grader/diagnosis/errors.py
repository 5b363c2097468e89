"""Exceptions, syntax errors, hangs and crashes, at the student's own line."""

from grader.diagnosis.context import Context
from grader.model.calls import Problem
from grader.model.finding import Finding

# These say where the code stopped, but the mistake may be in an earlier line.
SYMPTOMS = (
    "bad-call",
    "exception",
    "zero-division",
    "matrix-product",
    "broadcast",
    "index-range",
    "array-in-entry",
    "one-entry-short",
    "assigned-shape",
    "joined-shapes",
    "index-zero",
    "reshape-size",
)


def cause(context: Context) -> list[Finding]:
    """What stopped the call, if that is the mistake itself."""
    return [finding for finding in _stopped_by(context) if finding.id not in SYMPTOMS]


def symptom(context: Context) -> list[Finding]:
    """What stopped the call, if something earlier may have led to it."""
    return [finding for finding in _stopped_by(context) if finding.id in SYMPTOMS]


def describe(problem: Problem, context: Context) -> Finding:
    backend = context.backend
    earlier = context.loaded.broken.get(problem.name)  # why a name that it needs is not there
    if earlier:
        finding = backend.name_problem(earlier)
        if earlier.kind == "syntax" or finding.id == "missing-package":
            return finding
        facts = {"problem": earlier, "name": problem.name}
        return Finding("top-level-failed", facts, earlier.place)

    if problem.kind not in ("exception", "syntax", "input"):
        facts = {"problem": problem, "limit": context.key.time_limit}
        return Finding(problem.kind, facts, problem.place)
    finding = backend.name_problem(problem)
    found = context.attempt.found
    if finding.id == "argument-count" and found:
        return Finding("argument-count", {"yours": found.parameters})
    bad_call = _bad_call(problem, context) if finding.facts.get("bad_argument") else None
    if bad_call:
        return bad_call
    if _is_one_entry_short(context):
        return Finding("one-entry-short", {"problem": problem}, problem.place)
    return finding


def _stopped_by(context: Context) -> list[Finding]:
    problem = context.attempt.problem
    return [describe(problem, context)] if problem else []


def _bad_call(problem: Problem, context: Context) -> Finding | None:
    """An exception inside supplied code, or inside a function that passes, is the caller's."""
    callee = None
    for name, place in reversed(problem.inside.items()):
        if not _is_trusted(name, place.text, context):
            facts = {"problem": problem, "callee": callee}
            return Finding("bad-call", facts, place) if callee else None
        callee = name
    return None


def _is_trusted(name: str, line: str, context: Context) -> bool:
    key = context.key
    for wanted, found in context.scorer.loaded.found.items():
        if found.name == name:
            parts = key.parts_of(key.functions[wanted])
            return all(context.scorer.attempt(part).all_right for part in parts)
    return name in key.support.names and line in key.support.text


def _is_one_entry_short(context: Context) -> bool:
    """Whether two vectors fail to combine, and their lengths differ by one at every size."""
    pairs = set()
    for outcome in context.attempt.outcomes:
        if outcome.problem and outcome.problem.kind == "exception":
            facts = context.backend.name_problem(outcome.problem).facts
            if "lengths" in facts:
                pairs.add(tuple(facts["lengths"][:2]))
    return len(pairs) > 2 and all(len(p) == 2 and abs(p[0] - p[1]) == 1 for p in pairs)
