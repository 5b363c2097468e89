"""How far a student is through a course. Started exercises are graded now, so it is never stale."""

import contextlib
from typing import NamedTuple

from grader import submission
from grader.authoring.stub import is_untouched
from grader.course import Course
from grader.errors import SubmissionError
from grader.formats.labels import label
from grader.languages.backends import Backends
from grader.sandbox.process import retry_if_killed


class ExerciseProgress(NamedTuple):
    """One line of the list that `grade` prints."""

    name: str
    title: str
    state: str = ""
    done: bool = False
    started: bool = False


def progress(course: Course) -> list[ExerciseProgress]:
    """A row for each exercise. Outside a workspace they have no state."""
    rows = [ExerciseProgress(name, _title(course, name)) for name in course.names]
    workspace = course.workspace()
    if not workspace:
        return rows
    with contextlib.ExitStack() as stack:
        backends = None
        for n, row in enumerate(rows):
            folder = workspace / "exercises" / row.name
            try:
                code = [f for f in submission.walk(folder) if submission.is_code(f.name)]
                if all(map(is_untouched, code)):
                    rows[n] = row._replace(state=label("not-started"))
                else:
                    if not backends:
                        backends = Backends(course.secrets())
                        stack.enter_context(backends)
                    rows[n] = _scored(row, course, submission.read(folder), backends)
            except SubmissionError:
                rows[n] = row._replace(state=label("unreadable"), started=True)
    return rows


def next_exercise(rows: list[ExerciseProgress]) -> str | None:
    """The first that is started but not done, or else the first that is not done."""
    not_done = [row for row in rows if not row.done]
    started = [row for row in not_done if row.started]
    candidates = started or not_done
    return candidates[0].name if candidates else None


def _title(course: Course, name: str) -> str:
    """The handout's first line, which is there without loading the exercise."""
    handout = course.root / "exercises" / name / "README.md"
    if not handout.is_file():
        return ""
    heading = handout.read_text("utf-8-sig", "replace").partition("\n")[0]
    return heading.lstrip("# ").removeprefix(f"{name}: ")


def _scored(
    row: ExerciseProgress, course: Course, files: submission.Files, backends: Backends
) -> ExerciseProgress:
    from grader.authoring.key.find import key_for
    from grader.scoring.attempt import total
    from grader.scoring.scorer import Scorer

    key = key_for(course, row.name)

    def total_score() -> int | float | None:
        with Scorer(key, files, backends) as scorer:
            found = scorer.loaded.found.values()
            return None if found and all(each.untouched for each in found) else scorer.score()

    score = retry_if_killed(total_score)
    if score is None:
        return row._replace(state=label("not-started"))
    full = total([part.points for part in key.parts])
    return row._replace(state=f"{score:g} / {full:g}", done=score == full, started=True)
