"""What a history shows of a failure whose cause is not known."""

from collections import Counter
from itertools import permutations
from typing import Any

from grader.diagnosis import conditions, errors, lines
from grader.diagnosis.context import Context
from grader.diagnosis.history import replays
from grader.diagnosis.history.replays import LOOPS, Moment, Replay, Variable
from grader.diagnosis.symptoms import wrong_name
from grader.model import codec, values
from grader.model.finding import Finding

TESTS = ("if", *LOOPS)
SHOWN_CALLS = 5
# These exceptions name a cause, and the values show which variable it is in.
ABOUT_VALUES = ("none-value", "number-as-array", "list-arithmetic", "join-kinds")


def values_at_exception(context: Context) -> list[Finding]:
    """What the variables of the failing line held, and which lines gave them those values."""
    problem = context.attempt.problem
    if not problem or not problem.place:
        return []
    error = context.backend.name_problem(problem).id
    if error not in (*errors.SYMPTOMS, *ABOUT_VALUES):
        return []
    replay = replays.shown(context)
    end = replay.raised() if replay else None
    if not replay or not end:
        return []
    own = [replay.statements[position] for position in replay.inside(end.position)]
    failing = [statement for statement in own if statement.place == problem.place]
    variables = end.held(failing[0].reads) if failing else []
    if not variables:
        return []
    start = next(moment for moment in replay.moments if moment.call == end.call)
    unwinding = replay.moments[replay.moments.index(end) :]
    calls_of_callee = {moment.call for moment in unwinding if _same(moment, end)}
    facts = {
        "variables": variables,
        "indexed": list(failing[0].indices) if error == "list-index" else [],
        "is_key": problem.type == "KeyError",
        "part": _part_of_an_item(variables) if error == "item-not-there" else None,
        "callee": end.statement.code if end.call else None,
        "arguments": start.held(start.statement.assigns),
        "is_recursive": len(calls_of_callee) > 1,
    }
    return [Finding("values-then", facts)]


def recursive_calls(context: Context) -> list[Finding]:
    """The arguments of the first calls of a function that never stops calling itself."""
    problem = context.attempt.problem
    is_endless = problem and context.backend.name_problem(problem).id == "recursion"
    replay = replays.shown(context) if is_endless else None
    moments = replay.moments if replay else []
    starts = [each for each in moments if each.statement.role == "function" and each.holds]
    if not starts:
        return []
    ((repeated, _),) = Counter(moment.position for moment in starts).most_common(1)
    calls = [
        moment.held(moment.statement.assigns) for moment in starts if moment.position == repeated
    ]
    if not calls[0] or any(len(call) != len(calls[0]) for call in calls[:SHOWN_CALLS]):
        return []
    for column in zip(*calls[:SHOWN_CALLS], strict=True):
        if any(variable != column[0] for variable in column):
            facts = {"name": column[0].name, "values": [variable.value for variable in column]}
            return [Finding("recursive-calls", facts)]
    return [Finding("recursive-calls", {"name": None, "variables": calls[0]})]


def _part_of_an_item(variables: list[Variable]) -> tuple[str, str] | None:
    """A variable that is looked for in a list, but is only in one of its items; and that list."""
    for part, whole in permutations(variables, 2):
        if not isinstance(whole.value, list | tuple) or part.value in whole.value:
            continue
        if any(isinstance(item, list | tuple) and part.value in item for item in whole.value):
            return part.name, whole.name
    return None


def _same(moment: Moment, other: Moment) -> bool:
    return moment.position == other.position


def way_out(context: Context) -> list[Finding]:
    """The last decision on the way to a result that is not a container, or to no `return`."""
    attempt = context.attempt
    value = attempt.outcomes[attempt.shown].value
    is_always_none = all(outcome.value is None for outcome in attempt.outcomes)
    if attempt.problem or isinstance(value, list | tuple | dict | set):
        return []
    replay = replays.shown(context)
    if not replay or not replay.is_complete:
        return []
    returns = [
        n
        for n in replay.inside(replay.moments[0].position)
        if replay.statements[n].role == "return"
    ]
    own = [moment for moment in replay.moments if moment.call == 0]
    has_returned = own[-1].statement.role == "return"
    if len(returns) < (2 if has_returned else 1) or (is_always_none and has_returned):
        return []
    tests = [moment for moment in own if moment.statement.role in TESTS]
    if not tests:
        return []
    test = tests[-1]
    facts = {
        "test": test,
        "variables": test.held(test.statement.reads),
        "has_returned": has_returned,
        "is_first": sum(_same(moment, test) for moment in tests) == 1,
    }
    return [Finding("last-decision", facts)]


