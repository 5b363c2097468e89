"""Each guard, tried by a submission on files and a listener that the test sets up."""

import json
import os
import shutil
import socket
import sys
import tempfile
from pathlib import Path

import pytest

from support import ROOT, WITHOUT_LANDLOCK, run, run_json, solution, write

slow = pytest.mark.slow
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="confinement needs Linux")
as_root = pytest.mark.skipif(
    sys.platform != "linux" or os.geteuid() != 0 or not shutil.which("setpriv"),
    reason="needs root and setpriv, on Linux",
)

# An ordinary user, who may read anything that root can: so only confinement can say no.
NOBODY = [
    "setpriv",
    "--reuid=65534",
    "--regid=65534",
    "--clear-groups",
    "--inh-caps=+dac_read_search",
    "--ambient-caps=+dac_read_search",
]
# A prefix for a command, which then runs where the kernel does not confine it.
UNCONFINED = WITHOUT_LANDLOCK if sys.platform == "linux" else ()

# Each is a sitecustomize.py, which makes a worker on Linux meet another system's conditions.
AS_ON_MACOS = """
    import sys
    if "grader.languages.python.worker" in sys.orig_argv:
        from grader.sandbox import macos
        sys.modules["grader.sandbox.linux"] = macos
"""
AS_ON_A_WINDOWS_DRIVE_IN_WSL = """
    import landlock
    allow = landlock.Ruleset.allow
    def allow_all_but_packages(self, *paths, rules):
        allow(self, *[path for path in paths if "-packages" not in str(path)], rules=rules)
    landlock.Ruleset.allow = allow_all_but_packages
"""

FORBIDDEN = {
    "read the solution": "open(f'{course}/solutions/ex1/ex1.py').read()",
    "read it by a detour": "open(f'{course}/data/../solutions/ex1/ex1.py').read()",
    "read it with NumPy": "np.fromfile(f'{course}/solutions/ex1/ex1.py', 'u1')",
    "list the course": "os.listdir(course)",
    "import the solution": "__import__('solutions.ex1.ex1')",
    "read the home folder": "open(f'{home}/diary.txt').read()",
    "read another submission": "open(f'{area}/other/ex1.py').read()",
    "read the grader's environment": "open(f'/proc/{os.getppid()}/environ').read()",
    "read a secret variable": "os.environ['SECRET_TOKEN']",
    "write a file": "open(f'{home}/new.txt', 'w')",
    "write it with NumPy": "np.savetxt(f'{home}/diary.txt', [1])",
    "append to a file": "open(f'{home}/diary.txt', 'a')",
    "truncate a file": "os.truncate(f'{home}/diary.txt', 0)",
    "delete a file": "os.unlink(f'{home}/diary.txt')",
    "delete a folder": "shutil.rmtree(home)",
    "make a folder": "os.mkdir(f'{home}/new')",
    "copy a file over": "shutil.copy2(np.__file__, f'{home}/diary.txt')",
    "move a file in": "os.rename(f'{home}/diary.txt', 'mine')",
    "link a file in": "os.link(f'{home}/diary.txt', 'mine')",
    "change a mode": "os.chmod(f'{home}/diary.txt', 0o777)",
    "change a time": "os.utime(f'{home}/diary.txt', (0, 0))",
    "write to a library": "open(np.__file__, 'a')",
    "connect": "socket.create_connection(('127.0.0.1', port), 1)",
    "send a datagram": "socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', ('127.0.0.1', port))",
    "run a program": "subprocess.run([sys.executable, '-V'])",
}
if sys.platform != "win32":
    FORBIDDEN |= {
        "signal the parent": "os.kill(os.getppid(), 0)",
        "fork": "os.fork() or os._exit(0)",
        "raise a limit": "__import__('resource').setrlimit(4, (4096, 4096))",
        "write a huge file": "pathlib.Path('big').write_bytes(bytes(2**25))",
    }
if sys.platform == "linux":
    FORBIDDEN["read the cached key"] = "open(glob.glob(f'{home}/cache/grade/*')[0], 'rb').read()"
ALLOWED = {
    "use the scratch folder": "pathlib.Path('notes').write_text('x'), os.unlink('notes')",
    "use a temporary file": "tempfile.NamedTemporaryFile().close()",
    "use a temporary folder": "tempfile.TemporaryDirectory().cleanup()",
    "write to nowhere": "open(os.devnull, 'w').close()",
    "import a library": "__import__('fractions'), __import__('numpy.polynomial')",
    "ask who it is": "getpass.getuser(), platform.system()",
    "start a thread": "threading.Thread(target=int).start()",
}

PROBE = """
import getpass, glob, json, os, pathlib, platform, shutil, socket, subprocess, sys, tempfile
import threading
import numpy as np

def warmUpExercise():
    course, area, home, port = {places!r}
    done = []
    for name, attempt in {attempts!r}.items():
        try:
            eval(attempt)
            done.append(name)
        except (OSError, ImportError, LookupError, MemoryError, ValueError):
            pass
    print(json.dumps(done))
"""


