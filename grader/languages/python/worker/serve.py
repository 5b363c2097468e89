"""A worker's life: load one submission, then answer calls."""

import os
from contextlib import nullcontext
from functools import cache
from typing import IO

from grader.languages.python import libraries
from grader.languages.python.editing.editor import Editor
from grader.languages.python.loading.program import Program
from grader.languages.python.messages import Cold, ListEdits, Load, Request
from grader.languages.python.worker.call import call
from grader.languages.python.worker.capture import Console
from grader.model.calls import Outcome
from grader.sandbox.channel import receive, send
from grader.sandbox.server import on_timeout


def serve(requests: IO[bytes], replies: IO[bytes]) -> None:
    try:
        program = Program(receive(requests, Load))
        if cold := sorted(set(program.libraries) - libraries.tried):
            return send(replies, Cold(cold))
        console = Console()
        editor = cache(lambda wanted: Editor(program.own_functions(wanted)))

        def out_of_time(frame: object) -> None:
            """The watchdog's last warning: say where the code is."""
            send(replies, Outcome(problem=program.locator.stuck(frame), printed=console.take()))
            os._exit(0)

        on_timeout(out_of_time)
        send(replies, program.run(lambda running: send(replies, running)))
        while True:
            request = receive(requests, Request)
            if isinstance(request, ListEdits):
                send(replies, editor(request.function).describe())
                continue
            function = program.functions[request.function]
            for index, arguments in enumerate(request.arguments):
                if request.variables:
                    program.namespace(request.function).update(request.variables[index])
                edits = request.edits[index] if request.edits else []
                with editor(request.function).edited(edits) if edits else nullcontext():
                    outcome = call(
                        function, arguments, request.record_figure, console, program.locator
                    )
                send(replies, outcome)
    except EOFError:
        return None
