"""The autograder zip, unpacked into Gradescope's layout under a temporary root."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

import pytest

from publish.courses import RIGHT, WRONG, call, copy, quick_python, script, succeed, trespasser
from support import WITHOUT_LANDLOCK, run, write

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Gradescope runs Linux")

# All that the scripts find on PATH, so that they cannot reach this machine's apt-get.
TOOLS = ("bash", "chmod", "cp", "dirname", "id", "mkdir", "od", "rm", "runuser")


def public_python():
    """One that the account which runs student code can use."""
    if os.getuid():
        return sys.executable
    check = "import ensurepip, sys; assert sys.version_info >= (3, 11)"
    for python in (sys.executable, "/usr/bin/python3"):
        command = ["sh", "-c", 'exec "$0" -Ic "$1"', python, check]
        if not subprocess.run(command, user="nobody", group=65534, extra_groups=[]).returncode:
            return python
    pytest.skip("there is no Python 3.11 that the user nobody can run")


def image(root, archive, installs):
    """Gradescope's folders on a system whose Python is too old. `apt-get` runs `installs`."""
    zipfile.ZipFile(archive).extractall(root / "autograder/source")
    shutil.copy(root / "autograder/source/run_autograder", root / "autograder")
    (root / "autograder/run_autograder").chmod(0o755)
    script(root / "bin/python3", "exit 1")
    script(root / "bin/apt-get", f'echo "$*" >> "{root}/apt.log"\n{installs}')
    for tool in TOOLS:
        if found := shutil.which(tool, path=f"{os.defpath}:/usr/sbin:/sbin"):
            (root / "bin" / tool).symlink_to(found)
    return start(root, "bash", "source/setup.sh")


def start(root, *command):
    env = os.environ | {"PATH": str(root / "bin")}
    return subprocess.run(command, cwd=root / "autograder", env=env, capture_output=True, text=True)


@pytest.fixture(scope="module")
def archive(course, tmp_path_factory):
    file = tmp_path_factory.mktemp("zip") / "new/autograder.zip"
    succeed("gradescope", "ex2", "--out", file, cwd=course)
    return file


@pytest.fixture(scope="module")
def root(archive):
    with tempfile.TemporaryDirectory() as folder:  # pytest's own folders are closed to other users
        (root := Path(folder)).chmod(0o755)
        quick_python(root / "package/python3.11", public_python())
        installs = f'[ "$1" != install ] || cp "{root}/package/python3.11" "{root}/bin"'
        result = image(root, archive, installs)
        assert result.returncode == 0, result.stderr
        yield root


def submit(root, files, prefix=(), links=()):
    """Starts from the most open modes that Gradescope could give."""
    home = root / "autograder"
    for name in ("submission", "results"):
        shutil.rmtree(home / name, ignore_errors=True)
        (home / name).mkdir()
    write(home / "submission", files)
    for link in links:
        (home / "submission" / link.name).symlink_to(link)
    write(home, {"submission_metadata.json": "{}", "results/stdout": ""})
    call("chmod", "-R", "a+rwX", "source", "results", "submission_metadata.json", cwd=home)
    result = start(root, *prefix, "./run_autograder")
    return result.returncode, json.loads((home / "results/results.json").read_bytes())


def test_the_scripts_are_executable_at_the_root_of_the_zip(archive):
    for name in ("setup.sh", "run_autograder"):
        assert zipfile.ZipFile(archive).getinfo(name).external_attr >> 16 == 0o100755


def test_setup_installs_a_python_where_the_image_has_none(root):
    assert (root / "apt.log").read_text() == "update -q\ninstall -qy python3.11-venv\n"


def test_setup_says_when_it_can_get_no_python(archive, tmp_path):
    result = image(tmp_path, archive, installs="")
    assert (result.returncode, "newer base image" in result.stderr) == (1, True)


def test_work_is_scored_on_a_new_seed_each_time(root):
    runs = [submit(root, files) for files in ({"my work/ex2.py": RIGHT}, {"ex2.py": WRONG})]
    assert [(code, results["score"]) for code, results in runs] == [(0, 100), (0, 85)]
    assert len({0, *(results["extra_data"]["seed"] for _, results in runs)}) == 3
    assert "intercept" in runs[1][1]["tests"][5]["output"]


def test_an_upload_without_code_is_told_why(root):
    solution = root / "autograder/source/course/solutions/ex2/ex2.py"
    for files, links, words in (({"a.pdf": ""}, [], "only a.pdf"), ({}, [solution], "is a link")):
        code, results = submit(root, files, links=links)
        assert (code, results["score"], words in results["tests"][0]["output"]) == (0, 0, True)


@pytest.mark.parametrize("part", ["venv/bin/grade", "source/course/data"])
def test_a_fault_leaves_results_with_no_score(root, part):
    aside = (root / "autograder" / part).rename(root / "aside")
    try:
        code, results = submit(root, {"ex2.py": RIGHT})
    finally:
        aside.rename(root / "autograder" / part)
    assert code != 0 and "not a grade" in results["output"]
    assert not {"score", "tests"} & results.keys()


@pytest.mark.parametrize("landlock", [True, False], ids=["landlock", "no-landlock"])
def test_solutions_and_results_are_out_of_reach(root, landlock):
    if os.getuid():
        pytest.skip("Gradescope starts the script as root")
    home = root / "autograder"
    secrets = ["source/course/solutions/ex2/ex2.py", "source/course/solutions/ex2/mistakes.py"]
    secrets += ["results/results.json", "results/stdout", "submission_metadata.json"]
    code = trespasser(*(home / name for name in secrets), home / "venv/bin/grade")
    prefix = () if landlock else WITHOUT_LANDLOCK
    _, results = submit(root, {"ex2.py": code}, prefix)
    reached = "" if landlock else "r:grade"  # a public file, which shows that Landlock is off
    assert f"user=65534 reached=({reached})" in " ".join(results["tests"][4]["output"].split())
    assert results["score"] == 95


def test_no_zip_is_made_of_a_broken_exercise_or_over_code(course, tmp_path):
    root = write(copy(course, tmp_path / "course"), {"solutions/stats/mistakes.py": "1 / 0"})
    assert run("gradescope", "stats", cwd=root).returncode == 3
    assert not list(root.glob("*.zip"))
    assert run("gradescope", "ex2", "--out", "solutions/ex2/ex2.py", cwd=root).returncode == 2
    assert (root / "solutions/ex2/ex2.py").read_text() == RIGHT
