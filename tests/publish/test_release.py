import ast
import hashlib
import io
import json
import shutil
import zipfile

import pytest

from publish.courses import RIGHT, WRONG, commit, copy, git, snapshot, succeed
from support import run, run_json, write


def secret_code(course):
    """The statements of the graded functions, and the known mistakes."""
    for name in ("ex2", "stats"):
        text = (course / f"solutions/{name}/{name}.py").read_text()
        for function in ast.parse(text).body:
            if isinstance(function, ast.FunctionDef) and function.name != "mapFeature":
                yield from (ast.get_source_segment(text, node) for node in function.body[1:])
        text = (course / f"solutions/{name}/mistakes.py").read_text()
        for node in ast.walk(ast.parse(text)):
            if isinstance(node, ast.Lambda | ast.Return):
                yield ast.get_source_segment(text, node)


def leaks(course, files):
    for name in [name for name in files if name.endswith(".whl")]:
        wheel = zipfile.ZipFile(io.BytesIO(files[name]))
        files = files | {f"{name}/{member}": wheel.read(member) for member in wheel.namelist()}
    secrets = [code.encode() for code in secret_code(course) if len(code) > 20]
    return {name for name, data in files.items() if any(code in data for code in secrets)}


def test_no_reference_or_mistake_is_released_even_from_an_untidy_course(course, tmp_path):
    untidy = copy(course, tmp_path / "course")
    strays = ["exercises/ex2/ex2.py", "exercises/ex2/mine.py", "exercises/ex2/.old/notes.md"]
    strays += ["data/make.py", "data/make.py~", "data/FIT.PY", "data/fit.ipynb", "answers.md"]
    write(untidy, dict.fromkeys(strays, RIGHT))
    assert leaks(course, snapshot(untidy)) >= {*strays, "solutions/stats/mistakes.py"}

    output = succeed("release", tmp_path / "out", cwd=untidy)
    assert "Your edits to exercises/ex2/ex2.py are not released" in output
    released = snapshot(tmp_path / "out")
    assert leaks(course, released) == set()
    assert {"data/ex2data1.txt", "exercises/ex2/README.md", "keys/ex2/key.bin"} < released.keys()
    assert released["exercises/ex2/ex2.py"] == (course / "exercises/ex2/ex2.py").read_bytes()


@pytest.mark.parametrize(
    ("name", "code", "mistake"),
    [
        ("ex2", RIGHT, None),
        ("ex2", WRONG, "penalized-intercept"),
        ("ex2", RIGHT.replace("logaddexp(0, -z)", "logaddexp(0, z)"), "root-cause"),
        ("stats", "def variance(x):\n    return (x * x).mean()\n", "not-centred"),
    ],
    ids=["right", "known", "root-cause", "new"],
)
@pytest.mark.slow
def test_a_release_gives_the_reports_of_the_course(course, release, tmp_path, name, code, mistake):
    work = write(tmp_path, {f"{name}.py": code})
    report = run_json(name, work, cwd=release)
    assert report | {"course": str(course.resolve())} == run_json(name, work, cwd=course)
    assert mistake in [part["mistake"] for part in report["parts"]]


