"""A worker's life: load one submission, then answer calls."""

import contextlib
import os
import warnings
from typing import IO

from grader.languages.python import libraries
from grader.languages.python.loading.program import Program
from grader.languages.python.loading.project import Project
from grader.languages.python.messages import Cold, Debug, Load, Request
from grader.languages.python.worker import data_files, relay
from grader.languages.python.worker.call import taking_keywords
from grader.languages.python.worker.capture import Console
from grader.languages.python.worker.session import Session
from grader.model.calls import Calls, Outcome
from grader.sandbox.channel import receive, send
from grader.sandbox.server import on_timeout


def serve(requests: IO[bytes], replies: IO[bytes]) -> None:
    """Answer the grader until it closes the pipe."""
    with contextlib.suppress(EOFError):
        first = receive(requests, Load)
        warnings.simplefilter("ignore")
        project = Project(first.files, first.support)
        data_files.lay_out(first.exercise, first.support.data)
        load: Load | None = first
        while load:
            load = _serve(Program(load, project), load, requests, replies)


def _serve(program: Program, load: Load, requests: IO[bytes], replies: IO[bytes]) -> Load | None:
    """Run the top level and answer calls, until other functions of the same files are asked for."""
    if load.reuse:
        send(replies, program.leave_out_known(load))
    cold = sorted(set(program.libraries) - libraries.tried)
    if cold:
        send(replies, Cold(cold))
        return None
    console = Console()

    def out_of_time(frame: object) -> None:
        """The watchdog's last warning: say where the code is."""
        send(replies, Outcome(problem=program.locator.stuck(frame), printed=console.take()))
        os._exit(0)

    on_timeout(out_of_time)
    send(replies, program.run(lambda running: send(replies, running)))
    session = Session(program, console)
    while True:
        request = receive(requests, Request | Load | Debug)
        if isinstance(request, Load):
            return request
        if isinstance(request, Debug):
            from grader.languages.python.worker.debugger import debug  # preloaded on request

            function = taking_keywords(program.functions[request.function], request.keywords)
            debug(function, request, program.locator.cells, requests, replies)
            send(replies, Outcome())
            return None
        for wanted in request.answered if isinstance(request, Calls) else []:
            own = program.functions[wanted]
            program.replace(own, relay.stand_in(wanted, own, requests, replies))
        for reply in session.answer(request):
            send(replies, reply)
