"""What a history shows of a failure whose cause is not known."""

from collections import Counter
from itertools import permutations
from typing import Any

from grader.diagnosis import conditions, errors, lines
from grader.diagnosis.context import Context
from grader.diagnosis.history import runs
from grader.diagnosis.history.runs import LOOPS, Held, Run, Step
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
    run = runs.shown(context)
    end = run.raised() if run else None
    if not run or not end:
        return []
    own = [run.statements[position] for position in run.inside(end.position)]
    failing = [statement for statement in own if statement.place == problem.place]
    variables = end.held(failing[0].reads) if failing else []
    if not variables:
        return []
    start = next(step for step in run.steps if step.call == end.call)
    facts = {
        "variables": variables,
        "indexed": list(failing[0].indices) if error == "list-index" else [],
        "is_key": problem.type == "KeyError",
        "part": _part_of_an_item(variables) if error == "item-not-there" else None,
        "callee": end.statement.code if end.call else None,
        "arguments": start.held(start.statement.assigns),
        "is_recursive": len({s.call for s in run.steps[run.steps.index(end) :] if _same(s, end)})
        > 1,
    }
    return [Finding("values-then", facts)]


def recursive_calls(context: Context) -> list[Finding]:
    """The arguments of the first calls of a function that never stops calling itself."""
    problem = context.attempt.problem
    is_endless = problem and context.backend.name_problem(problem).id == "recursion"
    run = runs.shown(context) if is_endless else None
    starts = [s for s in run.steps if s.statement.role == "function" and s.holds] if run else []
    if not starts:
        return []
    ((repeated, _),) = Counter(step.position for step in starts).most_common(1)
    calls = [step.held(step.statement.assigns) for step in starts if step.position == repeated]
    if not calls[0] or any(len(call) != len(calls[0]) for call in calls[:SHOWN_CALLS]):
        return []
    for column in zip(*calls[:SHOWN_CALLS], strict=True):
        if any(variable != column[0] for variable in column):
            facts = {"name": column[0].name, "values": [variable.value for variable in column]}
            return [Finding("recursive-calls", facts)]
    return [Finding("recursive-calls", {"name": None, "variables": calls[0]})]


def _part_of_an_item(variables: list[Held]) -> tuple[str, str] | None:
    """A variable that is looked for in a list, but is only in one of its items; and that list."""
    for part, whole in permutations(variables, 2):
        if not isinstance(whole.value, list | tuple) or part.value in whole.value:
            continue
        if any(isinstance(item, list | tuple) and part.value in item for item in whole.value):
            return part.name, whole.name
    return None


def _same(step: Step, other: Step) -> bool:
    return step.position == other.position


def way_out(context: Context) -> list[Finding]:
    """The last decision on the way to a result that is not a container, or to no `return`."""
    attempt = context.attempt
    value = attempt.outcomes[attempt.shown].value
    is_always_none = all(outcome.value is None for outcome in attempt.outcomes)
    if attempt.problem or isinstance(value, list | tuple | dict | set):
        return []
    run = runs.shown(context)
    if not run or not run.is_complete:
        return []
    returns = [n for n in run.inside(run.steps[0].position) if run.statements[n].role == "return"]
    own = [step for step in run.steps if step.call == 0]
    has_returned = own[-1].statement.role == "return"
    if len(returns) < (2 if has_returned else 1) or (is_always_none and has_returned):
        return []
    tests = [step for step in own if step.statement.role in TESTS]
    if not tests:
        return []
    test = tests[-1]
    facts = {
        "test": test,
        "variables": test.held(test.statement.reads),
        "has_returned": has_returned,
        "is_first": sum(_same(step, test) for step in tests) == 1,
    }
    return [Finding("last-decision", facts)]


def last_assignment(context: Context) -> list[Finding]:
    """A returned variable that several lines or iterations set: which of them came last."""
    attempt = context.attempt
    is_single = isinstance(attempt.outcomes[attempt.shown].value, int | float | None)
    run = runs.shown(context) if is_single and not attempt.problem else None
    if not run or run.steps[-1].statement.role != "return" or run.steps[-1].call:
        return []
    if len(run.steps[-1].statement.reads) != 1:
        return []
    (name,) = run.steps[-1].statement.reads
    setters = [each for each in run.statements if name in each.assigns and each.role == "other"]
    steps = [step for step in run.steps if step.call == 0 and name in step.statement.assigns]
    if len(setters) < 2 or not steps or any(name in each.reads for each in setters):
        return []  # the last addition to a total is no more to blame than the first
    if steps[-1].statement not in setters:
        return []
    facts = {"name": name, "statement": steps[-1].statement, "tests": _guard(run, steps[-1])}
    facts |= {"count": sum(_same(step, steps[-1]) for step in steps)}
    return [Finding("last-assignment", facts, steps[-1].statement.place)]


