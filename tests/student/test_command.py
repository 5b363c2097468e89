import json
import os
import pty
import subprocess
import sys

import pytest

import grader
from grader.student.progress import ExerciseProgress, next_exercise
from support import GRADE, ROOT, run, run_json, solution, write

STUB = "exercises/ex2"
WRONG = solution("ex2").replace("np.sum(theta[1:] ** 2)", "(print('θ 中') or theta @ theta)")


@pytest.fixture
def wrong(tmp_path):
    return write(tmp_path, {"ex2.py": WRONG}) / "ex2.py"


def on_a_terminal(*arguments, env):
    ours, theirs = pty.openpty()
    command = [GRADE, *map(str, arguments)]
    with subprocess.Popen(command, cwd=ROOT, stdout=theirs, env=os.environ | env):
        output = os.read(ours, 100)
    os.close(ours)
    os.close(theirs)
    return output


def test_an_untouched_stub_is_not_started_and_names_the_next_step():
    result = run("ex2")
    assert (result.returncode, result.stderr) == (1, "")
    assert result.stdout.count("not started") == 7 and "0 / 100" in result.stdout
    assert "Next: Sigmoid Function. Write the body of `sigmoid`" in result.stdout


def test_the_course_is_found_from_a_subfolder():
    assert run_json("ex2", cwd=ROOT / STUB)["max_score"] == 100


def test_json_has_the_fixed_fields(wrong):
    report = run_json("ex2", wrong, "--seed", 7)
    wanted = {"format_version": 1, "exercise": "ex2", "seed": 7, "score": 85, "max_score": 100}
    assert report.items() >= wanted.items()
    failed = {"id": "reg-cost", "score": 0, "status": "failed", "mistake": "penalized-intercept"}
    assert report["parts"][5].items() >= failed.items()
    assert report["parts"][0].items() >= {"status": "passed", "mistake": None}.items()


def test_piped_text_is_plain_and_fits_80_columns(wrong):
    text = run("ex2", wrong).stdout
    assert "\x1b" not in text and "| θ 中" in text
    assert max(map(len, text.splitlines())) <= 80


@pytest.mark.slow
def test_colour_is_for_terminals_that_want_it(wrong):
    assert b"\x1b[" in on_a_terminal("ex2", wrong, env={"NO_COLOR": ""})
    assert b"\x1b[" not in on_a_terminal("ex2", wrong, env={"NO_COLOR": "1"})


def test_a_cp1252_console_gets_the_whole_report(wrong):
    result = run("ex2", wrong, env={"PYTHONIOENCODING": "cp1252"})
    assert result.stderr == "" and result.stdout.isascii() and "85 / 100" in result.stdout


def test_exit_codes(wrong):
    assert run("ex2", wrong).returncode == 1
    assert run("ex2", wrong, "--part", "cost").returncode == 0
    assert run("ex2", wrong, "--min-score", 85).returncode == 0


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["exx2"], "Did you mean ex2?"),
        (["relase"], "Did you mean release?"),
        (["ex2", "--part", "gradeint"], "Did you mean gradient?"),
        (["ex2", "absent.py"], "There is no file or folder absent.py"),
        (["ex2", "--seed", "-1"], "--seed"),
        (["ex2", "--output", "json=ex2.py"], "would be overwritten"),
    ],
)
def test_wrong_usage(arguments, words):
    result = run(*arguments)
    assert (result.returncode, result.stdout) == (2, "")
    assert words in result.stderr


def test_help_and_version_import_nothing_heavy():
    for option, words in (("--help", "grade ex2 PATH"), ("--version", grader.__version__)):
        result = run(option, env={"PYTHONPROFILEIMPORTTIME": "1"})
        assert words in result.stdout and "click" in result.stderr and "numpy" not in result.stderr


@pytest.mark.slow
def test_bare_grade_shows_progress_and_the_next_step(tmp_path):
    run("init", tmp_path / "work")
    write(tmp_path / "work/exercises", {"ex1/ex1.py": solution("ex1"), "ex2/ex2.py": WRONG})
    lines = run(cwd=tmp_path / "work").stdout.splitlines()
    assert [line[-11:].strip() for line in lines[:3]] == ["100 / 100", "85 / 100", "not started"]
    assert len(lines) == 10 and "`grade ex2`" in lines[-1]


@pytest.mark.slow
def test_init_adds_notebooks_to_a_workspace_and_keeps_the_work(tmp_path):
    run("init", tmp_path)
    write(tmp_path, {"exercises/ex2/ex2.py": WRONG})
    result = run("init", ".", "--notebooks", cwd=tmp_path)
    assert result.returncode == 0 and "exercises/ex2/ex2.py" in result.stdout
    assert (tmp_path / "exercises/ex2/ex2.py").read_text("utf-8") == WRONG
    assert (tmp_path / "exercises/ex2/ex2.ipynb").is_file()
    report = run_json("ex2", cwd=tmp_path)
    assert (report["score"], report["attention"]) == (85, [])


def test_the_next_step_is_the_exercise_that_is_started():
    rows = [ExerciseProgress("a", ""), ExerciseProgress("b", "", started=True, done=True)]
    assert next_exercise(rows) == "a"
    assert next_exercise([*rows, ExerciseProgress("c", "", started=True)]) == "c"
    assert next_exercise(rows[1:]) is None


def test_a_file_with_no_exercise_gets_the_command_to_type():
    result = run(f"{STUB}/ex2.py")
    assert result.returncode == 2 and f"`grade ex2 {STUB}/ex2.py`" in result.stderr


@pytest.mark.slow
def test_a_walkthrough_from_python_names_the_python_call(wrong, capsys, monkeypatch):
    monkeypatch.chdir(wrong.parent)
    grader.run("ex2", "ex2.py")
    printed = " ".join(capsys.readouterr().out.split())
    assert '`grader.grade("ex2", "ex2.py")` says why' in printed


def test_the_python_call_takes_one_part_as_a_string(wrong):
    assert grader.grade("ex2", wrong, parts="sigmoid").max_score == 5


def test_the_python_call_returns_a_report_that_displays_itself(wrong):
    report = grader.grade("ex2", wrong)
    assert repr(report) == run("ex2", wrong).stdout
    assert "<code>theta[0]</code>" in report._repr_html_()


@pytest.mark.slow
def test_under_pytest_each_part_is_a_test_with_its_hint(tmp_path):
    run("init", tmp_path / "work")
    write(tmp_path / "work", {"exercises/ex2/ex2.py": f"{WRONG}\nraise SystemExit"})
    command = [sys.executable, "-m", "pytest", "-v", STUB]
    result = subprocess.run(command, cwd=tmp_path / "work", capture_output=True, text=True)
    assert "1 failed, 6 passed" in result.stdout and "ex2.py::reg-cost FAILED" in result.stdout
    assert "Your penalty includes the intercept" in result.stdout


def test_the_plugin_imports_nothing_in_other_projects(tmp_path):
    test = "import sys, json\ndef test(): print(json.dumps([*sys.modules]))"
    command = [sys.executable, "-m", "pytest", "-qs", write(tmp_path, {"test_it.py": test})]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    modules = json.loads(result.stdout.partition("\n")[0])
    assert [m for m in modules if m.startswith("grader")] == [
        "grader",
        "grader.student",
        "grader.student.pytest_plugin",
    ]
