"""What a student sees in a terminal."""

import contextlib
import os
import select
import subprocess
import sys
import time

import click
import pyte
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.formats import screen, text
from grader.model.calls import Place
from grader.model.report import Checkpoint, Example, PartReport, Report
from support import GRADE, ROOT, run, solution, write

RIGHT = solution("ex2")
OVERFLOWS = RIGHT.replace("np.exp(-np.logaddexp(0, -z))", "1 / (1 + np.exp(-z))")
WRONG = OVERFLOWS.replace("X.T @ (h - y) / m", "7 * X.T @ (h - y) / m").replace(">= 0.5", "> 0.5")
WORDS = st.lists(st.sampled_from(["word ", "x", "逻辑回归", "é", "\t", "\n"]), max_size=90).map(
    "".join
)


def report_with(words, title="Title"):
    example = Example(f"x = {words!r}\nf(x)", words, words, words)
    points = [Checkpoint("fine", "1", "1", True), Checkpoint("off", "2", "3", False)]
    place = Place("a.py", 1, None, words)
    parts = [
        PartReport("waits", "Waits", 0, 5, "failed", "root-cause", "Later."),
        PartReport("id", title, 0, 5, "failed", "m", f"Hint. {words}", place, example, points),
    ]
    return Report(exercise="ex", title="T", seed=0, score=0, max_score=10, parts=parts)


@settings(max_examples=40)
@given(WORDS, st.integers(30, 120), st.integers(8, 50))
def test_the_short_report_fits_any_terminal(words, width, height):
    short = screen.render(report_with(words), ["A change."], "Keys.", width, height)
    terminal = pyte.Screen(width, height)
    pyte.Stream(terminal).feed(short.text.replace("\n", "\r\n"))
    assert terminal.display[0].startswith("0 / 10")  # so nothing has scrolled away
    assert "Hint." in "".join(terminal.display) and "Later." not in short.text


@settings(max_examples=30)
@given(WORDS)
def test_wide_characters_keep_the_table_in_line(title):
    lines = [click.unstyle(line) for line in text.table(report_with("", title))]
    assert len({text.columns(line.partition(" |")[0]) for line in lines if " |" in line}) == 1
    assert max(map(text.columns, lines)) <= 80


def test_what_is_wrong_comes_before_what_is_fine():
    whole = text.render(report_with("x"))
    assert whole.index("Hint.") < whole.index("wrong off") < whole.index("ok    fine")


def test_a_report_in_text_loads_nothing_that_only_pages_need():
    result = run("ex1", "solutions/ex1/ex1.py", env={"PYTHONPROFILEIMPORTTIME": "1"})
    assert "100 / 100" in result.stdout and "msgspec" in result.stderr
    assert not {"pygments", "wcwidth"} & set(result.stderr.split())


@pytest.mark.slow
def test_the_failing_case_runs_at_a_new_prompt(graded, tmp_path):
    code = RIGHT.replace('"k+")', '"k+"); plt.plot(0, 0, "o"); print("Ran on", X.shape)')
    whole = text.render(graded("ex2", code))
    case = whole.partition("A small failing case:\n")[2].partition("  yours:")[0]
    assert "\n    " in case  # an array that goes on in the next line
    write(tmp_path, {"ex2.py": code})
    command = [sys.executable, "-i"]
    prompt = subprocess.run(command, input=case, cwd=tmp_path, capture_output=True, text=True)
    assert "Error" not in prompt.stderr and "Ran on (" in prompt.stdout


class Terminal:
    """The real command, in a terminal of 80 columns and 24 rows."""

    def __init__(self, ours, process):
        self.ours, self.process = ours, process
        self.screen = pyte.Screen(80, 24)
        self.stream = pyte.ByteStream(self.screen)

    def wait_for(self, *words):
        deadline = time.monotonic() + 60
        while not all(word in "\n".join(self.screen.display) for word in words):
            assert time.monotonic() < deadline, self.screen.display
            if select.select([self.ours], [], [], 0.1)[0]:
                self.stream.feed(os.read(self.ours, 10_000))
        return "\n".join(self.screen.display)


@pytest.fixture
def terminal(tmp_path):
    pty = pytest.importorskip("pty")
    env = os.environ | {"COLUMNS": "80", "LINES": "24", "XDG_CACHE_HOME": str(tmp_path / ".cache")}
    login = "import os, sys; os.login_tty(os.dup(0)); os.execv(sys.argv[1], sys.argv[1:])"
    with contextlib.ExitStack() as stack:

        def start(*arguments):
            ours, theirs = pty.openpty()
            stack.callback(os.close, ours)
            stack.callback(os.close, theirs)
            command = [sys.executable, "-c", login, GRADE, *arguments]
            process = stack.enter_context(
                subprocess.Popen(command, cwd=ROOT, stdin=theirs, env=env)
            )
            stack.callback(process.terminate)
            return Terminal(ours, process)

        yield start


@pytest.mark.slow
def test_watch_mode_shows_the_first_thing_to_fix_and_the_rest_on_a_key(tmp_path, terminal):
    write(tmp_path, {"ex2.py": WRONG})
    watching = terminal("ex2", tmp_path, "--watch")
    shown = watching.wait_for("Enter: whole report")
    assert shown.startswith("50 / 100") and "7 times too large" in shown
    assert "Also to fix: Predict." in shown and "Checkpoints" not in shown
    os.write(watching.ours, b"\r")
    assert "Checkpoints" in watching.wait_for("Enter: short report")
    write(tmp_path, {"ex2.py": OVERFLOWS})
    shown = watching.wait_for("Score: 50 -> 100", "Enter: whole report")
    assert "Every part passes." in shown and "Advice" not in shown
    os.write(watching.ours, b"q")
    assert watching.process.wait(60) == 0


@pytest.mark.slow
def test_a_terminal_gets_advice_once(tmp_path, terminal):
    write(tmp_path, {"ex2.py": OVERFLOWS})

    def has_advice(*options):
        grading = terminal("ex2", tmp_path, "--part", "sigmoid", *options)
        grading.process.wait(60)
        return "overflow" in grading.wait_for("Total")

    assert [has_advice(), has_advice(), has_advice("--advice")] == [True, False, True]
    assert "overflow" in run("ex2", tmp_path).stdout