def line_of_failing_cases(context: Context) -> list[Finding]:
    """A line that runs on each case that gives a wrong number, and on no case that passes."""
    attempt = context.attempt
    wrong = [case for case in attempt.failing if not attempt.outcomes[case].problem]
    is_single = isinstance(attempt.outcomes[attempt.shown].value, int | float)
    if not is_single or len(wrong) < 2 or sum(attempt.right) < 2:
        return []
    every = runs.every(context)
    if not every:
        return []
    ran = {case: {step.position for step in run.steps} for case, run in every.items()}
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
    run = runs.shown(context) if _is_sequence(got) and _is_sequence(wanted) else None
    if not run or run.steps[-1].statement.role != "return" or run.steps[-1].call:
        return []
    if len([step for step in run.of(run.steps[0].position) if step.holds]) > 1:
        return []  # it calls itself, so the first call holds only a part of the work
    given = _counted(list(values.inside(attempt.arguments(attempt.shown))))
    for variable in run.steps[-1].held(run.steps[-1].statement.reads):
        changes = [s for s in run.steps if s.call == 0 and variable.name in s.changed]
        if not all(_is_sequence(step.after[variable.name].value) for step in changes):
            continue
        if list(variable.value) == list(got):
            finding = _where_it_goes_wrong(run, variable.name, changes, list(wanted))
        else:  # it is only a source of the result, so only what was never given is surely wrong
            made_up = set(_counted(got)) - set(_counted(wanted)) - set(given)
            finding = _where_it_gets_one_of(made_up, variable.name, changes)
        if finding:
            return [finding]
    return []


def _where_it_goes_wrong(
    run: Run, name: str, changes: list[Step], right: list[Any]
) -> Finding | None:
    versions = [list(step.after[name].value) for step in changes]
    got, wanted = _counted(versions[-1]), _counted(right)
    is_built = all(version == versions[-1][: len(version)] for version in versions)
    for step, old, new in zip(changes, [[], *versions], versions, strict=False):
        if step.statement.role == "function" or (step is changes[0] and len(new) > 1):
            continue  # a copy to work on
        facts = {"name": name, "statement": step.statement, "tests": _guard(run, step)}
        for item in new:
            packed = codec.pack(item)
            count = _counted(new)[packed]
            if min(count, got[packed]) > wanted[packed] and count > _counted(old)[packed]:
                facts |= {"item": item, "count": wanted[packed], "right": right}
                return Finding("item-added", facts, step.statement.place)
        for item in old:
            packed = codec.pack(item)
            count = _counted(new)[packed]
            if max(count, got[packed]) < wanted[packed] and count < _counted(old)[packed]:
                return Finding("item-lost", facts | {"item": item}, step.statement.place)
        for position in range(len(old), min(len(new), len(right))) if is_built else []:
            if new[position] != right[position] and got == wanted:
                sources = [each for each in step.statement.reads if each != name]
                facts |= {"item": new[position], "wanted": right[position]}
                used = step._replace(after=step.before).held(sources)
                facts |= {"variables": [each for each in used if each.line]}
                return Finding("item-too-early", facts, step.statement.place)
    return _where_it_is_skipped(run, name, wanted - got, changes) if is_built else None


def _where_it_gets_one_of(items: set[bytes], name: str, changes: list[Step]) -> Finding | None:
    for step in changes:
        for item in step.after[name].value:
            if codec.pack(item) in items:
                facts = {"name": name, "statement": step.statement, "tests": []}
                facts |= {"item": item, "count": 0, "right": []}
                return Finding("item-added", facts, step.statement.place)
    return None


def _where_it_is_skipped(
    run: Run, name: str, missing: Counter[bytes], changes: list[Step]
) -> Finding | None:
    """A loop gets to an item that the result lacks, and an `if` keeps it out."""
    adders = [n for n, each in enumerate(run.statements) if name in each.may_change]
    for index, step in enumerate(run.steps):
        loop = step.statement
        if step.call or loop.role != "for" or not step.holds:
            continue
        items = [v.value for v in step.held(loop.assigns) if codec.pack(v.value) in missing]
        guards = {run.around(n)[0] for n in adders if step.position in run.around(n)}
        one_pass = []
        for later in run.steps[index + 1 :] if items else []:
            if _same(later, step):
                break
            one_pass.append(later)
        tests = [each for each in one_pass if each.position in guards and each.call == 0]
        if tests and not any(each in changes for each in one_pass):
            facts = {"name": name, "item": items[0], "block": loop, "tests": tests[-1:]}
            return Finding("item-skipped", facts, tests[-1].statement.place)
    return None


def _guard(run: Run, step: Step) -> list[Step]:
    """The test of the `if` that a statement stands in, if it does."""
    block = run.around(step.position)[0]
    index = next(n for n, each in enumerate(run.steps) if each is step)
    tests = [each for each in run.steps[:index] if each.position == block and each.call == 0]
    return tests[-1:] if run.statements[block].role == "if" else []


def _is_sequence(value: Any) -> bool:
    return isinstance(value, list | tuple | str)


def _counted(items: Any) -> Counter[bytes]:
    return Counter(map(codec.pack, items))
