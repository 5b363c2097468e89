"""The program that the sandbox runs for Python submissions."""

import gc

gc.disable()  # nothing that is imported is garbage

from grader.languages.python import libraries
from grader.languages.python.worker import figure
from grader.languages.python.worker.rehearsal import rehearse
from grader.languages.python.worker.serve import serve
from grader.sandbox import server

REHEARSE_AFTER = 12  # workers: more than one submission needs


def prepare(names: list[str], workers: int) -> None:
    """Do once, before forking, what every worker would otherwise have to do."""
    if workers == REHEARSE_AFTER:
        rehearse()
    libraries.warm(names)
    figure.prepare()


server.run(prepare, serve)
