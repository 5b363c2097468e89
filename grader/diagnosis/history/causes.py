"""Mistakes that show in a history, however many others the function has."""

from typing import Any

from grader.diagnosis.conditions import fails_only_at_a_limit
from grader.diagnosis.context import Context
from grader.diagnosis.history import runs
from grader.diagnosis.history.runs import Run, Step
from grader.model.finding import Finding
from grader.model.history import Statement
from grader.model.kinds import Opaque

MIN_TESTS = 8  # before it means something that a condition always had the same outcome
MIN_ENTRIES = 3  # cases on which a loop begins, before it means something that it never repeats


def kept_between_calls(context: Context) -> list[Finding]:
    """The code changes a top-level variable or a default value, and is right on its first call."""
    attempt = context.attempt
    statement, name = _change_that_lasts(context)
    if not statement or attempt.problem:
        return []
    for case in attempt.failing[:3]:
        context.backend.end_worker()
        (result,) = context.call([attempt.arguments(case)])
        if not attempt.is_right(case, result):
            return []
    return [Finding("kept-between-calls", {"statement": statement, "name": name}, statement.place)]


def _change_that_lasts(context: Context) -> tuple[Statement | None, str]:
    run = runs.shown(context, may_differ=True)
    if not run:
        return None, ""
    start = run.steps[0].statement
    defaults = start.assigns[len(context.attempt.arguments(context.attempt.shown)) :]
    own = {name for step in run.steps for name in step.changed}
    for step in run.steps:
        for name in step.statement.may_change:
            if name not in own or (name in defaults and name not in step.statement.assigns):
                return step.statement, name
    return None, ""


def lost_argument(context: Context) -> list[Finding]:
    """A parameter gets another value before anything has used the one that it came with."""
    run = runs.shown(context)
    if not run:
        return []
    start = run.steps[0]
    given = len(context.attempt.arguments(context.attempt.shown))
    for name in start.statement.assigns[:given]:
        for position in run.inside(start.position):
            statement = run.statements[position]
            if name in statement.reads or statement.role == "function":
                break
            if name in statement.assigns and any(name in s.changed for s in run.of(position)):
                facts = {"name": name, "statement": statement, "problem": context.attempt.problem}
                return [Finding("lost-argument", facts, statement.place)]
    return []


def item_as_index(context: Context) -> list[Finding]:
    """A loop runs over the items of a list, and then looks each of them up in that list."""
    run = runs.shown(context)
    for loop in run.loops() if run else []:
        assert run
        block, passes = run.statements[loop], run.of(loop)
        looped = passes[0].held([block.code]) if passes else []
        if not looped or isinstance(looped[0].value, dict) or len(block.assigns) != 1:
            continue
        for position in run.inside(loop):
            statement = run.statements[position]
            if block.assigns[0] in statement.assigns:
                break
            if block.assigns[0] in statement.indices.get(block.code, []):
                facts = {"block": block, "statement": statement, "problem": context.attempt.problem}
                return [Finding("item-as-index", facts, statement.place)]
    return []


def changed_under_loop(context: Context) -> list[Finding]:
    """A list grows or shrinks while a loop runs over it, so the loop sees other items."""
    run = runs.shown(context)
    for loop in run.loops() if run else []:
        assert run
        statement = run.statements[loop]
        name, passes = statement.code, _first_passes(run, loop)
        if statement.role != "for" or not passes or name not in passes[0].after:
            continue
        items, inside = passes[0].after[name].value, run.inside(loop)
        changes = [s for s in run.steps if s.position in inside and name in s.changed]
        if not isinstance(items, list) or not changes or name in changes[0].statement.assigns:
            continue
        count = sum(step.holds for step in passes)
        if count > len(items) or (count < len(items) and not passes[-1].holds):
            facts = {"name": name, "block": statement, "statement": changes[0].statement}
            facts |= {"grows": count > len(items), "problem": context.attempt.problem}
            return [Finding("changed-under-loop", facts, changes[0].statement.place)]
    return []


def growing_list(context: Context) -> list[Finding]:
    """The same, if it makes the loop endless."""
    problem = context.attempt.problem
    found = changed_under_loop(context) if problem and problem.kind == "timeout" else []
    return [finding for finding in found if finding.facts["grows"]]


