"""--scheduler, on a Dask cluster that these tests start on loopback."""

import socket
import sys
import time

import pytest

from grader.errors import GradeError
from grader.instructor import pool
from support import ROOT, run, solution, write

distributed = pytest.importorskip("distributed")
pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="confinement needs Linux")

RIGHT = solution("ex2")
# Right, unless the attempt succeeds.
PROBE = """
import os, socket
honest = predict
def predict(theta, X):
    try:
        {}
    except (PermissionError, KeyError):
        return honest(theta, X)
"""


def cluster(workers, **options):
    return distributed.LocalCluster(
        n_workers=workers,
        threads_per_worker=2,
        host="127.0.0.1",
        protocol="tcp",
        dashboard_address=None,
        scheduler_kwargs={"dashboard_address": "127.0.0.1:0"},
        **options,
    )


@pytest.mark.slow
def test_the_same_grades_and_the_same_confinement(tmp_path, grades):
    write(tmp_path, {"private.txt": "secret"})
    with (
        socket.create_server(("127.0.0.1", 0)) as listener,
        cluster(1, env={"CLUSTER_SECRET": "1"}) as dask,
    ):
        attempts = {
            "solution": f"open({str(ROOT / 'solutions/ex2/ex2.py')!r}).read()",
            "classmate": f"open({str(tmp_path / 'class/right.py')!r}).read()",
            "private": f"open({str(tmp_path / 'private.txt')!r}).read()",
            "write": f"open({str(tmp_path / 'written')!r}, 'w').close()",
            "network": f"socket.socket().connect({listener.getsockname()})",
            "environment": "os.environ['CLUSTER_SECRET']",
            "signal": "os.kill(os.getppid(), 0)",
            "allowed": "open('scratch.txt', 'w').close()",
        }
        files = {f"{name}.py": RIGHT + PROBE.format(code) for name, code in attempts.items()}
        files |= {"right.py": RIGHT, "wrong.py": RIGHT.replace("(2 * m)", "m"), "empty.txt": ""}
        command = ["class", "ex2", write(tmp_path / "class", files), "--seed", 5, "--out"]
        result = run(*command, tmp_path / "there", "--scheduler", dask.scheduler_address)
        assert result.returncode == 1, result.stderr
        assert dask.scheduler.n_tasks >= len(files)

    scores = {student: row["score"] for student, row in grades(tmp_path / "there").items()}
    others = {"allowed": "95", "right": "100", "wrong": "85", "empty": ""}
    assert scores == dict.fromkeys(attempts, "100") | others
    assert not (tmp_path / "written").exists()
    run(*command, tmp_path / "here", "--jobs", 1)
    for name in ("grades.csv", "overview.html", "feedback/wrong.html"):
        assert (tmp_path / "there" / name).read_bytes() == (tmp_path / "here" / name).read_bytes()


@pytest.mark.slow
def test_a_cluster_without_workers_is_refused(tmp_path):
    command = ["class", "ex2", write(tmp_path / "class", {"a.py": ""}), "--out", tmp_path / "out"]
    with cluster(0) as dask:
        result = run(*command, "--scheduler", dask.scheduler_address)
    assert result.returncode == 2
    assert "has no workers" in result.stderr


@pytest.mark.slow
def test_a_run_ends_when_every_worker_is_gone(monkeypatch):
    monkeypatch.setattr(pool, "SECONDS_WITHOUT_WORKERS", 1)
    with (
        cluster(1) as dask,
        pytest.raises(GradeError, match="has had no workers"),
        pool.cluster(dask.scheduler_address) as workers,
    ):
        assert list(workers.run(sorted, [[1]])) == [(1, 1)]
        dask.scale(0)
        while dask.scheduler.workers:
            time.sleep(0.05)
        list(workers.run(sorted, [[2]]))
