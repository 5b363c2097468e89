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

from publish.courses import RIGHT, UV, WRONG, call, copy, script, succeed, trespasser
from support import WITHOUT_LANDLOCK, run, write

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(sys.platform != "linux", reason="Gradescope runs Linux"),
]

# All that the scripts find on PATH, so that they cannot reach this machine's apt-get.
TOOLS = ("bash", "chmod", "cp", "dirname", "id", "mkdir", "od", "rm", "runuser")


def public_python():
    """One that the account which runs student code can use. The newest, if it is installed."""
    check = "import sys; assert sys.version_info >= (3, 11)"
    account = {} if os.getuid() else {"user": "nobody", "group": 65534, "extra_groups": []}
    for python in filter(None, (shutil.which("python3.14"), sys.executable, "/usr/bin/python3")):
        command = ["sh", "-c", 'exec "$0" -Ic "$1"', python, check]
        if not subprocess.run(command, **account).returncode:
            return python
    pytest.skip("there is no Python 3.11 that the user nobody can run")


def image(root, archive, python=None):
    """Gradescope's folders on a system without pip. `python` is the only one that uv can find."""
    zipfile.ZipFile(archive).extractall(root / "autograder/source")
    shutil.copy(root / "autograder/source/run_autograder", root / "autograder")
    (root / "autograder/run_autograder").chmod(0o755)
    script(root / "bin/apt-get", f'echo "$*" >> "{root}/apt.log"')
    script(
        root / "bin/python3",
        f"""[ -f "{root}/apt.log" ] && [ "$3" = install ] || exit 1
        mkdir -p "$6/bin" && cp "{UV}" "$6/bin" """,
    )
    if python:
        (root / "bin/python").symlink_to(python)
    for tool in TOOLS:
        if found := shutil.which(tool, path=f"{os.defpath}:/usr/sbin:/sbin"):
            (root / "bin" / tool).symlink_to(found)
    return start(root, "bash", "source/setup.sh")


def start(root, *command):
    env = os.environ | {"PATH": str(root / "bin"), "UV_PYTHON_DOWNLOADS": "never"}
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
        result = image(root, archive, public_python())
        assert result.returncode == 0, result.stdout + result.stderr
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


def test_setup_installs_pip_where_the_image_has_none(root):
    assert (root / "apt.log").read_text().startswith("update -q\ninstall -qy python3-pip\n")


def test_setup_says_when_it_can_get_no_python(archive, tmp_path):
    result = image(tmp_path, archive)
    assert result.returncode != 0
    assert "Python 3.14 could not be fetched" in result.stderr


def test_setup_fails_if_the_solution_loses_points_in_the_image(root):
    solution = root / "autograder/source/course/solutions/ex2/ex2.py"
    solution.write_text(f"{RIGHT}\nimport not_in_the_image\n")
    (root / "autograder/venv").rename(root / "aside")
    try:
        result = start(root, "bash", "source/setup.sh")
    finally:
        solution.write_text(RIGHT)
        shutil.rmtree(root / "autograder/venv", ignore_errors=True)
        (root / "aside").rename(root / "autograder/venv")
    assert result.returncode != 0
    assert "not_in_the_image" in result.stderr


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
def test_a_fault_leaves_valid_results_that_say_so(root, part):
    aside = (root / "autograder" / part).rename(root / "aside")
    try:
        code, results = submit(root, {"ex2.py": RIGHT})
    finally:
        aside.rename(root / "autograder" / part)
    assert code != 0 and "not a grade" in results["output"]
    assert results["score"] == 0  # Gradescope's format requires one
    assert results["extra_data"] == {"autograder_failed": True}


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
    assert "user=65534 reached=()" in " ".join(results["tests"][4]["output"].split())
    assert results["score"] == 95

    # The files' modes alone keep that user out, whatever else confines the code.
    for name in [*secrets, "venv/bin/grade"]:
        readable = subprocess.run(["test", "-r", home / name], user="nobody", group=65534)
        assert (readable.returncode == 0) == (name not in secrets)


def test_no_zip_is_made_of_a_broken_exercise_or_over_code(course, tmp_path):
    root = write(copy(course, tmp_path / "course"), {"solutions/stats/mistakes.py": "1 / 0"})
    assert run("gradescope", "stats", cwd=root).returncode == 3
    assert not list(root.glob("*.zip"))
    assert run("gradescope", "ex2", "--out", "solutions/ex2/ex2.py", cwd=root).returncode == 2
    assert (root / "solutions/ex2/ex2.py").read_text() == RIGHT
