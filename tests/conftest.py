import logging
import os
import signal
from pathlib import Path

import pytest
from hypothesis import settings

from grader.languages.backends import Backends
from support import COURSE, Grader

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")
os.environ["MPLBACKEND"] = "agg"
# A shell's background job ignores Ctrl-C, and so would the commands that the tests interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session")
def graded():
    with Backends(COURSE.secrets()) as backends:
        yield Grader(backends)


@pytest.fixture
def course_data():
    """The original course's data files, which have no licence and so are not in this project."""
    if not (folder := os.environ.get("COURSE_DATA")):
        pytest.skip("set COURSE_DATA to a folder with the original course's data files")
    return Path(folder)


class RaiseAgain(logging.Handler):
    """The grader hides a fault in one of its rules from students. The tests must see it."""

    def emit(self, record):
        raise record.exc_info[1]


logging.getLogger("grader.diagnosis").addHandler(RaiseAgain())
logging.getLogger("grader.diagnosis").setLevel(logging.DEBUG)