def last_assignment(context: Context) -> list[Finding]:
    """A returned variable that several lines or iterations set: which of them came last."""
    attempt = context.attempt
    is_single = isinstance(attempt.outcomes[attempt.shown].value, int | float | None)
    replay = replays.shown(context) if is_single and not attempt.problem else None
    if not replay or replay.moments[-1].statement.role != "return" or replay.moments[-1].call:
        return []
    if len(replay.moments[-1].statement.reads) != 1:
        return []
    (name,) = replay.moments[-1].statement.reads
    setters = [each for each in replay.statements if name in each.assigns and each.role == "other"]
    moments = [
        moment for moment in replay.moments if moment.call == 0 and name in moment.statement.assigns
    ]
    if len(setters) < 2 or not moments or any(name in each.reads for each in setters):
        return []  # the last addition to a total is no more to blame than the first
    if moments[-1].statement not in setters:
        return []
    facts = {"name": name, "statement": moments[-1].statement, "tests": _guard(replay, moments[-1])}
    facts |= {"count": sum(_same(moment, moments[-1]) for moment in moments)}
    return [Finding("last-assignment", facts, moments[-1].statement.place)]


def line_of_failing_cases(context: Context) -> list[Finding]:
    """A line that runs on each case that gives a wrong number, and on no case that passes."""
    attempt = context.attempt
    wrong = [case for case in attempt.failing if not attempt.outcomes[case].problem]
    is_single = isinstance(attempt.outcomes[attempt.shown].value, int | float)
    if not is_single or len(wrong) < 2 or sum(attempt.right) < 2:
        return []
    every = replays.every(context)
    if not every:
        return []
    ran = {case: {moment.position for moment in replay.moments} for case, replay in every.items()}
    suspects = set.intersection(*[ran[case] for case in wrong])
    for case in attempt.cases:
        if attempt.right[case]:
            suspects -= ran[case]
    statements = [every[wrong[0]].statements[position] for position in sorted(suspects)]
    # If much of the function is among them, the cases that pass are only the trivial ones.
    if not statements or len(statements) > 2 or any(each.role != "other" for each in statements):
        return []
    return [Finding("only-on-failing", {"statement": statements[0]}, statements[0].place)]


def line_of_wrong_result(context: Context) -> list[Finding]:
    """The line that made the result wrong or, failing that, the one that returned it."""
    return _first_wrong_item(context) or lines.wrong_return(context)


def _first_wrong_item(context: Context) -> list[Finding]:
    """The line that first puts an item into the result, or takes one out, that it should not."""
    attempt = context.attempt
    observed = attempt.observed[attempt.shown]
    if attempt.problem or not observed or len(attempt.function.returns) != 1:
        return []
    if conditions.fails_only_at_a_limit(context):
        return []  # then the line is right, and only a test is missing
    got, right = observed[wrong_name(attempt)], attempt.part.expected[attempt.shown]
    wanted = right[wrong_name(attempt)]
    replay = replays.shown(context) if _is_sequence(got) and _is_sequence(wanted) else None
    if not replay or replay.moments[-1].statement.role != "return" or replay.moments[-1].call:
        return []
    if len([moment for moment in replay.of(replay.moments[0].position) if moment.holds]) > 1:
        return []  # it calls itself, so the first call holds only a part of the work
    given = _counted(list(values.inside(attempt.arguments(attempt.shown))))
    for variable in replay.moments[-1].held(replay.moments[-1].statement.reads):
        changes = [s for s in replay.moments if s.call == 0 and variable.name in s.changed]
        if not all(_is_sequence(moment.after[variable.name].value) for moment in changes):
            continue
        if list(variable.value) == list(got):
            finding = _where_it_goes_wrong(replay, variable.name, changes, list(wanted))
        else:  # it is only a source of the result, so only what was never given is surely wrong
            made_up = set(_counted(got)) - set(_counted(wanted)) - set(given)
            finding = _where_it_gets_one_of(made_up, variable.name, changes)
        if finding:
            return [finding]
    return []


