"""Chooses, for each function of the handout, the student's definitions and their conventions."""

import contextlib

from msgspec.structs import replace

from grader.errors import SubmissionError
from grader.model.definitions import Wanted
from grader.model.key import Function
from grader.scoring import candidates
from grader.scoring.caller import Caller, Run
from grader.scoring.candidates import Choices
from grader.scoring.search import Search


def best_runs(caller: Caller, function: Function, plain: list[Run], choices: Choices) -> list[Run]:
    """The runs that fit best. `plain` is the run as the handout says, if the function is there."""
    if function.special:  # these are called only as the handout says
        return plain
    runs = [_best_of_own(caller, function, run, choices) for run in plain]
    missing = _missing(function, runs)
    if not missing or (runs and not runs[0].results):
        return runs

    for other in _other_definitions(caller, function):
        route = caller.route_to(other.name, function)
        if not route or not caller.can_call(route):
            continue
        search = Search(caller, function, missing)
        run = search.best(route, choices, None)
        # Under another name, only a right observation shows that this is the function.
        if search.fit(run).right_observations or _is_named_like(other, function, search, run):
            runs.append(_limited_to(run, function, missing))
            missing = _missing(function, runs)
        if not missing:
            break
    if len(runs) > 1 or _missing(function, runs) <= set(function.optional):
        runs = [_limited_to(run, function, _given(function, run)) for run in runs]
    return runs


def _best_of_own(caller: Caller, function: Function, plain: Run, choices: Choices) -> Run:
    start = plain
    required = {meaning: True for meaning, options in choices.meanings.items() if all(options)}
    if required:
        start = caller.run(function, plain.route.under(replace(plain.route.convention, **required)))
    attempts = caller.attempts(function, [start])
    if not start.results or attempts[0].is_untouched:
        return plain
    if any(attempt.problem and attempt.problem.ends_worker for attempt in attempts):
        return start
    if all(2 * sum(attempt.right) > len(attempt.right) for attempt in attempts):
        return start  # no other convention would be right so often
    return Search(caller, function).best(plain.route, choices, start)


def _is_named_like(other: Wanted, function: Function, search: Search, run: Run) -> bool:
    """A wrong function that gives values of the right form is diagnosed, if its name is near."""
    near = candidates.likeness(other.own_name, function.name) > candidates.NEAR
    return near and search.fit(run).well_formed_values > 0


def _given(function: Function, run: Run) -> set[str]:
    """The observations that a run has a value for. A run that never finished may have any."""
    finished = [result.observed for result in run.results if result.observed is not None]
    if not finished:
        return set(run.route.provides(function))
    given = set()
    for name in run.route.provides(function):
        # A single value with as many entries as there are names can look like all of them.
        if 2 * sum(observed[name] is not None for observed in finished) > len(finished):
            given.add(name)
    return given


def _missing(function: Function, runs: list[Run]) -> set[str]:
    missing = {seen.name for seen in function.observations}
    for run in runs:
        missing -= _given(function, run)
    return missing


def _limited_to(run: Run, function: Function, names: set[str]) -> Run:
    """The same run, giving no observation but these."""
    if names.issuperset(run.route.provides(function)) or not function.returns:
        return run
    positions = run.route.convention.results or tuple(range(len(function.returns)))
    kept = []
    for name, position in zip(function.returns, positions, strict=True):
        kept.append(position if name in names else None)
    route = run.route.under(replace(run.route.convention, results=tuple(kept)))
    results = []
    for case, result in zip(function.cases, run.results, strict=True):
        results.append(route.read(function, case.arguments, result.outcome))
    return Run(route, results)


def _other_definitions(caller: Caller, function: Function) -> list[Wanted]:
    """The definitions that may be this function. They are loaded for all functions at once."""
    key = caller.key
    others = candidates.other_definitions(key, function, caller.others)
    if others and not caller.has_loaded_others:
        caller.has_loaded_others = True
        wanted = {each.name: each for each in key.wanted()}
        for each in key.functions.values():
            if each.name not in caller.loaded.found or len(each.returns) > 1:
                for other in candidates.other_definitions(key, each, caller.others):
                    wanted.setdefault(other.name, other)
        with contextlib.suppress(SubmissionError):  # then the graded names alone count
            caller.look_for(list(wanted.values()))
    return others
