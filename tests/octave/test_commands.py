"""The commands, on work in Octave."""

import csv
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from grader.model import key_file
from grader.model.key import Key
from support import ROOT, run, run_json, write

SOLUTIONS = Path(__file__).with_name("solutions")
EXERCISES = [f"ex{n}" for n in range(1, 9)]


def test_without_octave_nothing_is_graded(tmp_path):
    result = run("ex2", SOLUTIONS / "ex2", env={"PATH": str(tmp_path), "GRADE_OCTAVE": ""})
    assert (result.returncode, result.stdout) == (3, "")
    assert re.search(r"Install it with `.*install.*[Oo]ctave`", " ".join(result.stderr.split()))


@pytest.fixture(scope="module")
def workspace(tmp_path_factory, octave_cli):
    folder = tmp_path_factory.mktemp("octave") / "work"
    assert run("init", folder, "--language", "octave").returncode == 0
    return folder


@pytest.fixture(scope="module")
def finished(workspace):
    folder = shutil.copytree(workspace, workspace.with_name("finished"))
    shutil.copytree(SOLUTIONS, folder / "exercises", dirs_exist_ok=True)
    return folder


@pytest.mark.slow
def test_a_new_workspace_is_not_started(workspace):
    assert not list(workspace.glob("exercises/*/*.py"))
    assert run(cwd=workspace).stdout.count("not started") == 8
    assert {part["status"] for part in run_json("ex2", cwd=workspace)["parts"]} == {"not-started"}


@pytest.mark.slow
@pytest.mark.parametrize("name", EXERCISES)
def test_the_handouts_examples_print_what_they_say(finished, octave_cli, name):
    folder = finished / "exercises" / name
    code = "".join(re.findall(r"(?s)```octave\n(.*?)```", (folder / "README.md").read_text()))
    code = re.sub(r"(?m)^(plotData|imagesc|scatter|contour|hold)\b.*", "", code)
    code = re.sub(r"(?m)^disp\(.*", r'\g<0>\ndisp("|")', code)
    command = [octave_cli, "--norc", "--eval", f'format long; randn("state", 0);\n{code}']
    result = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    comments = re.findall(r"(?m)^disp\(.*% (.*)", code)
    outputs = result.stdout.split("|")[:-1]
    assert len(outputs) == len(comments) > 0, result.stderr
    for output, comment in zip(outputs, comments, strict=True):
        for printed, said in zip(output.split(), comment.split(), strict=True):
            if printed != said:
                digits = len(said.partition(".")[2])
                assert float(printed) == pytest.approx(float(said), abs=0.6 * 10**-digits), comment


@pytest.mark.slow
@pytest.mark.parametrize("name", ["ex2", "ex7"])
def test_a_walkthrough_runs(octave_cli, tmp_path, name):
    result = run("run", name, SOLUTIONS / name, "--out", tmp_path)
    assert result.returncode == 0, result.stdout + result.stderr
    assert list(tmp_path.glob("*.png"))


@pytest.mark.slow
def test_a_class_may_mix_languages(octave_cli, solution, tmp_path):
    write(tmp_path / "class/ann", solution("ex2"))
    write(tmp_path / "class/bo", solution("ex2", ">= 0.5", "> 0.5"))
    shutil.copy(ROOT / "solutions/ex2/ex2.py", tmp_path / "class/cy.py")
    result = run("class", "ex2", tmp_path / "class", "--out", tmp_path / "out")
    assert result.returncode == 0, result.stderr
    with (tmp_path / "out/grades.csv").open(encoding="utf-8-sig") as table:
        scores = {row["student"]: float(row["score"]) for row in csv.DictReader(table)}
    assert scores == {"ann": 100, "bo": 95, "cy": 100}


COURSE = {
    "solutions/words/words.py": """
        def tally(words, weights, base=1.0):
            counts = {word: base + weights[word] for word in words}
            longest = max(words, key=len)
            return counts, longest
    """,
    "solutions/words/exercise.py": """
        from grader import Code, Exercise

        from . import words

        def cases(rng):
            yield ["a", "né"], {"a": rng.random(), "né": 2}
            yield ['say "%s"'], {'say "%s"': 1}, BASE

        exercise = Exercise("Words")
        exercise.part("tally", "Tally", 10, words.tally, cases)
        BASE = 3
    """,
    "solutions/words/octave/tally.m": "% the author's own solution",
    "work/tally.m": """
        function [counts, longest] = tally(words, weights, base)
          for word = words
            counts.(word{1}) = base + weights.(word{1});
          end
          [~, position] = max(cellfun(@numel, words));
          longest = words{position};
        end
    """,
}


@pytest.mark.slow
def test_an_authors_exercise_works_in_octave_or_says_why(octave_cli, tmp_path):
    write(tmp_path, COURSE)
    options = {"cwd": tmp_path, "env": {"GRADE_COURSE": str(tmp_path)}}
    assert run_json("words", "work", **options)["score"] == 10

    assert run("release", "out", "--language", "octave", **options).returncode == 0
    assert (
        "function [counts, longest] = tally("
        in (tmp_path / "out/exercises/words/tally.m").read_text()
    )
    assert not key_file.read(tmp_path / "out/keys/words/key.bin", Key).support.files

    exercise = tmp_path / "solutions/words/exercise.py"
    exercise.write_text(exercise.read_text().replace("BASE = 3", 'BASE = Code("1 + 2")'))
    hint = run_json("words", "work", **options)["parts"][0]["hint"]
    assert "cannot be done in Octave: `tally` takes a Python function" in hint


def test_an_octave_release_does_not_mention_the_python_stub(tmp_path):
    assert run("new", "spread", cwd=tmp_path).returncode == 0
    result = run("release", "out", "--language", "octave", cwd=tmp_path)
    assert result.returncode == 0 and "Left out" not in result.stdout
    assert (
        "functions in the `.m` files" in (tmp_path / "out/exercises/spread/README.md").read_text()
    )
