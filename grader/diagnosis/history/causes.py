"""Mistakes that show in a history, however many others the function has."""

from typing import Any

from grader.diagnosis.conditions import fails_only_at_a_limit
from grader.diagnosis.context import Context
from grader.diagnosis.history import replays
from grader.diagnosis.history.replays import Moment, Replay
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
    replay = replays.shown(context, may_differ=True)
    if not replay:
        return None, ""
    start = replay.moments[0].statement
    defaults = start.assigns[len(context.attempt.arguments(context.attempt.shown)) :]
    own = {name for moment in replay.moments for name in moment.changed}
    for moment in replay.moments:
        for name in moment.statement.may_change:
            if name not in own or (name in defaults and name not in moment.statement.assigns):
                return moment.statement, name
    return None, ""


def lost_argument(context: Context) -> list[Finding]:
    """A parameter gets another value before anything has used the one that it came with."""
    replay = replays.shown(context)
    if not replay:
        return []
    start = replay.moments[0]
    given = len(context.attempt.arguments(context.attempt.shown))
    for name in start.statement.assigns[:given]:
        for position in replay.inside(start.position):
            statement = replay.statements[position]
            if name in statement.reads or statement.role == "function":
                break
            if name in statement.assigns and any(name in s.changed for s in replay.of(position)):
                facts = {"name": name, "statement": statement, "problem": context.attempt.problem}
                return [Finding("lost-argument", facts, statement.place)]
    return []


def item_as_index(context: Context) -> list[Finding]:
    """A loop runs over the items of a list, and then looks each of them up in that list."""
    replay = replays.shown(context)
    for loop in replay.loops() if replay else []:
        assert replay
        block, passes = replay.statements[loop], replay.of(loop)
        looped = passes[0].held([block.code]) if passes else []
        if not looped or isinstance(looped[0].value, dict) or len(block.assigns) != 1:
            continue
        for position in replay.inside(loop):
            statement = replay.statements[position]
            if block.assigns[0] in statement.assigns:
                break
            if block.assigns[0] in statement.indices.get(block.code, []):
                facts = {"block": block, "statement": statement, "problem": context.attempt.problem}
                return [Finding("item-as-index", facts, statement.place)]
    return []


def changed_under_loop(context: Context) -> list[Finding]:
    """A list grows or shrinks while a loop runs over it, so the loop sees other items."""
    replay = replays.shown(context)
    for loop in replay.loops() if replay else []:
        assert replay
        statement = replay.statements[loop]
        name, passes = statement.code, _first_passes(replay, loop)
        if statement.role != "for" or not passes or name not in passes[0].after:
            continue
        items, inside = passes[0].after[name].value, replay.inside(loop)
        changes = [s for s in replay.moments if s.position in inside and name in s.changed]
        if not isinstance(items, list) or not changes or name in changes[0].statement.assigns:
            continue
        count = sum(moment.holds for moment in passes)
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


def _first_passes(replay: Replay, loop: int) -> list[Moment]:
    """The moments of a loop's own line, until the loop is left for the first time."""
    passes: list[Moment] = []
    inside = replay.inside(loop)
    for moment in replay.moments:
        if passes and moment.call != passes[0].call:
            continue
        if moment.position == loop:
            passes.append(moment)
        if (
            passes
            and moment.position not in inside
            and not (moment.position == loop and moment.holds)
        ):
            break
    return passes


