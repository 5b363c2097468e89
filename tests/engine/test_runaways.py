"""Code that does not return costs its own function, and nothing else."""

import signal
import subprocess
import time

import psutil
import pytest

from support import GRADE, ROOT, failures, part, run, run_json, solution, write

RUNAWAYS = {
    "while True: pass": ("timeout", "timeout"),
    "import time; time.sleep(1000)": ("timeout", "timeout"),
    "while True: print('x' * 1000)": ("timeout", "timeout"),
    "import signal; signal.signal(signal.SIGUSR1, signal.SIG_IGN); 9**9**9": ("timeout", "timeout"),
    "import sys; sys.exit(0)": ("error", "exit"),
    "import os; os._exit(0)": ("error", "exit"),
    "import ctypes; ctypes.string_at(0)": ("error", "crash"),
    "input('theta? ')": ("error", "input"),
    "return np.zeros(10**7)": ("error", "too-large"),
    "x = []; x.append(x); return x": ("error", "too-large"),
    "return np.ones((10**5, 10**5))": ("error", "memory"),
    "x = [np.empty(10**7) for _ in range(200)]": ("error", "memory"),
    "return predict(theta, X)": ("error", "recursion"),
    "raise KeyboardInterrupt": ("error", "exception"),
}


def with_predict(body):
    return f"{solution('ex2')}\ndef predict(theta, X):\n    {body}\n"


@pytest.mark.parametrize("body", RUNAWAYS)
def test_a_runaway_costs_its_own_function(graded, body):
    report = graded("ex2", with_predict(body))
    assert report.score == 95
    assert (part(report, "predict").status, part(report, "predict").mistake) == RUNAWAYS[body]


def test_a_hang_is_reported_at_its_line_with_what_it_printed(graded):
    hung = part(graded("ex2", with_predict("print('here')\n    while X.size: pass")), "predict")
    assert (hung.place.text, hung.example.printed) == ("while X.size: pass", "here\n")


def test_what_is_printed_is_capped(graded):
    report = graded("ex2", with_predict("print('x' * 10**7); return X"))
    assert 1000 < len(part(report, "predict").example.printed) < 3000


def test_an_object_that_equals_everything_earns_nothing(graded):
    code = """
        import numpy as np
        class Yes(np.ndarray):
            __eq__ = __le__ = __lt__ = lambda *_: True
            __sub__ = __rsub__ = lambda *_: 0
        class Anything:
            __eq__ = lambda *_: True
            __reduce__ = lambda _: (print, ("unpickled",))
        def sigmoid(z): return np.ones(np.shape(z)).view(Yes)
        def predict(theta, X): return Anything()
        def costFunction(theta, X, y): return Anything(), [Anything()] * len(theta)
    """
    assert graded("ex2", code).score == 0


def test_no_answer_is_in_the_workers_memory(graded):
    """The solution's module, and the key's classes, are what a student would look for."""
    body = """import gc, sys
    seen = {type(o).__module__ for o in gc.get_objects()} | set(sys.modules)
    prefixes = ("grader.authoring", "grader.model.key", "_course", "grader.sandbox.channel")
    print(sorted(n for n in map(str, seen) if n.startswith(prefixes)))
    return X"""
    assert (
        part(graded("ex2", with_predict(body)), "predict").example.printed
        == "['grader.sandbox.channel']\n"
    )


def test_garbage_on_the_reply_pipe_costs_that_function(graded):
    body = """import os, contextlib
    for descriptor in range(3, 30):
        with contextlib.suppress(OSError): os.write(descriptor, b"\\0\\0\\0\\4junk")"""
    assert list(failures(graded("ex2", with_predict(body)))) == ["predict"]


@pytest.mark.parametrize("body", ["while True: pass", "import os; os._exit(0)", "input()"])
def test_a_fresh_interpreter_gives_the_same_report_as_a_fork(tmp_path, body):
    file = write(tmp_path, {"ex2.py": with_predict(body)}) / "ex2.py"
    spawned = run_json("ex2", file, env={"GRADE_START_METHOD": "spawn"})
    assert spawned == run_json("ex2", file)
    assert spawned["score"] == 95


@pytest.mark.parametrize("method", ["fork", "spawn"])
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_no_process_outlives_an_interrupted_run(tmp_path, monkeypatch, method, stop):
    write(tmp_path, {"ex2.py": with_predict("open('started', 'w'); 9**9**9")})
    (temporary := tmp_path / "tmp").mkdir()
    monkeypatch.setenv("TMPDIR", str(temporary))
    monkeypatch.setenv("GRADE_START_METHOD", method)
    command = [GRADE, "ex2", tmp_path / "ex2.py"]
    with subprocess.Popen(command, cwd=ROOT, stderr=subprocess.PIPE, text=True) as judge:
        while not list(temporary.rglob("started")):
            assert judge.poll() is None
            time.sleep(0.01)
        family = psutil.Process(judge.pid).children(recursive=True)
        judge.send_signal(stop)
        assert "Traceback" not in judge.communicate()[1]
    alive = psutil.wait_procs(family, timeout=3)[1]
    assert family and all(process.status() == psutil.STATUS_ZOMBIE for process in alive)
    assert stop == signal.SIGKILL or not list(temporary.iterdir())


def test_the_submission_is_left_as_it_was(tmp_path):
    code = with_predict("open('ex2.py', 'w').close(); open(__file__, 'w').close()")
    write(tmp_path, {"ex2.py": code})
    assert run("ex2", ".", cwd=tmp_path).returncode == 1
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("ex2.py", code)]


def test_the_judge_leaves_alone_what_the_warm_process_writes_as_it_starts(tmp_path):
    """As `tempfile` does, to see whether the folder can be written."""
    probe = """
        import os, sys, time
        if "grader.languages.python.worker" in sys.orig_argv:
            open("probe", "w").close()
            time.sleep(1)
            if not os.path.exists("probe"):
                os._exit(1)
    """
    environment = {"PYTHONPATH": str(write(tmp_path, {"sitecustomize.py": probe}))}
    assert run_json("ex1", "solutions/ex1", env=environment)["score"] == 100