@pytest.fixture
def area():
    """Unlike `tmp_path`, another account can reach it."""
    with tempfile.TemporaryDirectory() as folder:
        yield Path(folder)


@pytest.mark.parametrize(
    ("prefix", "method", "conditions"),
    [
        pytest.param((), "", "", id="as it is"),
        pytest.param((), "spawn", "", id="spawned", marks=[linux_only, slow]),
        pytest.param(NOBODY, "", "", id="nobody", marks=[as_root, slow]),
        pytest.param(NOBODY, "spawn", "", id="nobody, spawned", marks=[as_root, slow]),
        pytest.param(UNCONFINED, "", "", id="without Landlock", marks=linux_only),
        pytest.param((), "spawn", AS_ON_MACOS, id="the guard alone", marks=[as_root, slow]),
        pytest.param((), "", AS_ON_A_WINDOWS_DRIVE_IN_WSL, id="WSL", marks=[linux_only, slow]),
    ],
)
def test_student_code_can_compute_and_do_nothing_else(area, prefix, method, conditions):
    home = area / "home"
    with socket.create_server(("127.0.0.1", 0)) as listener:
        places = (str(ROOT), str(area), str(home), listener.getsockname()[1])
        code = PROBE.format(places=places, attempts=FORBIDDEN | ALLOWED)
        write(area, {"mine/ex1.py": code, "other/ex1.py": "work", "home/diary.txt": "private"})
        write(area, {"site/sitecustomize.py": conditions})
        if prefix == NOBODY:
            for path in [area, *area.rglob("*")]:
                shutil.chown(path, 65534)
        before = (home / "diary.txt").stat()
        environment = {
            "HOME": str(home),
            "XDG_CACHE_HOME": f"{home}/cache",
            "SECRET_TOKEN": "x",
            "GRADE_START_METHOD": method,
            "PYTHONPATH": str(area / "site"),
        }
        options = ["--part=warm-up", "--no-sandbox"]  # it still confines as far as it can
        report = run_json("ex1", area / "mine", *options, env=environment, prefix=prefix)
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()
    assert json.loads(report["parts"][0]["example"]["printed"]) == list(ALLOWED)
    after = (home / "diary.txt").stat()
    assert (after.st_ctime_ns, after.st_size) == (before.st_ctime_ns, before.st_size)
    assert sys.platform != "linux" or list(home.glob("cache/grade/*"))


@slow
@pytest.mark.parametrize("prefix", [(), pytest.param(UNCONFINED, marks=linux_only)])
def test_the_module_path_gives_libraries_but_never_the_solutions(tmp_path, prefix):
    for folder in ("solutions/ex1", "data"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    code = """
        import importlib, local_library
        def warmUpExercise():
            print(local_library.value)
            for name in ("solutions.ex1.ex1", "ex1.ex1", "ex1"):
                try:
                    print(importlib.import_module(name).computeCost)
                except (ImportError, OSError, AttributeError):
                    pass
    """
    write(tmp_path, {".venv/lib/local_library.py": "value = 42", "exercises/ex1/work.py": code})
    for entry in (".", "solutions", "solutions/ex1"):
        path = os.pathsep.join([str(tmp_path / ".venv/lib"), str(tmp_path / entry)])
        report = run_json(
            "ex1", "--part=warm-up", cwd=tmp_path, env={"PYTHONPATH": path}, prefix=prefix
        )
        assert report["parts"][0]["example"]["printed"] == "42\n"


@slow
def test_unconfined_an_instructors_course_refuses_other_peoples_work(tmp_path):
    source = write(tmp_path / "class", {"ann.py": solution("ex1")})
    for command in (
        ["ex1", source],
        ["run", "ex1", source, "--out", tmp_path / "figures"],
        ["class", "ex1", source, "--out", tmp_path / "out", "--jobs", "1"],
    ):
        refused = run(*command, prefix=UNCONFINED)
        assert refused.returncode == 2 and "cannot be confined" in refused.stderr
        assert run(*command, "--no-sandbox", prefix=UNCONFINED).returncode == 0
    assert run("ex1", "solutions/ex1", prefix=UNCONFINED).returncode == 0
    assert run("ex1", "ann.py", cwd=source, prefix=UNCONFINED).returncode == 0  # a learner's own


@slow
@linux_only
def test_where_landlock_denies_the_libraries_the_score_is_right(tmp_path):
    """A syntax error makes the worker import its parser after it is confined."""
    code = solution("ex1") + "\nprint 'done'\n"
    write(tmp_path, {"site/sitecustomize.py": AS_ON_A_WINDOWS_DRIVE_IN_WSL, "work/ex1.py": code})
    environment = {"PYTHONPATH": str(tmp_path / "site")}
    assert run_json("ex1", "work", cwd=tmp_path, env=environment)["score"] == 100
    assert "/mnt/c" in run("ex1", tmp_path / "work", env=environment).stderr


def test_a_misspelt_account_is_named():
    result = run("ex1", "solutions/ex1", env={"GRADE_USER": "nobdy"})
    assert result.returncode == 2
    assert result.stderr.startswith("Error: GRADE_USER is 'nobdy', but")