def _where_it_goes_wrong(
    replay: Replay, name: str, changes: list[Moment], right: list[Any]
) -> Finding | None:
    versions = [list(moment.after[name].value) for moment in changes]
    got, wanted = _counted(versions[-1]), _counted(right)
    is_built = all(version == versions[-1][: len(version)] for version in versions)
    for moment, old, new in zip(changes, [[], *versions], versions, strict=False):
        if moment.statement.role == "function" or (moment is changes[0] and len(new) > 1):
            continue  # a copy to work on
        facts = {"name": name, "statement": moment.statement, "tests": _guard(replay, moment)}
        for item in new:
            packed = codec.pack(item)
            count = _counted(new)[packed]
            if min(count, got[packed]) > wanted[packed] and count > _counted(old)[packed]:
                facts |= {"item": item, "count": wanted[packed], "right": right}
                return Finding("item-added", facts, moment.statement.place)
        for item in old:
            packed = codec.pack(item)
            count = _counted(new)[packed]
            if max(count, got[packed]) < wanted[packed] and count < _counted(old)[packed]:
                return Finding("item-lost", facts | {"item": item}, moment.statement.place)
        for position in range(len(old), min(len(new), len(right))) if is_built else []:
            if new[position] != right[position] and got == wanted:
                sources = [each for each in moment.statement.reads if each != name]
                facts |= {"item": new[position], "wanted": right[position]}
                used = moment._replace(after=moment.before).held(sources)
                facts |= {"variables": [each for each in used if each.line]}
                return Finding("item-too-early", facts, moment.statement.place)
    return _where_it_is_skipped(replay, name, wanted - got, changes) if is_built else None


def _where_it_gets_one_of(items: set[bytes], name: str, changes: list[Moment]) -> Finding | None:
    for moment in changes:
        for item in moment.after[name].value:
            if codec.pack(item) in items:
                facts = {"name": name, "statement": moment.statement, "tests": []}
                facts |= {"item": item, "count": 0, "right": []}
                return Finding("item-added", facts, moment.statement.place)
    return None


def _where_it_is_skipped(
    replay: Replay, name: str, missing: Counter[bytes], changes: list[Moment]
) -> Finding | None:
    """A loop gets to an item that the result lacks, and an `if` keeps it out."""
    adders = [n for n, each in enumerate(replay.statements) if name in each.may_change]
    for index, moment in enumerate(replay.moments):
        loop = moment.statement
        if moment.call or loop.role != "for" or not moment.holds:
            continue
        items = [v.value for v in moment.held(loop.assigns) if codec.pack(v.value) in missing]
        guards = {replay.around(n)[0] for n in adders if moment.position in replay.around(n)}
        one_pass = []
        for later in replay.moments[index + 1 :] if items else []:
            if _same(later, moment):
                break
            one_pass.append(later)
        tests = [each for each in one_pass if each.position in guards and each.call == 0]
        if tests and not any(each in changes for each in one_pass):
            facts = {"name": name, "item": items[0], "block": loop, "tests": tests[-1:]}
            return Finding("item-skipped", facts, tests[-1].statement.place)
    return None


def _guard(replay: Replay, moment: Moment) -> list[Moment]:
    """The test of the `if` that a statement stands in, if it does."""
    block = replay.around(moment.position)[0]
    index = next(n for n, each in enumerate(replay.moments) if each is moment)
    tests = [each for each in replay.moments[:index] if each.position == block and each.call == 0]
    return tests[-1:] if replay.statements[block].role == "if" else []


def _is_sequence(value: Any) -> bool:
    return isinstance(value, list | tuple | str)


def _counted(items: Any) -> Counter[bytes]:
    return Counter(map(codec.pack, items))