@pytest.mark.slow
def test_the_walkthrough_of_a_release_knows_the_right_values(release, tmp_path):
    work = write(copy(release, tmp_path / "work"), {"exercises/ex2/ex2.py": WRONG})
    result = run("run", "ex2", cwd=work)
    assert result.returncode == 1, result.stderr
    assert "expected 89.0% ok" in result.stdout
    assert "expected 3.16 differs" in result.stdout
    assert (work / "figures/ex2/admissions.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.slow
def test_another_seed_needs_the_solution(release):
    result = run("stats", "--seed", 1, cwd=release)
    assert (result.returncode, result.stdout) == (2, "")
    assert "seed 0 only" in result.stderr


@pytest.mark.parametrize(
    ("damage", "words"),
    [
        (lambda key: key[:-1], "is damaged"),
        (lambda key: key[:900] + bytes([key[900] ^ 1]) + key[901:], "is damaged"),
        (lambda key: key.replace(b"\n", b"\r\n"), "is damaged"),
        (lambda key: b"", "is damaged"),
        (lambda key: key.replace(b"grade-key ", b"grade-key 9"), "Install the newer grade"),
    ],
    ids=["cut", "bit", "line-ends", "empty", "newer"],
)
def test_a_bad_key_gives_an_error_and_no_score(release, tmp_path, damage, words):
    work = copy(release, tmp_path / "work")
    key = work / "keys/stats/key.bin"
    key.write_bytes(damage(key.read_bytes()))
    result = run("stats", "--output", "json=report.json", cwd=work)
    assert (result.returncode, result.stdout) == (3, "")
    assert result.stderr.startswith(f"Error: {key} ") and words in result.stderr
    assert not (work / "report.json").exists()


@pytest.fixture
def small(course, tmp_path):
    """A course that is quick to release, and where to."""
    root = tmp_path / "course"
    for folder in ("solutions/stats", "exercises/stats"):
        copy(course / folder, root / folder)
    return root, tmp_path / "out"


@pytest.mark.parametrize(
    ("released", "file"),
    [(True, "exercises/stats/stats.py"), (False, "README.md"), (False, "keys/stats/key.bin/mine")],
)
@pytest.mark.slow
def test_a_release_refuses_to_overwrite_work(small, released, file):
    root, out = small
    if released:
        succeed("release", out, cwd=root)
    before = snapshot(write(out, {file: "mine"}))
    write(root, {"exercises/stats/README.md": "# Newer"})
    result = run("release", out, cwd=root)
    assert (result.returncode, snapshot(out)) == (2, before)
    assert file.removesuffix("/mine") in result.stderr


def test_a_release_never_goes_beside_the_solutions(course):
    before = snapshot(course)
    assert (run("release", ".", cwd=course).returncode, snapshot(course)) == (2, before)


@pytest.mark.slow
def test_a_second_release_updates_its_own_files_and_keeps_the_rest(small):
    root, out = small
    succeed("new", "old", cwd=root)
    succeed("release", out, cwd=root)
    mine = {".github/workflows/grade.yml": b"a", "exercises/old/old.py": b"b", "notes.txt": b"c"}
    handout = "exercises/stats/README.md"
    write(out, mine | {handout: (out / handout).read_bytes().replace(b"\n", b"\r\n")})
    shutil.rmtree(root / "solutions/old")
    write(root, {handout: "# Better"})

    assert "Kept your .github/workflows/grade.yml" in succeed("release", out, cwd=root)
    after = snapshot(out)
    assert after.items() >= (mine | {handout: b"# Better"}).items()
    assert "keys/old/key.bin" not in after


@pytest.mark.slow
def test_an_edited_manifest_cannot_cost_a_file(small, tmp_path):
    root, out = small
    succeed("release", out, cwd=root)
    digests = json.loads((out / "keys/release.json").read_bytes())["files"]
    outside = shutil.copy(out / "README.md", tmp_path / "outside.md")
    for manifest in (json.dumps({"../outside.md": digests["README.md"]}), "[1]", "<<<<<<< HEAD"):
        shutil.rmtree(out)
        write(out, {"keys/release.json": manifest})
        succeed("release", out, "stats", cwd=root)
        assert outside.exists()


@pytest.mark.slow
def test_an_exercise_at_fault_releases_nothing(small):
    root, out = small
    write(root, {"solutions/stats/walkthrough.py": "from .stats import variance\n"})
    result = run("release", out, cwd=root)
    assert (result.returncode, out.exists()) == (3, False)
    assert "walkthrough.py, line 1" in result.stderr


MARKED = "def f():\n    # BEGIN SOLUTION\n    return 1\n    # END SOLUTION\n"


@pytest.mark.parametrize(
    ("file", "text", "mentioned_in", "mention"),
    [
        ("solutions/stats/steps.py", MARKED, "solutions/stats/stats.py", "import steps"),
        ("solutions/stats/_steps.py", "x = 1", "solutions/stats/stats.py", "import _steps"),
        ("exercises/stats/steps.py", MARKED, "exercises/stats/README.md", "[a](steps.py)"),
        (
            "exercises/stats/lab.ipynb",
            json.dumps({"cells": [{"source": MARKED.splitlines(keepends=True)}]}),
            "exercises/stats/README.md",
            "[a](lab.ipynb)",
        ),
    ],
)
def test_code_that_its_author_meant_to_hide_is_not_released(
    small, file, text, mentioned_in, mention
):
    root, out = small
    write(root, {file: text, mentioned_in: f"{(root / mentioned_in).read_text()}\n{mention}\n"})
    result = run("release", out, cwd=root)
    assert (result.returncode, out.exists()) == (3, False)
    assert file.rpartition("/")[2] in result.stderr and "BEGIN SOLUTION" in result.stderr


def test_only_what_the_handout_and_the_code_ask_for_is_released(small):
    root, out = small
    handout = """
        ![plot](figures/my%20plot.png) <img src="inline.svg"> [more][notes] [web](https://a.b/c.pdf)
        [slides](/slides/week1.pdf#page=2) [stub](stats.py) [all the data](../../data)
        [oops](../../solutions/stats/stats.py) [linked](linked.py)
        <!-- [answers](SOLUTION.md) -->
        You are graded on "labels.csv", which you do not get.

        ```python
        import numpy as np, utils
        x = np.loadtxt("../../data/train.csv")
        ```

        [notes]: notes.md
    """
    wanted = {
        "exercises/stats/README.md": handout,
        "exercises/stats/figures/my plot.png": "",
        "exercises/stats/inline.svg": "",
        "exercises/stats/notes.md": "[table](../../data/extra.csv) [back](README.md)",
        "exercises/stats/utils.py": "from helpers.io import load",
        "exercises/stats/helpers/io.py": "NAMES = 'names.txt'",
        "data/train.csv": "",
        "data/extra.csv": "",
        "data/names.txt": "",
        "slides/week1.pdf": "",
    }
    private = ["exercises/stats/SOLUTION.md", "exercises/stats/solutions.pdf", "data/labels.csv"]
    write(root, wanted | dict.fromkeys(private, "secret"))
    (root / "exercises/stats/linked.py").symlink_to(root / "solutions/stats/stats.py")

    output = succeed("release", out, cwd=root)
    generated = ("keys/", "vendor/", ".git", "README.md", "exercises/stats/stats.py")
    assert {path for path in snapshot(out) if not path.startswith(generated)} == wanted.keys()
    went, stayed = output.split("Left out")
    assert all(path in went for path in wanted)
    assert all(path in stayed for path in private)
    broken = [line.split()[3] for line in stayed.splitlines() if "links to" in line]
    assert broken == ["../../data,", "../../solutions/stats/stats.py,", "linked.py,"]


@pytest.mark.slow
def test_a_course_is_released_one_week_at_a_time(small):
    root, out = small
    succeed("new", "week2", cwd=root)
    succeed("new", "exam", cwd=root)
    write(root, {"exercises/stats/README.md": "[Next week](../week2/README.md)"})
    steps = [(["stats"], {"stats"}), ([], {"stats"}), (["week2"], {"stats", "week2"})]
    for names, expected in steps:
        output = succeed("release", out, *names, cwd=root)
        for folder in ("exercises", "keys"):
            assert {path.name for path in (out / folder).iterdir() if path.is_dir()} == expected
        assert "Not released until you name them: exam" in output


def test_a_release_by_version_0_1_loses_its_old_wheel_and_its_leaks(small):
    root, out = small
    old = {"vendor/grade-0.1.0-py3-none-any.whl": b"a", "data/labels.csv": b"b", "README.md": b"c"}
    digests = {path: hashlib.sha256(data).hexdigest() for path, data in old.items()}
    write(out, old | {"keys/release.json": json.dumps(digests)})
    assert "data/labels.csv" in succeed("release", out, cwd=root).split("Removed")[1]
    assert not (out / "data/labels.csv").exists()
    (wheel,) = out.glob("vendor/*.whl")
    assert (out / "vendor/requirements.txt").read_text() == f"./vendor/{wheel.name}\n"


def test_a_repository_whose_history_holds_the_solutions_is_refused(small):
    root, out = small
    commit(root)
    git(root, "clone", ".", out)
    git(out, "rm", "-r", "solutions", "exercises")
    commit(out)
    for folder in (out, root / "students"):
        result = run("release", folder, cwd=root)
        assert (result.returncode, "history" in result.stderr) == (2, True)
        assert not (folder / "keys").exists()

    write(root, {".gitignore": "/students/"})
    succeed("release", "students", cwd=root)


@pytest.mark.slow
def test_a_package_that_the_solution_imports_is_installed_with_the_release(small):
    root, out = small
    solution = root / "solutions/stats/stats.py"
    solution.write_text(solution.read_text().replace("import numpy", "import yaml\nimport numpy"))
    succeed("release", out, cwd=root)
    assert (out / "vendor/requirements.txt").read_text().split()[1:] == ["PyYAML"]


@pytest.mark.parametrize("command", [("release", "../out"), ("gradescope", "stats")])
@pytest.mark.slow
def test_an_exercise_whose_solution_loses_points_is_not_handed_out(small, command):
    root, out = small
    solution = root / "solutions/stats/stats.py"
    reads_a_file = "    open(__file__.replace('stats.py', 'hints.toml')).close()\n    return float("
    solution.write_text(solution.read_text().replace("    return float(", reads_a_file))
    result = run(*command, cwd=root)
    assert (result.returncode, "gets 0 of 100" in result.stderr) == (3, True)
    assert not out.exists() and not list(root.glob("*.zip"))


@pytest.mark.slow
def test_a_walkthrough_releases_the_table_that_it_reads_and_no_other_of_that_name(small):
    root, out = small
    script = "def walkthrough(walk):\n    walk.table(f'week{1}/labels.txt')\n"
    tables = {"data/week1/labels.txt": "1,2", "data/labels.txt": "3,4"}
    write(root, {"solutions/stats/walkthrough.py": script} | tables)
    succeed("release", out, cwd=root)
    assert list(snapshot(out / "data")) == ["week1/labels.txt"]
