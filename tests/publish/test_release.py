import ast
import io
import json
import shutil
import zipfile

import pytest

from publish.courses import RIGHT, WRONG, copy, snapshot, succeed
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

    succeed("release", tmp_path / "out", cwd=untidy)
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
def test_a_release_gives_the_reports_of_the_course(course, release, tmp_path, name, code, mistake):
    work = write(tmp_path, {f"{name}.py": code})
    report = run_json(name, work, cwd=release)
    assert report == run_json(name, work, cwd=course)
    assert mistake in [part["mistake"] for part in report["parts"]]


def test_the_walkthrough_of_a_release_knows_the_right_values(release, tmp_path):
    work = write(copy(release, tmp_path / "work"), {"exercises/ex2/ex2.py": WRONG})
    result = run("run", "ex2", cwd=work)
    assert result.returncode == 1, result.stderr
    assert "expected 89.0% ok" in result.stdout
    assert "expected 3.16 differs" in result.stdout
    assert (work / "figures/ex2/admissions.png").read_bytes().startswith(b"\x89PNG")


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
        (lambda key: key.replace(b"grade-key 1", b"grade-key 2"), "Install the newer grade"),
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
def small(tmp_path):
    """A course that is quick to release, and where to."""
    (root := tmp_path / "course").mkdir()
    succeed("new", "stats", cwd=root)
    return root, tmp_path / "out"


@pytest.mark.parametrize(
    ("released", "file"),
    [(True, "exercises/stats/stats.py"), (False, "README.md"), (False, "keys/stats/key.bin/mine")],
)
def test_a_release_refuses_to_overwrite_work(small, released, file):
    root, out = small
    if released:
        succeed("release", out, cwd=root)
    before = snapshot(write(out, {file: "mine"}))
    write(root, {"data/new.txt": "1,2"})
    result = run("release", out, cwd=root)
    assert (result.returncode, snapshot(out)) == (2, before)
    assert file.removesuffix("/mine") in result.stderr


def test_a_release_never_goes_beside_the_solutions(course):
    before = snapshot(course)
    assert (run("release", ".", cwd=course).returncode, snapshot(course)) == (2, before)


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


def test_an_edited_manifest_cannot_cost_a_file(small, tmp_path):
    root, out = small
    succeed("release", out, cwd=root)
    digests = json.loads((out / "keys/release.json").read_bytes())
    outside = shutil.copy(out / "README.md", tmp_path / "outside.md")
    for manifest in (json.dumps({"../outside.md": digests["README.md"]}), "[1]", "<<<<<<< HEAD"):
        shutil.rmtree(out)
        write(out, {"keys/release.json": manifest})
        succeed("release", out, cwd=root)
        assert outside.exists()


def test_an_exercise_at_fault_releases_nothing(small):
    root, out = small
    write(root, {"solutions/stats/walkthrough.py": "from .stats import variance\n"})
    result = run("release", out, cwd=root)
    assert (result.returncode, out.exists()) == (3, False)
    assert "walkthrough.py, line 1" in result.stderr
