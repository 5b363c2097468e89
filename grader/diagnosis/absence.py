"""A function that is not there: missing, misnamed, unreadable or not started."""

from grader.diagnosis import errors, notes
from grader.diagnosis.context import Context
from grader.model.finding import Finding
from grader.scoring import candidates


def missing(context: Context) -> list[Finding]:
    """Why there is no function to judge, if there is none."""
    attempt, loaded = context.attempt, context.loaded
    if not attempt.found:
        if loaded.unreadable:
            return [Finding("unreadable-file", notes.unreadable(loaded.unreadable[0]).facts)]
        other = candidates.nearly_named(context.key, attempt.function, context.scorer.loaded.others)
        if other:
            facts = {"other": other.own_name, "file": other.file, "works": False}
            return [Finding("other-name", facts)]
        return [Finding("missing-function")]
    if attempt.found.replaced:
        return [Finding("replaced-by-import", place=attempt.found.replaced)]
    if not attempt.results:
        return [errors.describe(loaded.broken[attempt.found.name], context)]
    return [Finding("not-started")] if attempt.is_untouched else []
