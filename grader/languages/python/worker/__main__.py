"""The program that the sandbox runs for Python submissions."""

import gc
import sys

gc.disable()  # nothing that is imported is garbage

from grader.languages.python import libraries
from grader.languages.python.worker import figure
from grader.languages.python.worker.rehearsal import rehearse
from grader.languages.python.worker.serve import serve
from grader.sandbox import server


def prepare(names: list[str], expects_many: bool) -> None:
    """Do once, before forking, what every worker would otherwise have to do."""
    libraries.warm(names)
    figure.prepare()
    if expects_many:
        rehearse(draws=libraries.PYPLOT in sys.modules)


server.run(prepare, serve)
