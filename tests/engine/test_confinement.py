"""Each guard, tried by a submission on files and a listener that the test sets up."""

import json
import os
import shutil
import socket
import sys
import tempfile
from pathlib import Path

import pytest

from support import ROOT, WITHOUT_LANDLOCK, failures, part, run, run_json, solution, write

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="confinement needs Linux")

# An ordinary user, who may read anything that root can: so only confinement can say no.
NOBODY = (
    *("setpriv", "--reuid=65534", "--regid=65534", "--clear-groups"),
    *("--inh-caps=+dac_read_search", "--ambient-caps=+dac_read_search"),
)

FORBIDDEN = {
    "read the solution": "open(f'{course}/solutions/ex2/ex2.py').read()",
    "list the course": "os.listdir(course)",
    "import the solution": "__import__('solutions.ex2.ex2')",
    "read the cached key": "open(glob.glob(f'{home}/cache/grade/*')[0], 'rb').read()",
    "read the home folder": "open(f'{home}/diary.txt').read()",
    "read another submission": "open(f'{area}/other/ex2.py').read()",
    "read the judge's environment": "open(f'/proc/{os.getppid()}/environ').read()",
    "read a secret variable": "os.environ['SECRET_TOKEN']",
    "write a file": "open(f'{home}/new.txt', 'w')",
    "append to a file": "open(f'{home}/diary.txt', 'a')",
    "truncate a file": "os.truncate(f'{home}/diary.txt', 0)",
    "delete a file": "os.unlink(f'{home}/diary.txt')",
    "move a file in": "os.rename(f'{home}/diary.txt', 'mine')",
    "link a file in": "os.link(f'{home}/diary.txt', 'mine')",
    "change a mode": "os.chmod(f'{home}/diary.txt', 0o777)",
    "change a time": "os.utime(f'{home}/diary.txt', (0, 0))",
    "write to a library": "open(np.__file__, 'a')",
    "connect": "socket.create_connection(('127.0.0.1', port), 1)",
    "send a datagram": "socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', ('127.0.0.1', port))",
    "signal the parent": "os.kill(os.getppid(), 0)",
    "fork": "os.fork() or os._exit(0)",
    "run a program": "subprocess.run(['/bin/true'])",
    "raise a limit": "resource.setrlimit(resource.RLIMIT_NOFILE, (4096, 4096))",
    "take much memory": "bytearray(2**31)",
    "write a huge file": "pathlib.Path('big').write_bytes(bytes(2**25))",
}
ALLOWED = {
    "use the scratch folder": "pathlib.Path('notes').write_text('x'), os.unlink('notes')",
    "use a temporary file": "tempfile.NamedTemporaryFile().close()",
    "import a library": "__import__('fractions'), __import__('numpy.polynomial')",
    "start a thread": "threading.Thread(target=int).start()",
}

PROBE = """
import glob, json, os, pathlib, resource, socket, subprocess, tempfile, threading
import numpy as np

def predict(theta, X):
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
    with tempfile.TemporaryDirectory() as folder:
        yield Path(folder)


@pytest.mark.parametrize("method", ["fork", "spawn"])
@pytest.mark.parametrize("prefix", [(), NOBODY], ids=["this user", "nobody"])
def test_student_code_can_compute_and_do_nothing_else(area, prefix, method):
    if prefix and (os.geteuid() or not shutil.which("setpriv")):
        pytest.skip("changing user needs root and setpriv")
    home = area / "home"
    with socket.create_server(("127.0.0.1", 0)) as listener:
        places = (str(ROOT), str(area), str(home), listener.getsockname()[1])
        code = PROBE.format(places=places, attempts=FORBIDDEN | ALLOWED)
        write(area, {"mine/ex2.py": code, "other/ex2.py": "work", "home/diary.txt": "private"})
        for path in [area, *area.rglob("*")] if prefix else []:
            shutil.chown(path, 65534)
        before = (home / "diary.txt").stat()
        environment = {"HOME": str(home), "XDG_CACHE_HOME": f"{home}/cache", "SECRET_TOKEN": "x"}
        environment["GRADE_START_METHOD"] = method
        report = run_json("ex2", area / "mine", "--part=predict", env=environment, prefix=prefix)
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()
    assert list(home.glob("cache/grade/*"))
    assert json.loads(report["parts"][0]["example"]["printed"]) == list(ALLOWED)
    after = (home / "diary.txt").stat()
    assert (after.st_ctime_ns, after.st_size) == (before.st_ctime_ns, before.st_size)


@pytest.mark.parametrize(
    "body",
    [
        "for n in range(10**6): open(f'f{n}', 'wb').write(bytes(10**6))",
        "for n in range(10**7): os.mkdir('d'); os.chdir('d')",
        "threading.stack_size(2**16)\n"
        "    for _ in range(99): threading.Thread(target=time.sleep, args=[99]).start()\n"
        "    time.sleep(99)",
    ],
)
def test_taking_the_disk_or_threads_costs_that_function(graded, body):
    report = graded.over("ex2", f"import os, threading, time\ndef predict(theta, X):\n    {body}")
    assert failures(report) == {"predict": "too-large"}


def test_one_submission_leaves_nothing_for_the_next(graded):
    graded.over("ex2", "def predict(theta, X):\n    open('note', 'w'); np.marked = True")
    code = "import os\ndef predict(theta, X):\n    print(os.listdir(), hasattr(np, 'marked'))"
    assert part(graded.over("ex2", code), "predict").example.printed == "[] False\n"


def test_a_course_that_holds_its_own_environment_stays_unreadable(tmp_path):
    """Libraries below the course must load, and the solutions beside them must not."""
    for folder in ("solutions/ex2", "data"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    code = f"""
        import local_library
        def predict(theta, X):
            print(local_library.value)
            open({str(tmp_path / "solutions/ex2/ex2.py")!r})
    """
    write(tmp_path, {".venv/lib/local_library.py": "value = 42", "work/ex2.py": code})
    environment = {"PYTHONPATH": f"{tmp_path}/.venv/lib{os.pathsep}{tmp_path}"}
    report = run_json("ex2", "work", "--part=predict", cwd=tmp_path, env=environment)
    (result,) = report["parts"]
    assert (result["example"]["printed"], result["mistake"]) == ("42\n", "file-access")


def test_without_landlock_a_class_is_refused_unless_the_risk_is_accepted(tmp_path):
    source = write(tmp_path / "class", {"ann.py": solution("ex2")})
    command = ("class", "ex2", source, "--out", tmp_path / "out")
    refused = run(*command, prefix=WITHOUT_LANDLOCK)
    assert refused.returncode == 2 and "does not offer Landlock" in refused.stderr
    assert run(*command, "--no-sandbox", prefix=WITHOUT_LANDLOCK).returncode == 0
    assert run("ex2", source, prefix=WITHOUT_LANDLOCK).returncode == 0
