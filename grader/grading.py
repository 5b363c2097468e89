"""The one way through: a key and a submission's files in, a Report out."""

import warnings
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from grader.diagnosis import notes
from grader.diagnosis.context import Context
from grader.diagnosis.diagnose import advise, diagnose
from grader.errors import SubmissionError, unknown
from grader.formats import assembly, catalogue, size_limits
from grader.formats.assembly import Explained, ungraded
from grader.languages.backends import Backends
from grader.languages.listing import listings
from grader.model.key import Key, Part
from grader.model.report import Report
from grader.sandbox.process import retry_if_killed
from grader.scoring.attempt import Attempt
from grader.scoring.scorer import Scorer
from grader.submission import Files

__all__ = ["grade_files", "ungraded"]


def grade_files(
    key: Key, read: Callable[[], Files], backends: Backends, only: Sequence[str] = ()
) -> Report:
    """`read` fetches the files; if they cannot be read, the report says why."""
    parts = _chosen_parts(key, only)
    return retry_if_killed(lambda: _grade(key, parts, read, backends))


def _grade(key: Key, parts: list[Part], read: Callable[[], Files], backends: Backends) -> Report:
    files: Files = {}
    try:
        files = read()
        with (
            np.errstate(all="ignore"),  # students' values make NumPy warn
            warnings.catch_warnings(action="ignore"),
            Scorer(key, files, backends) as scorer,
        ):
            attempts = [scorer.attempt(part) for part in parts]
            # The scores are final from here on.
            explained = _explain(attempts, scorer)
            remarks = notes.notes(attempts, scorer)
            attention = notes.attention(attempts, scorer)
            report = assembly.report(key, scorer.backend, explained, remarks, attention)
    except SubmissionError as error:
        report = ungraded(key, parts, catalogue.say_error(error))
    report.listings = listings(files)
    return size_limits.bounded(report)


def _chosen_parts(key: Key, only: Sequence[str]) -> list[Part]:
    ids = [part.id for part in key.parts]
    for id in only:
        if id not in ids:
            raise unknown("part", id, ids)
    return [part for part in key.parts if not only or part.id in only]


def _explain(attempts: list[Attempt], scorer: Scorer) -> list[Explained]:
    shared: dict[Any, Any] = {}
    contexts = [Context(attempt, scorer, shared) for attempt in attempts]
    explained = []
    for context in contexts:  # advice first: a diagnosis often uses up the worker
        is_started = context.attempt.results and not context.attempt.is_untouched
        explained.append(Explained(context.attempt, advice=advise(context) if is_started else []))
    for context, part in zip(contexts, explained, strict=True):
        if not context.attempt.passed:
            part.causes = diagnose(context)
            part.attempt = context.attempt  # the same score, perhaps under another convention
    return explained
