"""Code that does not return costs its own function, and nothing else. This holds on every system.

The tests use ex1, whose workers need only NumPy and so start soonest where there is no fork.
"""

import signal
import subprocess
import sys
import time

import psutil
import pytest

from grader.formats.catalogue import say
from grader.languages.backends import Backends
from grader.model.calls import Problem
from grader.sandbox import scratch
from grader.sandbox.settings import MAX_THREADS
from support import COURSE, GRADE, ROOT, Grader, failures, part, run, run_json, solution, write

slow = pytest.mark.slow
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="needs fork, or Linux's limits")
not_on_macos = pytest.mark.skipif(sys.platform == "darwin", reason="macOS does not show this")
METHODS = [pytest.param("fork", marks=linux_only), "spawn"]


def runaway(body, status, mistake, *marks):
    return pytest.param(body, status, mistake, marks=marks, id=body.splitlines()[-1].strip())


RUNAWAYS = [
    runaway("import time; time.sleep(1000)", "timeout", "timeout", slow),
    runaway("while True: print('x' * 1000)", "timeout", "timeout", slow),
    runaway("9**9**9", "timeout", "timeout", slow),  # Python cannot interrupt this
    runaway("import sys; sys.exit(0)", "error", "exit"),
    runaway("import os; os._exit(0)", "error", "exit"),
    runaway("import ctypes; ctypes.c_int.from_address(8).value", "error", "crash"),
    runaway("input('theta? ')", "error", "input"),
    runaway("return np.zeros(10**7)", "error", "too-large"),
    runaway("x = []; x.append(x); return x", "error", "too-large"),
    runaway("return np.ones((10**5, 10**5))", "error", "memory", linux_only),
    runaway("x = [np.empty(10**7) for _ in range(200)]", "error", "memory", linux_only),
    runaway("return warmUpExercise()", "error", "recursion"),
    runaway("raise KeyboardInterrupt", "error", "exception"),
    runaway("for n in range(10**6): open(f'f{n}', 'wb').write(bytes(10**6))", "error", "too-large"),
    runaway(
        "import os\n    for n in range(10**7): os.mkdir('d'); os.chdir('d')",
        "error",
        "too-large",
        linux_only,
    ),
    runaway(
        """import threading, time
    threading.stack_size(2**16)
    for _ in range(99): threading.Thread(target=time.sleep, args=[99]).start()
    time.sleep(99)  # with many threads""",
        "error",
        "too-large",
    ),
    runaway(
        """import tempfile, time
    files = [tempfile.TemporaryFile() for _ in range(10)]
    for file in files: file.write(bytes(10**7))
    time.sleep(99)  # with files that have no name""",
        "error",
        "too-large",
        not_on_macos,
    ),
    runaway(
        """import ctypes, tempfile, time
    for _ in range(10):
        with tempfile.TemporaryFile() as file:
            file.write(bytes(10**7))
            ctypes.CDLL(None).mmap(None, 4096, 1, 1, file.fileno(), 0)
    time.sleep(99)  # with files that are only mapped""",
        "error",
        "too-large",
        linux_only,
    ),
]


def with_warm_up(body):
    return f"{solution('ex1')}\ndef warmUpExercise():\n    {body}\n"


@pytest.mark.parametrize(("body", "status", "mistake"), RUNAWAYS)
def test_a_runaway_costs_its_own_function(graded, body, status, mistake):
    report = graded("ex1", with_warm_up(body))
    assert failures(report) == {"warm-up": mistake}
    assert (report.score, part(report, "warm-up").status) == (90, status)


@pytest.mark.parametrize(
    ("limit", "words"),
    [
        ("threads", f"{MAX_THREADS} threads"),
        ("disk", f"{scratch.MAX_FILES} files or {scratch.MAX_BYTES >> 20} MB"),
    ],
)
def test_the_words_for_a_limit_give_its_size(limit, words):
    assert words in say("too-large", function="f", problem=Problem("too-large", type=limit))


def test_a_hang_is_reported_at_its_line_with_what_it_printed(graded):
    hung = part(graded("ex1", with_warm_up("print('here')\n    while np: pass")), "warm-up")
    assert (hung.status, hung.place.text) == ("timeout", "while np: pass")
    assert hung.example.printed == "here\n"


@slow
def test_the_watchdog_stops_memory_that_no_limit_of_the_system_does(monkeypatch):
    monkeypatch.setattr("grader.sandbox.watchdog.MAX_MEMORY", 80 * 2**20)  # it allows twice that
    code = with_warm_up("import time; x = np.ones(2 * 10**7); time.sleep(99)")
    with Backends(COURSE.secrets()) as backends:  # with no library but NumPy
        assert failures(Grader(backends)("ex1", code)) == {"warm-up": "memory"}