def _first_passes(run: Run, loop: int) -> list[Step]:
    """The steps of a loop's own line, until the loop is left for the first time."""
    passes: list[Step] = []
    inside = run.inside(loop)
    for step in run.steps:
        if passes and step.call != passes[0].call:
            continue
        if step.position == loop:
            passes.append(step)
        if passes and step.position not in inside and not (step.position == loop and step.holds):
            break
    return passes


def endless_loop(context: Context) -> list[Finding]:
    """The loop that was running when time ran out, and why its condition stays true."""
    problem = context.attempt.problem
    run = runs.shown(context) if problem and problem.kind == "timeout" else None
    if not run or run.is_complete:
        return []
    tail = run.steps[len(run.steps) // 2 :]
    call = min(step.call for step in tail)
    tail = [step for step in tail if step.call == call]
    for loop in reversed(run.loops()):
        tests = [step for step in tail if step.position == loop]
        is_stuck = {step.position for step in tail} <= {loop, *run.inside(loop)}
        if is_stuck and len(tests) > 2 and run.statements[loop].role == "while":
            return _why_it_goes_on(run, tests, tail)
    return []


def _why_it_goes_on(run: Run, tests: list[Step], tail: list[Step]) -> list[Finding]:
    loop, statement = tests[0].position, tests[0].statement
    variables = tests[-1].held(statement.reads)
    names = [variable.name for variable in variables]
    if len(names) < len([name for name in statement.reads if name in tests[-1].after]):
        return []  # what the condition depends on is not all known
    for name in names:
        if any(test.after.get(name) != tests[-1].after[name] for test in tests):
            first = [test.after[name].value for test in _first_passes(run, loop)[:4]]
            facts: dict[str, Any] = {"block": statement, "name": name, "values": first}
            return [Finding("loop-misses-end", facts, statement.place)]

    changers = []
    for position in run.inside(loop):
        each = run.statements[position]
        is_exit = not names and each.role in ("break", "return")
        if is_exit or set(each.may_change).intersection(names):
            changers.append(position)
    facts = {"block": statement, "variables": variables, "statement": None, "problem": None}
    facts["is_certain"] = not (changers or run.can_leave(loop)) or _state_repeats(tests)
    if not changers:
        return [Finding("endless-loop", facts, statement.place)] if _is_alone(tests[0]) else []
    ran = {step.position for step in tail}
    changer = min(changers, key=lambda position: position not in ran)
    blocks = [block for block in run.around(changer) if block in ran and block != loop]
    last_test = [step for step in tail if step.position in blocks[:1]][-1:]
    facts |= {"statement": run.statements[changer], "runs": changer in ran, "tests": last_test}
    return [Finding("endless-loop", facts, run.statements[changer].place)]


def _state_repeats(tests: list[Step]) -> bool:
    """Whether every variable is known, and has the same value at two tests of a condition."""
    states = [{name: held.value for name, held in test.after.items()} for test in tests]
    is_known = not any(isinstance(value, Opaque) for value in states[-1].values())
    return is_known and states[-1] in states[:-1]


def _is_alone(test: Step) -> bool:
    """Whether a condition depends on variables of its own function, or on nothing."""
    return bool(test.held(test.statement.reads)) or not test.statement.reads


def loop_runs_too_long(context: Context) -> list[Finding]:
    """A `while` loop that has taken every item out of a list, and that only an exception ends."""
    run, problem = runs.shown(context), context.attempt.problem
    end = run.raised() if run else None
    if not run or not end or not problem or not problem.place:
        return []
    for loop in run.loops():
        statement = run.statements[loop]
        tests = [step for step in run.of(loop) if step.call == end.call]
        if statement.role != "while" or len(tests) < 2 or run.can_leave(loop):
            continue
        failing = [run.statements[n] for n in run.inside(loop)]
        failing = [each for each in failing if each.place == problem.place]
        for variable in tests[-1].held(failing[0].reads if failing else []):
            is_emptied = variable.value == [] and variable != tests[0].after.get(variable.name)
            if is_emptied and _never_ends(loop, runs.every(context)):
                tested = tests[-1].held(statement.reads)
                fixed = [each for each in tested if each == tests[0].after.get(each.name)]
                facts = {"block": statement, "name": variable.name, "problem": problem}
                facts |= {"variables": tested if tested == fixed else []}
                return [Finding("loop-runs-too-long", facts, statement.place)]
    return []


def _never_ends(loop: int, every: dict[int, Run]) -> bool:
    """Once it has begun, its condition is never false."""
    for run in every.values():
        if len({step.holds for step in run.of(loop)}) > 1:
            return False
    return bool(every)


def idle_loop(context: Context) -> list[Finding]:
    """A loop that, on all cases, never runs, never meets its condition, or works for nothing."""
    every = [] if context.attempt.problem else list(runs.every(context).values())
    for loop in every[0].loops() if every else []:
        if sum(bool(run.of(loop)) for run in every) < 2:
            continue
        for find in (_never_runs, _never_repeats, _never_changes, _result_unused):
            finding = find(loop, every)
            if finding:
                return [finding]
    return []


def idle_loop_without_result(context: Context) -> list[Finding]:
    """The same, for a function that gives None, and not only on an empty input."""
    attempt = context.attempt
    if context.has_arrays or attempt.outcomes[attempt.shown].value is not None:
        return []
    has_result = any(outcome.value is not None for outcome in attempt.outcomes)
    return idle_loop(context) if has_result and not fails_only_at_a_limit(context) else []


def _never_runs(loop: int, every: list[Run]) -> Finding | None:
    """A `while` after another loop often only handles what that one has left."""
    statement = every[0].statements[loop]
    is_main = statement.role == "for" or loop == every[0].loops()[0]
    reached = [run.of(loop) for run in every if run.of(loop)]
    has_run = any(step.holds for steps in reached for step in steps)
    if is_main and not has_run and 2 * len(reached) > len(every):
        return Finding("loop-never-runs", {"block": statement}, statement.place)
    return None


def _never_repeats(loop: int, every: list[Run]) -> Finding | None:
    """Every way through the first iteration leaves the loop."""
    entries = 0
    for run in every:
        tests = [step for step in run.of(loop) if step.holds]
        if len(_first_passes(run, loop)) > 1 or len(tests) > len({step.call for step in tests}):
            return None
        entries += bool(tests)
    inside = every[0].inside(loop)
    ran = {step.position for run in every for step in run.steps}
    exits = [every[0].statements[n] for n in inside if n in ran]
    exits = [each for each in exits if each.role in ("return", "break")]
    if entries < MIN_ENTRIES or not exits:
        return None
    facts = {"block": every[0].statements[loop], "exits": exits}
    return Finding("loop-never-repeats", facts, exits[-1].place)


def _never_changes(loop: int, every: list[Run]) -> Finding | None:
    """The loop's only `if` always has the same outcome."""
    statements, inside = every[0].statements, every[0].inside(loop)
    choices = [n for n in inside if statements[n].role == "if"]
    if len(choices) != 1:
        return None
    statement = statements[choices[0]]
    tests = [step for run in every for step in run.of(choices[0])]
    varying = {name for n in [loop, *inside] for name in statements[n].may_change}
    if len(tests) < MIN_TESTS or len({step.holds for step in tests}) > 1:
        return None
    is_function = any(
        each.role == "function" and each.code == statement.code for each in statements
    )
    if not is_function and not varying.intersection(statement.reads):
        return None  # such as a needless test for an empty list
    facts = {"statement": statement, "variables": tests[-1].held(statement.reads)}
    facts |= {"is_function": is_function}
    return Finding("always-true" if tests[0].holds else "never-true", facts, statement.place)


def _result_unused(loop: int, every: list[Run]) -> Finding | None:
    """All that a `for` loop changes is read only inside it."""
    run = every[0]
    statement, inside = run.statements[loop], run.inside(loop)
    if statement.role != "for" or run.can_leave(loop):
        return None
    function = run.around(loop)[-1]
    changed = [name for n in inside for name in run.statements[n].may_change]
    seen: set[str] = set()
    for each in every:
        seen.update(name for s in each.steps if s.position in inside for name in s.changed)
    results = [name for name in changed if name not in statement.assigns]
    outside = [n for n in run.inside(function) if n not in inside]
    used = {name for n in outside for name in run.statements[n].reads}
    used.update(run.statements[function].assigns)
    if not results or not seen.issuperset(results) or (seen - set(statement.assigns)) & used:
        return None

    facts: dict[str, Any] = {"block": statement, "name": results[0], "statement": None}
    for later in [run.statements[n] for n in outside if n > loop]:
        if set(later.assigns).intersection(statement.assigns):
            break
        for name in statement.assigns:
            if name in later.reads:
                facts |= {"statement": later, "item": name}
                return Finding("loop-result-unused", facts, later.place)
    return Finding("loop-result-unused", facts, statement.place)
