import signal
import subprocess

import pytest

from grader.student.watch import Watcher
from support import GRADE, ROOT, notebook, solution, write

RIGHT = solution("ex2")


@pytest.fixture
def next_report(tmp_path):
    (tmp_path / "ex2.py").write_text(RIGHT)
    command = [GRADE, "ex2", tmp_path, "--watch"]
    with subprocess.Popen(command, cwd=ROOT, stdout=subprocess.PIPE, text=True) as watcher:

        def read():
            lines = []
            while not lines or not lines[-1].startswith("Watching"):
                lines.append(watcher.stdout.readline())
                assert lines[-1], "the watcher ended"
            return "".join(lines)

        assert "100 / 100" in read()
        yield read
        watcher.send_signal(signal.SIGINT)


def save(file, text):
    """As editors do: write another file, and rename it."""
    file.with_suffix(".tmp").write_text(text)
    file.with_suffix(".tmp").replace(file)


@pytest.mark.slow
def test_it_follows_edits_hangs_half_written_files_and_notebooks(tmp_path, next_report):
    script, book = tmp_path / "ex2.py", tmp_path / "ex2.ipynb"
    save(script, RIGHT.replace(">= 0.5", "> 0.5"))
    assert "Predict: passed -> failed\n  Score: 100 -> 95" in next_report()
    save(script, f"{RIGHT}\ndef predict(theta, X):\n    while True: pass")
    assert "Predict: failed -> timeout" in next_report()
    save(script, RIGHT[: RIGHT.index("np.where(") + 9])
    assert "Predict: timeout -> error" in next_report()
    script.unlink()
    assert "There is no code" in next_report()
    save(book, notebook(RIGHT)[:-30])
    assert "not a valid Jupyter notebook" in next_report()
    save(book, notebook(RIGHT))
    assert "Score: 0 -> 100" in next_report()


def test_nothing_carries_over_from_one_run_to_the_next(tmp_path, next_report):
    save(tmp_path / "ex2.py", f"{RIGHT}\ndef sigmoid(z):\n    np.exp = np.log = None")
    assert "  0 / 100" in next_report()
    (tmp_path / "ex2.py").write_text(RIGHT)
    assert "100 / 100" in next_report()


@pytest.mark.parametrize(
    ("watched", "saved", "noticed"),
    [
        ("work.zip", "work.zip", True),
        ("work.zip", "ex2.py", False),
        ("ex2.py", "helpers.py", True),
        ("ex2.py", ".#ex2.py", False),
        (".", "sub/sigmoid.m", True),
        ("ex2.m", "sigmoid.m", True),
        (".", "report.html", False),
    ],
)
def test_which_saves_are_noticed(tmp_path, watched, saved, noticed):
    write(tmp_path, dict.fromkeys(["work.zip", "ex2.py", "ex2.m"], "old"))
    watcher = Watcher(tmp_path / watched)
    assert watcher.has_changed() and not watcher.has_changed()
    write(tmp_path, {saved: "newer"})
    assert watcher.has_changed() == noticed
