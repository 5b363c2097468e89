"""The quick check that comes before an exercise is used: its own solution must get full marks."""

from grader.authoring.key.find import with_solution
from grader.course import Course
from grader.errors import ExerciseError, UsageError
from grader.grading import grade_files
from grader.languages.backends import Backends
from grader.model.key import Key


def require_full_marks(course: Course, key: Key, backends: Backends) -> None:
    """Grade the exercise's solution like any submission, and raise if it loses points.

    If it does, right work from students would lose them too. The cause may be in the exercise, or
    in this machine: a missing package, or a time limit that is too short for it.
    """
    name = key.exercise
    source = with_solution(course, name)
    if source is None:
        raise UsageError(f"{course.root} has no solution of {name}. Run this in the course.")
    solution = source.folder(name) / f"{name}.py"
    report = grade_files(key, lambda: {solution.name: solution.read_bytes()}, backends)
    if report.passed:
        return

    lines = [
        f"The solution {solution} gets {report.score:g} of {report.max_score:g} points "
        "when it is graded like a student's work, so right work would lose points too."
    ]
    failed = [part for part in report.parts if part.status != "passed"]
    lines.append(f"Parts that do not pass: {', '.join(part.id for part in failed)}.")
    if failed[0].hint:
        lines.append(f"{failed[0].id}: {failed[0].hint}")
    lines.append(f"Fix this first. `grade check {name}` tests the whole exercise.")
    raise ExerciseError("\n".join(lines))
