"""Looks past an error that has one obvious fix, such as a name from an older library.

Such an error stops the code before its mathematics can be judged. A copy of the submission gets
the fix, and is explained in its turn. No score comes from that copy.
"""

import json
import re
from collections.abc import Callable

from grader.diagnosis.context import Context
from grader.model.calls import Place
from grader.model.finding import Finding
from grader.scoring.scorer import Scorer
from grader.submission import Files

MAX_PATCHES = 3  # one after another


def find(
    error: Finding, explain: Callable[[Context], list[Finding]], context: Context
) -> list[Finding]:
    """The fact `patch` of an error is a regular expression for its line, and a replacement."""
    problem, patch = context.attempt.problem, error.facts.get("patch")
    if not patch or not problem or not problem.place or context.patches >= MAX_PATCHES:
        return []
    files = _patched(context.scorer.files, problem.place, *patch)
    if files == context.scorer.files:
        return []
    context.backend.end_worker()
    with Scorer(context.key, files, context.scorer.backends) as scorer:
        attempt = scorer.attempt(context.attempt.part)
        if attempt.all_right:
            return [Finding("nothing-behind")]
        if not attempt.results or (attempt.problem and attempt.problem.kind != "exception"):
            return []
        causes = explain(Context(attempt, scorer, {}, context.patches + 1))
    if causes[0].id == error.id:  # the same error on another line is no news
        ends = [n for n, each in enumerate(causes) if each.id in ("next-mistake", "nothing-behind")]
        return causes[ends[0] :] if ends else []
    if causes[0].id == "unexplained":
        return []
    # The report shows only the first mistake's line, so this one's must be said.
    cites_its_line = causes[0].facts.keys() & {"step", "suspect"}
    place = next((each.place for each in causes if each.place), None)
    return [Finding("next-mistake", {"at": None if cites_its_line else place}), *causes]


def _patched(files: Files, place: Place, pattern: str, replacement: str) -> Files:
    """A notebook holds the line as a JSON string, in one of two spellings."""
    data = files.get(place.file)
    if data is None or not place.text:
        return files
    old, new = place.text, re.sub(pattern, replacement, place.text)
    if place.cell is None:
        return {**files, place.file: data.replace(old.encode(), new.encode())}
    for ascii_only in (True, False):
        before, after = (json.dumps(text, ensure_ascii=ascii_only)[1:-1] for text in (old, new))
        data = data.replace(before.encode(), after.encode())
    return {**files, place.file: data}