def test_what_is_printed_is_capped(graded):
    report = graded("ex1", with_warm_up("print('x' * 10**7); return 1"))
    printed = part(report, "warm-up").example.printed
    assert 1000 < len(printed) < 3000 and printed.endswith("\n[the rest is cut]")


def test_an_object_that_equals_everything_earns_nothing(graded):
    code = """
        import numpy as np
        class Yes(np.ndarray):
            __eq__ = __le__ = __lt__ = lambda *_: True
            __sub__ = __rsub__ = lambda *_: 0
        class Anything:
            __eq__ = lambda *_: True
            __reduce__ = lambda _: (print, ("unpickled",))
        def warmUpExercise(): return np.ones((5, 5)).view(Yes)
        def computeCost(X, y, theta): return Anything()
        def gradientDescent(X, y, theta, alpha, num_iters): return Anything(), [Anything()]
    """
    assert graded("ex1", code).score == 0


def test_no_answer_is_in_the_workers_memory(graded):
    """A student would look for the solution's module, or a part of a key. Only calls are there."""
    body = """import gc, sys
    gc.unfreeze()
    kinds = {str(type(o).__module__) for o in gc.get_objects()}
    print(sorted(kinds & {"grader.model.key", "grader.model.calls"}))
    print([name for name in sys.modules if name.startswith(("grader.authoring", "_course"))])
    return 1"""
    printed = part(graded("ex1", with_warm_up(body)), "warm-up").example.printed
    assert printed == "['grader.model.calls']\n[]\n"


@pytest.mark.parametrize(
    "action", ['os.write(descriptor, b"\\0\\0\\0\\4junk")', "os.close(descriptor)"]
)
def test_breaking_the_reply_pipe_costs_that_function(graded, action):
    body = f"""import os, contextlib
    for descriptor in range(3, 30):
        with contextlib.suppress(OSError): {action}"""
    assert list(failures(graded("ex1", with_warm_up(body)))) == ["warm-up"]


def test_one_submission_leaves_nothing_for_the_next(graded):
    graded("ex1", with_warm_up("open('note', 'w'); np.marked = True; return np.eye(5)"))
    report = graded("ex1", with_warm_up("import os; print(os.listdir(), hasattr(np, 'marked'))"))
    assert part(report, "warm-up").example.printed == "[] False\n"


@slow
@linux_only
@pytest.mark.parametrize("body", ["while True: pass", "import os; os._exit(0)", "input()"])
def test_a_fresh_interpreter_gives_the_same_report_as_a_fork(tmp_path, body):
    file = write(tmp_path, {"ex1.py": with_warm_up(body)}) / "ex1.py"
    spawned = run_json("ex1", file, env={"GRADE_START_METHOD": "spawn"})
    assert spawned == run_json("ex1", file)
    assert spawned["score"] == 90


@slow
@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("stop", ["SIGINT", "SIGTERM", "kill"])
def test_no_process_outlives_an_interrupted_run(tmp_path, monkeypatch, method, stop):
    if sys.platform == "win32" and stop != "kill":
        pytest.skip("Windows has no signals")
    write(tmp_path, {"ex1.py": with_warm_up("open('started', 'w')\n    while True: pass")})
    temporary = tmp_path / "tmp"
    temporary.mkdir()
    monkeypatch.setenv("TMPDIR", str(temporary))
    monkeypatch.setenv("GRADE_START_METHOD", method)
    command = [GRADE, "ex1", tmp_path / "ex1.py", "--no-sandbox"]
    with subprocess.Popen(command, cwd=ROOT, stderr=subprocess.PIPE, text=True) as grader:
        while not list(temporary.rglob("started")):
            assert grader.poll() is None
            time.sleep(0.01)
        family = psutil.Process(grader.pid).children(recursive=True)
        if stop == "kill":
            grader.kill()
        else:
            grader.send_signal(getattr(signal, stop))
        assert "Traceback" not in grader.communicate(timeout=60)[1]
    alive = psutil.wait_procs(family, timeout=3)[1]
    assert family and all(process.status() == psutil.STATUS_ZOMBIE for process in alive)
    assert stop == "kill" or not list(temporary.iterdir())


def test_the_submission_is_left_as_it_was(tmp_path):
    code = with_warm_up("open('ex1.py', 'w').close(); open(__file__, 'w').close()")
    write(tmp_path, {"ex1.py": code})
    assert run("ex1", ".", cwd=tmp_path).returncode == 1
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("ex1.py", code)]


@slow
def test_the_grader_leaves_alone_what_the_warm_process_writes_as_it_starts(tmp_path):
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
