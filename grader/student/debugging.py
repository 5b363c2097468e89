"""Stops a debugger inside the student's function, on the case that the report shows."""

import contextlib
import importlib
from typing import Any

from grader.api import ExerciseGrader
from grader.authoring.key.find import key_for
from grader.errors import UsageError
from grader.formats.display import harmless
from grader.formats.labels import label
from grader.formats.text import wrap
from grader.languages.backend import Stop
from grader.model.report import PartReport, Report
from grader.scoring.attempt import Attempt
from grader.scoring.scorer import Scorer

PATIENCE = 10  # code runs slower under a debugger


def part_to_debug(report: Report) -> PartReport | None:
    """The first part that has gone wrong by itself; or the only part that was graded."""
    groups = [group for group in report.explained() if not group[0].is_waiting]
    groups.sort(key=lambda group: not group[0].max_score)  # optional parts last
    if groups:
        return groups[0][0]
    return report.parts[0] if len(report.parts) == 1 else None


def debug(grader: ExerciseGrader, seed: int | None, result: PartReport) -> None:
    """Returns when the student leaves the debugger. The code stays confined throughout."""
    key = key_for(grader.course, grader.name, seed)
    part = next(part for part in key.parts if part.id == result.id)
    with Scorer(key, grader.read(), grader.backends) as scorer:
        if "debug" not in scorer.backend.abilities:
            raise UsageError(label("debug-unavailable", language=scorer.backend.language))
        attempt = scorer.attempt(part)
        if not attempt.found or not attempt.results:
            _say("debug-nothing-to-run", function=attempt.function.name)
            return

        stop = _where_to_stop(attempt, result)
        where = "exception" if stop == "exception" else "line"
        if stop == attempt.found.place:
            where = "start"
        _say("debug-start", function=attempt.found.name, where=where, passed=attempt.passed)
        route = attempt.routes[0]
        arguments = route.convention.inputs(attempt.function, attempt.arguments(attempt.shown))
        seconds = PATIENCE * key.time_limit
        calls = attempt.function.calls(route.wanted, [arguments])
        problem = scorer.backend.debug(calls, stop, seconds, _Terminal())
        if problem:
            _say("debug-ended", problem=problem, seconds=seconds)


def _say(id: str, **facts: Any) -> None:
    print("\n".join(wrap(label(id, **facts))))


def _where_to_stop(attempt: Attempt, result: PartReport) -> Stop:
    if attempt.problem and attempt.problem.kind == "exception":
        return "exception"
    assert attempt.found
    return result.place or attempt.found.place


class _Terminal:
    """What the worker says is the student's text, so it cannot steer the terminal."""

    def __init__(self) -> None:
        with contextlib.suppress(ImportError):  # gives `input` its history and arrow keys
            importlib.import_module("readline")

    def show(self, text: str) -> None:
        print(harmless(text), end="", flush=True)

    def ask(self, prompt: str) -> str:
        while True:
            try:
                return input(harmless(prompt)) + "\n"
            except EOFError:
                return ""
            except KeyboardInterrupt:  # as at pdb's own prompt, it only drops the line
                print()
