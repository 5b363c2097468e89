"""Exceptions, syntax errors, hangs and crashes, at the student's own line."""

import difflib

from msgspec.structs import replace

from grader.diagnosis import conditions, shapes, traits
from grader.diagnosis.context import Context
from grader.diagnosis.locating.traced import expressions_of
from grader.model.calls import Place, Problem
from grader.model.definitions import spelling
from grader.model.finding import Finding

# These say where the code stopped, but the mistake may be in an earlier line.
SYMPTOMS = (
    "bad-call",
    "exception",
    "zero-division",
    "matrix-product",
    "broadcast",
    "flat-beside-matrix",
    "index-range",
    "array-in-entry",
    "one-entry-short",
    "assigned-shape",
    "joined-shapes",
    "index-zero",
    "list-index",
    "too-many-indices",
    "join-dimensions",
    "join-sizes",
    "reshape-size",
    "item-not-there",
    "no-items",
    "compare-kinds",
)


def cause(context: Context) -> list[Finding]:
    """What stopped the call, if that is the mistake itself."""
    return [finding for finding in _stopped_by(context) if finding.id not in SYMPTOMS]


def symptom(context: Context) -> list[Finding]:
    """What stopped the call, if something earlier may have led to it."""
    return [finding for finding in _stopped_by(context) if finding.id in SYMPTOMS]


def on_empty_input(context: Context) -> list[Finding]:
    """An exception that needs no further search: the code does not expect an empty input."""
    problem = context.attempt.problem
    condition = conditions.when_it_fails(context)
    if problem and condition and condition[0].facts["traits"][0].kind in traits.CERTAIN:
        return [Finding("empty-input", condition[0].facts | {"problem": problem}, problem.place)]
    return []


def led_to(context: Context) -> list[Finding]:
    """For a cause that was found on another line than the exception."""
    problem = context.attempt.problem
    if not problem or problem.kind != "exception" or not problem.inside:
        return []
    outermost = next(iter(problem.inside.values()))
    return [Finding("led-to", {"problem": problem, "line": outermost.line})]


def describe(problem: Problem, context: Context) -> Finding:
    """The finding for whatever stopped a call or a definition."""
    backend = context.backend
    earlier = context.loaded.broken.get(problem.name)  # why a name that it needs is not there
    if earlier:
        finding = backend.name_problem(earlier)
        if earlier.kind == "syntax" or finding.id == "missing-package":
            return finding
        facts = {"problem": earlier, "name": problem.name, "use": problem.place}
        return Finding("top-level-failed", facts, earlier.place)

    if problem.kind not in ("exception", "syntax", "input"):
        facts = {"problem": problem, "limit": context.key.time_limit}
        return Finding(problem.kind, facts, problem.place)
    finding = backend.name_problem(problem)
    finding.facts["has_arrays"] = context.has_arrays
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
    if not problem:
        return []
    finding = describe(problem, context)
    if problem.shapes and finding.facts.get("problem") == problem:
        named = replace(problem, shapes=shapes.on_failing_line(context.attempt))
        finding.facts["problem"] = named
    if finding.id == "undefined-name":
        finding.facts |= _what_was_meant(finding.facts["name"], context)
    if finding.id == "top-level-failed":
        return [_own_variable_meant(finding, problem, context) or finding]
    return [finding]


def _own_variable_meant(finding: Finding, problem: Problem, context: Context) -> Finding | None:
    """The function reads a variable of the script, and has one of its own that is spelled alike."""
    own = {each.variable for each in expressions_of(context) if each.is_stored}
    for name in sorted(own):
        if name != problem.name and spelling(name) == spelling(problem.name):
            facts = finding.facts | {"similar": name, "patch": (rf"\b{problem.name}\b", name)}
            return Finding("outer-variable", facts, problem.place)
    return None


def _what_was_meant(name: str, context: Context) -> dict[str, str]:
    """A supplied function of that name, or the student's own variable with a like name."""
    support, found = context.key.support, context.attempt.found
    if name in support.names and support.name:
        return {"module": support.name}
    own = list(found.parameters) if found else []
    own += [expression.variable for expression in expressions_of(context)]
    similar = difflib.get_close_matches(name, set(own) - {name}, n=1, cutoff=0.7)
    return {"similar": similar[0]} if similar else {}


def _bad_call(problem: Problem, context: Context) -> Finding | None:
    """An exception inside supplied code, or inside a function that passes, is the caller's."""
    callee = None
    for name, place in reversed(problem.inside.items()):
        if not _is_trusted(name, place, context):
            facts = {"problem": problem, "callee": callee}
            return Finding("bad-call", facts, place) if callee else None
        callee = name
    return None


def _is_trusted(name: str, place: Place, context: Context) -> bool:
    key = context.key
    for wanted, found in context.scorer.loaded.found.items():
        if found.name == name:
            parts = key.parts_of(key.functions[wanted])
            return all(context.scorer.attempt(part).all_right for part in parts)
    if key.support.name and place.file.rpartition("/")[2].partition(".")[0] == key.support.name:
        return name in key.support.names or not name.isidentifier()  # a template's own version
    return name in key.support.names and place.text in key.support.text


def _is_one_entry_short(context: Context) -> bool:
    """Whether two vectors fail to combine, and their lengths differ by one at every size."""
    pairs = set()
    for outcome in context.attempt.outcomes:
        if outcome.problem and outcome.problem.kind == "exception":
            facts = context.backend.name_problem(outcome.problem).facts
            if "lengths" in facts:
                pairs.add(tuple(facts["lengths"][:2]))
    return len(pairs) > 2 and all(len(p) == 2 and abs(p[0] - p[1]) == 1 for p in pairs)
