"""The grader's side of a task."""

import os
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from grader.authoring.confined.messages import Failed, Finished, Task, TaskAnswer, TaskQuestion
from grader.course import PACKAGE, Course
from grader.errors import ExerciseError, UsageError
from grader.languages.python import libraries
from grader.model import codec
from grader.sandbox import channel
from grader.sandbox.launcher import Launcher
from grader.sandbox.worker import Worker, WorkerDied

SECONDS = 600  # between two messages of a task
MAX_REPLY_BYTES = 256 * 2**20

T = TypeVar("T")
Answerer = tuple[Any, Callable[[Any], Any]]  # the type of a task's questions, and what answers them

_UNCONFINED = (
    "A course's code runs confined: it can read only the course's folder, and it can neither write "
    "files nor start programs. If this course is yours and needs more, set GRADE_COURSE to {root}."
)


def run(
    course: Course,
    name: str,
    task: Callable[..., T],
    returns: Any,
    *arguments: Any,
    answerer: Answerer | None = None,
    also_reads: Path | None = None,
) -> T:
    """The result of `task(course, name, *arguments)`, which must have the type `returns`.

    `task` is a function at the top level of one of our modules. Its arguments and its result are
    plain data, or Structs of that. With an `answerer`, it also gets a function `ask`.
    """
    if course.trusted:
        keywords = {"ask": answerer[1]} if answerer else {}
        return task(course, name, *arguments, **keywords)

    root, here = os.fsencode(course.root), os.fsencode(Path.cwd())
    request = Task(
        task.__module__, task.__name__, root, here, name, list(arguments), bool(answerer)
    )
    readable = _readable(course) + ([also_reads.resolve()] if also_reads else [])
    heavy = _libraries(course.folder(name))
    with Launcher(__package__, [PACKAGE / "bundled"], heavy, readable=readable) as launcher:
        worker = Worker(launcher)
        try:
            worker.send(request)
            result: T = codec.unpack(_converse(worker, course, answerer), returns)
            return result
        except WorkerDied as death:
            problem = death.outcome.problem
            how = "crash"
            if problem:
                how = f"{problem.kind} {problem.message or problem.type}".strip()
            advice = _UNCONFINED.format(root=course.root)
            raise ExerciseError(f"{course.folder(name)} did not finish ({how}). {advice}") from None
        except ValueError:
            raise ExerciseError(f"{course.folder(name)} gave no valid result.") from None
        finally:
            worker.close()


def _converse(worker: Worker, course: Course, answerer: Answerer | None) -> bytes:
    """Answer the task's questions until it ends."""
    receive = partial(channel.receive, kind=TaskQuestion | Finished | Failed, limit=MAX_REPLY_BYTES)
    while True:
        reply = worker.read(receive, SECONDS)
        if isinstance(reply, Finished):
            lines = [line for line in reply.printed.splitlines() if line.isprintable()]
            sys.stderr.write("".join(f"{line}\n" for line in lines))
            return reply.body
        if isinstance(reply, Failed):
            message = reply.message
            if reply.was_denied:
                message += "\n" + _UNCONFINED.format(root=course.root)
            raise UsageError(message) if reply.is_usage else ExerciseError(message)
        if not answerer:
            raise ValueError("a question was not expected")
        question_type, answer = answerer
        worker.send(TaskAnswer(answer(codec.unpack(reply.body, question_type))))


def _readable(course: Course) -> list[Path]:
    """The subfolders are for a course that is the home folder itself, which stays closed."""
    folders = [course.root / name for name in ("solutions", "keys", "data")]
    return [PACKAGE, course.root] + [folder for folder in folders if not folder.is_symlink()]


def _libraries(folder: Path) -> list[str]:
    """The heavy libraries that the exercise imports. Some of them cannot start once confined."""
    words = {"numpy", "random"}
    for file in folder.glob("*.py"):
        words |= libraries.imported_words(file)
    if "matplotlib" in words or (folder / "walkthrough.py").is_file():
        words.update(("matplotlib", "pyplot"))
    return libraries.mentioned(words)
