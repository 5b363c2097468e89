"""A worker that is not Python has the same confinement, limits and watchdog."""

import shutil
import sys

import pytest

from grader.sandbox.launcher import Launcher
from grader.sandbox.settings import Executable
from grader.sandbox.worker import Worker, WorkerDied

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="confinement needs Linux")


def line(stream):
    text = stream.readline()
    if not text:
        raise EOFError
    return text.decode().strip()


@pytest.fixture(params=["fork", "spawn"])
def shell(request, monkeypatch):
    monkeypatch.setenv("GRADE_START_METHOD", request.param)
    path = shutil.which("sh")
    with Launcher(Executable([path], [path], {"GIVEN": "yes"}), secrets=[]) as launcher:
        yield launcher


def test_a_program_is_confined(shell, tmp_path):
    (tmp_path / "diary").write_text("private\n")
    worker = Worker(shell)
    (worker.folder / "given").write_text("a file\n")
    for command, answer in {
        "echo $GIVEN": "yes",
        "read text < given; echo $text": "a file",
        f"read text < {tmp_path}/diary || echo refused": "refused",
        f"echo > {tmp_path}/new || echo refused": "refused",
        "kill -0 $PPID || echo refused": "refused",
    }.items():
        worker.write(f"{command}\n".encode())
        assert worker.read(line, 5) == answer
    worker.close()
    following = Worker(shell)
    assert not list(following.folder.iterdir())
    following.close()


@pytest.mark.parametrize(
    ("command", "seconds", "kind"), [("exit 3", 5, "exit"), ("while :; do :; done", 0.1, "timeout")]
)
def test_a_program_that_does_not_answer_is_explained(shell, command, seconds, kind):
    worker = Worker(shell)
    worker.write(f"{command}\n".encode())
    with pytest.raises(WorkerDied) as death:
        worker.read(line, seconds)
    assert death.value.outcome.problem.kind == kind
