"""`--debug` and `pytest --pdb` stop in the student's own code, which stays confined."""

import shutil
import subprocess
import sys

import pytest

from support import GRADE, ROOT, notebook, run, solution, write

RAISES = """
def predict(theta, X):
    scores = helper(theta, X)
    return scores >= 0

def helper(theta, X):
    column = np.ones(99)
    return np.linalg.solve(X, column)
"""
WRONG_LINE = """
def predict(theta, X):
    print("about to multiply")
    scores = X @ theta
    return scores <= 0
"""


def debug(tmp_path, code, *commands, options=("--part", "predict"), file="ex2.py"):
    """What the command prints when these lines are typed."""
    text = notebook(solution("ex2"), code) if file.endswith("nb") else solution("ex2") + code
    write(tmp_path, {file: text})
    done = subprocess.run(
        [GRADE, "ex2", tmp_path / file, "--debug", *options],
        input="".join(f"{command}\n" for command in commands),
        cwd=ROOT,
        capture_output=True,
        text=True,
        timeout=120,
    )
    assert done.stderr == ""
    return done.stdout.partition("Stopping")[2] or done.stdout


def test_it_stops_at_the_exception_in_the_students_innermost_frame(tmp_path):
    commands = ["p column.shape", "u", "p sorted(locals())", f"p open({str(__file__)!r})", "q"]
    output = debug(tmp_path, RAISES, *commands)
    assert "in helper()\n-> return np.linalg.solve(X, column)" in output
    assert "(99,)" in output and "['X', 'theta']" in output
    assert "PermissionError" in output


@pytest.mark.slow
def test_it_stops_at_the_line_that_the_report_names(tmp_path):
    code = WRONG_LINE.replace("X @ theta", "X @ theta\n    scores = scores + 1").replace("<", ">")
    output = debug(tmp_path, code, "ll", "p scores.ndim", "c", options=(), file="work.ipynb")
    assert "about to multiply\n> work.ipynb, cell 3, line 5, in predict()" in output
    assert "5  ->\t    scores = scores + 1" in output and "(Pdb) 1\n" in output
    assert "--Returned-- array([" in output


@pytest.mark.slow
def test_it_stops_at_the_start_with_the_students_own_order_of_arguments(tmp_path):
    code = "def predict(X, theta):\n    return sigmoid(X @ theta) >= 0.5"
    output = debug(tmp_path, code, "p X.ndim, theta.ndim", "s", "w", "q")
    assert "at the start of `predict`" in output and "(2, 1)" in output
    assert "in sigmoid()" in output and "grader/" not in output


@pytest.mark.slow
@pytest.mark.parametrize("call", ["breakpoint()", "import pdb; pdb.set_trace()"])
def test_a_breakpoint_of_the_students_own_works(tmp_path, call):
    code = f"def predict(theta, X):\n    scores = X @ theta\n    {call}\n    return scores >= 0"
    assert "(Pdb) 1\n" in debug(tmp_path, code, "c", "p scores.ndim", "q", "q")


@pytest.mark.slow
def test_with_nothing_to_debug_it_says_so(tmp_path):
    assert "nothing to debug" in " ".join(debug(tmp_path, "", options=()).split())
    assert "cannot be called yet" in debug(tmp_path, "def predict(theta, X:\n    pass")
    assert run("ex2", "--debug", "--watch").returncode == 2


@pytest.mark.slow
@pytest.mark.parametrize(
    "command",
    [[GRADE, "ex2", "--debug"], [sys.executable, "-m", "pytest", "exercises/ex2", "--pdb"]],
    ids=["grade", "pytest"],
)
def test_in_a_terminal(tmp_path, monkeypatch, command):
    pexpect = pytest.importorskip("pexpect")
    shutil.copytree(ROOT / "solutions/ex2", tmp_path / "solutions/ex2")
    shutil.copytree(ROOT / "data", tmp_path / "data")
    monkeypatch.setenv("GRADE_COURSE", str(tmp_path))
    write(tmp_path, {"exercises/ex2/ex2.py": solution("ex2") + RAISES})
    terminal = pexpect.spawn(command[0], command[1:], cwd=tmp_path, encoding="utf-8", timeout=90)
    terminal.expect_exact("in helper()")
    terminal.expect_exact("(Pdb) ")
    terminal.sendline("print(len(column) + 1, '\\x1b[2J')")
    terminal.expect_exact("100 \\x1b[2J")  # spelled out, so it cannot clear the screen
    terminal.expect_exact("(Pdb) ")
    terminal.sendeof()
    assert terminal.expect([pexpect.EOF, r"\(Pdb\)"]) == 0
    terminal.close()
    assert terminal.exitstatus == 1


@pytest.mark.slow
def test_the_walkthrough_shows_the_first_lines_that_the_code_prints(tmp_path):
    code = "def sigmoid(z):\n    print('in sigmoid')\n    return 1 / (1 + np.exp(-z))"
    write(tmp_path, {"ex2.py": solution("ex2") + code})
    output = run("run", "ex2", tmp_path / "ex2.py", "--out", tmp_path).stdout
    assert "Your code printed:\n    in sigmoid\n" in output and " more lines" in output
    assert len(output.splitlines()) < 300
