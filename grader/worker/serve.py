"""A worker's life: load one submission, then answer calls."""

import os
import signal
from typing import IO

from grader.worker import libraries
from grader.worker.call import call
from grader.worker.capture import Console
from grader.worker.loading.program import Program
from grader.worker.messages import Cold, Load, Outcome, Ready, Request, receive, send


def serve(requests: IO[bytes], replies: IO[bytes], unconfined: str) -> None:
    send(replies, Ready(unconfined))
    try:
        program = Program(receive(requests, Load))
        if cold := sorted(set(program.libraries) - libraries.tried):
            return send(replies, Cold(cold))
        console = Console()

        def out_of_time(_: int, frame: object) -> None:
            """The watchdog's last warning: say where the code is."""
            send(replies, Outcome(problem=program.locator.stuck(frame), printed=console.take()))
            os._exit(0)

        if hasattr(signal, "SIGUSR1"):
            signal.signal(signal.SIGUSR1, out_of_time)
        send(replies, program.run(lambda running: send(replies, running)))
        while True:
            calls = receive(requests, Request)
            for index, arguments in enumerate(calls.arguments):
                if calls.variables:
                    program.namespace(calls.function).update(calls.variables[index])
                function = program.functions[calls.function]
                send(replies, call(function, arguments, calls.figure, console, program.locator))
    except EOFError:
        return None