def endless_loop(context: Context) -> list[Finding]:
    """The loop that was running when time ran out, and why its condition stays true."""
    problem = context.attempt.problem
    replay = replays.shown(context) if problem and problem.kind == "timeout" else None
    if not replay or replay.is_complete:
        return []
    tail = replay.moments[len(replay.moments) // 2 :]
    call = min(moment.call for moment in tail)
    tail = [moment for moment in tail if moment.call == call]
    for loop in reversed(replay.loops()):
        tests = [moment for moment in tail if moment.position == loop]
        is_stuck = {moment.position for moment in tail} <= {loop, *replay.inside(loop)}
        if is_stuck and len(tests) > 2 and replay.statements[loop].role == "while":
            return _why_it_goes_on(replay, tests, tail)
    return []


def _why_it_goes_on(replay: Replay, tests: list[Moment], tail: list[Moment]) -> list[Finding]:
    loop, statement = tests[0].position, tests[0].statement
    variables = tests[-1].held(statement.reads)
    names = [variable.name for variable in variables]
    if len(names) < len([name for name in statement.reads if name in tests[-1].after]):
        return []  # what the condition depends on is not all known
    for name in names:
        if any(test.after.get(name) != tests[-1].after[name] for test in tests):
            first = [test.after[name].value for test in _first_passes(replay, loop)[:4]]
            facts: dict[str, Any] = {"block": statement, "name": name, "values": first}
            return [Finding("loop-misses-end", facts, statement.place)]

    changers = []
    for position in replay.inside(loop):
        each = replay.statements[position]
        is_exit = not names and each.role in ("break", "return")
        if is_exit or set(each.may_change).intersection(names):
            changers.append(position)
    facts = {"block": statement, "variables": variables, "statement": None, "problem": None}
    facts["is_certain"] = not (changers or replay.can_leave(loop)) or _state_repeats(tests)
    if not changers:
        return [Finding("endless-loop", facts, statement.place)] if _is_alone(tests[0]) else []
    ran = {moment.position for moment in tail}
    changer = min(changers, key=lambda position: position not in ran)
    blocks = [block for block in replay.around(changer) if block in ran and block != loop]
    last_test = [moment for moment in tail if moment.position in blocks[:1]][-1:]
    facts |= {"statement": replay.statements[changer], "runs": changer in ran, "tests": last_test}
    return [Finding("endless-loop", facts, replay.statements[changer].place)]


def _state_repeats(tests: list[Moment]) -> bool:
    """Whether every variable is known, and has the same value at two tests of a condition."""
    states = [{name: held.value for name, held in test.after.items()} for test in tests]
    is_known = not any(isinstance(value, Opaque) for value in states[-1].values())
    return is_known and states[-1] in states[:-1]


def _is_alone(test: Moment) -> bool:
    """Whether a condition depends on variables of its own function, or on nothing."""
    return bool(test.held(test.statement.reads)) or not test.statement.reads


def loop_runs_too_long(context: Context) -> list[Finding]:
    """A `while` loop that has taken every item out of a list, and that only an exception ends."""
    replay, problem = replays.shown(context), context.attempt.problem
    end = replay.raised() if replay else None
    if not replay or not end or not problem or not problem.place:
        return []
    for loop in replay.loops():
        statement = replay.statements[loop]
        tests = [moment for moment in replay.of(loop) if moment.call == end.call]
        if statement.role != "while" or len(tests) < 2 or replay.can_leave(loop):
            continue
        failing = [replay.statements[n] for n in replay.inside(loop)]
        failing = [each for each in failing if each.place == problem.place]
        for variable in tests[-1].held(failing[0].reads if failing else []):
            is_emptied = variable.value == [] and variable != tests[0].after.get(variable.name)
            if is_emptied and _never_ends(loop, replays.every(context)):
                tested = tests[-1].held(statement.reads)
                fixed = [each for each in tested if each == tests[0].after.get(each.name)]
                facts = {"block": statement, "name": variable.name, "problem": problem}
                facts |= {"variables": tested if tested == fixed else []}
                return [Finding("loop-runs-too-long", facts, statement.place)]
    return []


def _never_ends(loop: int, every: dict[int, Replay]) -> bool:
    """Once it has begun, its condition is never false."""
    for replay in every.values():
        if len({moment.holds for moment in replay.of(loop)}) > 1:
            return False
    return bool(every)


def idle_loop(context: Context) -> list[Finding]:
    """A loop that, on all cases, never runs, never meets its condition, or works for nothing."""
    every = [] if context.attempt.problem else list(replays.every(context).values())
    for loop in every[0].loops() if every else []:
        if sum(bool(replay.of(loop)) for replay in every) < 2:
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


def _never_runs(loop: int, every: list[Replay]) -> Finding | None:
    """A `while` after another loop often only handles what that one has left."""
    statement = every[0].statements[loop]
    is_main = statement.role == "for" or loop == every[0].loops()[0]
    reached = [replay.of(loop) for replay in every if replay.of(loop)]
    has_run = any(moment.holds for moments in reached for moment in moments)
    if is_main and not has_run and 2 * len(reached) > len(every):
        return Finding("loop-never-runs", {"block": statement}, statement.place)
    return None


def _never_repeats(loop: int, every: list[Replay]) -> Finding | None:
    """Every way through the first iteration leaves the loop."""
    entries = 0
    for replay in every:
        tests = [moment for moment in replay.of(loop) if moment.holds]
        calls = {moment.call for moment in tests}
        if len(_first_passes(replay, loop)) > 1 or len(tests) > len(calls):
            return None
        entries += bool(tests)
    inside = every[0].inside(loop)
    ran = {moment.position for replay in every for moment in replay.moments}
    exits = [every[0].statements[n] for n in inside if n in ran]
    exits = [each for each in exits if each.role in ("return", "break")]
    if entries < MIN_ENTRIES or not exits:
        return None
    facts = {"block": every[0].statements[loop], "exits": exits}
    return Finding("loop-never-repeats", facts, exits[-1].place)


def _never_changes(loop: int, every: list[Replay]) -> Finding | None:
    """The loop's only `if` always has the same outcome."""
    statements, inside = every[0].statements, every[0].inside(loop)
    choices = [n for n in inside if statements[n].role == "if"]
    if len(choices) != 1:
        return None
    statement = statements[choices[0]]
    tests = [moment for replay in every for moment in replay.of(choices[0])]
    varying = {name for n in [loop, *inside] for name in statements[n].may_change}
    if len(tests) < MIN_TESTS or len({moment.holds for moment in tests}) > 1:
        return None
    is_function = any(
        each.role == "function" and each.code == statement.code for each in statements
    )
    if not is_function and not varying.intersection(statement.reads):
        return None  # such as a needless test for an empty list
    facts = {"statement": statement, "variables": tests[-1].held(statement.reads)}
    facts |= {"is_function": is_function}
    return Finding("always-true" if tests[0].holds else "never-true", facts, statement.place)


def _result_unused(loop: int, every: list[Replay]) -> Finding | None:
    """All that a `for` loop changes is read only inside it."""
    replay = every[0]
    statement, inside = replay.statements[loop], replay.inside(loop)
    if statement.role != "for" or replay.can_leave(loop):
        return None
    function = replay.around(loop)[-1]
    changed = [name for n in inside for name in replay.statements[n].may_change]
    seen: set[str] = set()
    for each in every:
        seen.update(name for s in each.moments if s.position in inside for name in s.changed)
    results = [name for name in changed if name not in statement.assigns]
    outside = [n for n in replay.inside(function) if n not in inside]
    used = {name for n in outside for name in replay.statements[n].reads}
    used.update(replay.statements[function].assigns)
    if not results or not seen.issuperset(results) or (seen - set(statement.assigns)) & used:
        return None

    facts: dict[str, Any] = {"block": statement, "name": results[0], "statement": None}
    for later in [replay.statements[n] for n in outside if n > loop]:
        if set(later.assigns).intersection(statement.assigns):
            break
        for name in statement.assigns:
            if name in later.reads:
                facts |= {"statement": later, "item": name}
                return Finding("loop-result-unused", facts, later.place)
    return Finding("loop-result-unused", facts, statement.place)
