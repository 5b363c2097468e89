"""The program that the sandbox runs for one task."""

import contextlib
import importlib
import io
import os
from pathlib import Path
from typing import IO, Any

from grader.authoring.confined.messages import Failed, Finished, Task, TaskAnswer, TaskQuestion
from grader.course import Course
from grader.errors import GradeError, UsageError
from grader.languages.python import libraries
from grader.model import codec, values
from grader.sandbox import channel, server

MAX_PRINTED = 10_000


def serve(requests: IO[bytes], replies: IO[bytes]) -> None:
    """Run the task that the grader sends, and reply with its result or its error."""

    def ask(question: Any) -> Any:
        channel.send(replies, TaskQuestion(codec.pack(question)))
        return values.to_plain(
            channel.receive(requests, TaskAnswer).value
        )  # a copy that can change

    task = channel.receive(requests, Task)
    function = getattr(importlib.import_module(task.module), task.function)
    course = Course(Path(os.fsdecode(task.root)))
    with contextlib.suppress(OSError):  # GRADE_USER may not be allowed in there
        os.chdir(task.current_folder)
    keywords = {"ask": ask} if task.asks else {}
    printed = io.StringIO()
    try:
        with contextlib.redirect_stdout(printed), contextlib.redirect_stderr(printed):
            result = function(course, task.name, *task.arguments, **keywords)
        channel.send(replies, Finished(codec.pack(result), printed.getvalue()[:MAX_PRINTED]))
    except GradeError as error:
        denied = isinstance(error.__cause__, PermissionError)
        channel.send(replies, Failed(str(error), isinstance(error, UsageError), denied))
    except Exception as error:
        denied = isinstance(error, PermissionError)
        channel.send(replies, Failed(f"{type(error).__name__}: {error}", was_denied=denied))


server.run(lambda names, _: libraries.warm(names), serve)
