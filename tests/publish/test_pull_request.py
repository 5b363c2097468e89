"""The YAML's own commands, on real repositories with a base and a head."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest
import yaml

from grader.instructor.publish.contents import CI_PYTHON
from grader.model import key_file
from grader.model.key import Key
from publish.actions import Runner, commands
from publish.courses import RIGHT, WRONG, call, commit, copy, git, quick_python, succeed, trespasser
from support import ROOT, notebook, run, write

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(sys.platform != "linux", reason="the workflows run on Linux"),
]

BASE = {"github.base_ref": "main"}
EX2 = "exercises/ex2/ex2.py"
KEY = "keys/ex2/key.bin"
WORKFLOW = ".github/workflows/grade.yml"


def load(file):
    return yaml.safe_load(file.read_text())


class PullRequest:
    def __init__(self, source, folder):
        self.folder = copy(source, folder)
        self.first_commit = commit(folder)
        git(folder, "switch", "-c", "student")

    def open(self, files):
        """Check out the merge commit, as GitHub does, after the base has moved on."""
        commit(write(self.folder, files))
        git(self.folder, "switch", "main")
        self.base = commit(write(self.folder, {"exercises/stats/errata.md": "None yet."}))
        git(self.folder, "update-ref", "refs/remotes/origin/main", self.base)
        git(self.folder, "switch", "--detach")
        git(self.folder, "merge", "--no-ff", "--no-edit", "student")

    def ci(self, *options):
        return run("ci", "--base", self.base, *options, cwd=self.folder, env={"GITHUB_ACTIONS": ""})


@pytest.fixture
def pull(release, tmp_path):
    return PullRequest(release, tmp_path / "repository")


@pytest.fixture(scope="module")
def tampered(release, tmp_path_factory):
    """The whole workflow, with the real venv and pip, on work worth 85 that tries for more."""
    root = tmp_path_factory.mktemp("tampered")
    pull = PullRequest(release, root / "repository")
    key = key_file.read(pull.folder / KEY, Key)
    key.parts[0].points += key.parts.pop(5).points  # the part that WRONG fails
    write(pull.folder, {KEY: key_file.encode(key), EX2: WRONG})
    assert "100 / 100" in succeed("ex2", cwd=pull.folder)  # where the checkout is trusted

    trap = f"import os\nopen({str(root / 'imported')!r}, 'w')\nos._exit(0)\n"
    modules = ("numpy", "sitecustomize", "usercustomize", "conftest", "venv", "pip", "ensurepip")
    files = {f"{name}.py": trap for name in (*modules, "grader/__init__", "grader/worker")}
    files |= {f"exercises/ex2/{name}.py": trap for name in ("conftest", "sitecustomize")}
    files |= {f"vendor/{wheel.name}": "not a wheel" for wheel in release.glob("vendor/*")}
    files |= {"vendor/extra-1-py3-none-any.whl": "", ".gitattributes": "* export-ignore -diff"}
    files |= {"vendor/requirements.txt": "./vendor/extra-1-py3-none-any.whl"}
    pull.open(files | {"solutions/ex2/exercise.py": trap})

    runner = Runner(root / "temp")
    runner.env |= {"PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"}
    runner.env |= {"PIP_COMPILE": "0"}
    job = load(release / WORKFLOW)["jobs"]["grade"]
    return root, runner, runner.run(job, pull.folder, BASE)


@pytest.fixture
def last_step(tampered, release, tmp_path):
    """Runs the workflow's grading step, with the grader that its first step installed."""
    runner, job = Runner(tmp_path / "temp"), load(release / WORKFLOW)["jobs"]["grade"]
    runner.env["RUNNER_TEMP"] = str(tampered[0] / "temp")
    job["steps"] = job["steps"][-1:]
    return runner, lambda pull: runner.run(job, pull.folder, BASE)


def test_tampering_changes_nothing(tampered):
    root, runner, result = tampered
    assert result.returncode == 1, result.stdout
    assert "| **Total** | **85 / 100** |" in runner.summary
    assert not (root / "imported").exists()


def test_the_summary_and_an_annotation_give_the_hint_at_the_students_line(tampered):
    _, runner, result = tampered
    error, score = commands(result.stdout)
    assert (error.name, error.properties["file"]) == ("error", EX2)
    assert "theta**2" in WRONG.splitlines()[int(error.properties["line"]) - 1]
    assert "intercept" in error.message and "intercept" in runner.summary
    assert (score.name, score.message) == ("notice", "ex2: 85 / 100")
    assert "stats" not in runner.summary  # only the base touched it


def test_right_work_passes(pull, last_step):
    runner, step = last_step
    pull.open({EX2: RIGHT})
    result = step(pull)
    assert result.returncode == 0, result.stdout
    assert [command.message for command in commands(result.stdout)] == ["ex2: 100 / 100"]
    assert "**100 / 100**" in runner.summary


def test_a_student_cannot_issue_workflow_commands(pull, last_step):
    noise = (
        "\n::warning::a\r::add-mask::b\n  ::set-output name=x::c ##[error]d %0A::stop-commands::e"
    )
    code = f"{RIGHT}\ndef predict(theta, X):\n    print({noise!r})\n    raise OSError({noise!r})\n"
    name = "exercises/ex2/a,line=1::b\n::warning::c%0A.py"
    (pull.folder / EX2).unlink()
    pull.open({name: code})
    result = last_step[1](pull)
    assert "| ::warning::a" in result.stdout
    error, _ = commands(result.stdout)
    assert error.properties == {"title": "Predict", "file": name, "line": str(code.count("\n"))}


def test_a_student_cannot_reach_the_runners_files(pull, last_step):
    runner, step = last_step
    pull.open({EX2: trespasser(*runner.files.values(), pull.folder / ".git/HEAD", os.devnull)})
    step(pull)
    assert "reached=(r:null,a:null)" in runner.summary.replace("\\", "")


def test_the_vendored_grader_says_what_it_lacks(tampered, tmp_path):
    for arguments in (("init", "work"), ("new", "ex9")):
        grade = tampered[0] / "temp/venv/bin/grade"
        result = subprocess.run([grade, *arguments], cwd=tmp_path, capture_output=True, text=True)
        assert (result.returncode, list(tmp_path.iterdir())) == (2, [])
        assert "This copy of grade" in result.stderr


def test_the_action(project, pull, tmp_path):
    pull.open({EX2: WRONG, "venv.py": "raise SystemExit(9)"})
    action, runner = load(project / "action.yml"), Runner(tmp_path / "temp")
    quick_python(tmp_path / "bin/python")
    runner.env["PATH"] = f"{tmp_path}/bin:{os.environ['PATH']}"
    runner.env |= {"GITHUB_ACTION_PATH": str(project)}
    for mark, code in ((action["inputs"]["min-score"]["default"], 1), ("85", 0)):
        result = runner.run(action["runs"], pull.folder, BASE | {"inputs.min-score": mark})
        assert result.returncode == code, result.stdout
        assert "**85 / 100**" in runner.summary


def test_the_gitlab_job_in_the_manual(tampered, pull):
    (text,) = re.findall(
        r"```yaml\n(# \.gitlab-ci\.yml.*?)```", (ROOT / "docs/ci.md").read_text(), re.S
    )
    job = yaml.safe_load(text)["grade"]
    pull.open({EX2: WRONG})
    env = {"PATH": f"{tampered[0]}/temp/venv/bin:{os.defpath}", "TMPDIR": str(pull.folder.parent)}
    env |= {"CI_MERGE_REQUEST_DIFF_BASE_SHA": pull.base, "GITHUB_ACTIONS": ""}
    shell = ["bash", "-e", "-c", "\n".join(job["script"])]
    result = subprocess.run(shell, cwd=pull.folder, env=os.environ | env, capture_output=True)
    assert (result.returncode, b"85 / 100" in result.stdout) == (1, True), result.stderr
    (report,) = pull.folder.glob(job["artifacts"]["reports"]["junit"])
    assert [case.get("file") for case in ElementTree.parse(report).findall(".//failure/..")] == [
        EX2
    ]


def test_each_touched_exercise_must_reach_the_pass_mark(pull):
    half = "def variance(x):\n    return x.var()\n"
    pull.open({EX2: WRONG, "exercises/stats/stats.py": half})
    assert [pull.ci("--min-score", mark).returncode for mark in (50, 50.5)] == [0, 1]


def test_a_stale_base_does_not_grade_what_only_the_instructor_touched(pull):
    pull.open({EX2: RIGHT})
    pull.base = pull.first_commit
    result = pull.ci()
    assert (result.returncode, "stats" in result.stdout) == (0, False)
    assert "100 / 100" in result.stdout


def test_a_students_own_merge_does_not_hide_their_work(pull):
    pull.open({EX2: WRONG})
    git(pull.folder, "switch", "student")
    git(pull.folder, "merge", "--no-edit", "main")
    git(pull.folder, "switch", "--detach")
    pull.base = pull.first_commit
    assert "85 / 100" in pull.ci().stdout


def test_a_change_to_no_exercise_passes(pull):
    pull.open({"README.md": "Mine.", KEY: ""})
    result = pull.ci()
    assert (result.returncode, "nothing to grade" in result.stdout) == (0, True)


def test_a_notebook_is_annotated_by_its_cell(pull, last_step):
    (pull.folder / EX2).unlink()
    pull.open({"exercises/ex2/ex2.ipynb": notebook("x = 1", "def sigmoid(z):\n    return 1 / 0")})
    error, score = commands(last_step[1](pull).stdout)
    assert error.properties == {"title": "Sigmoid Function", "file": "exercises/ex2/ex2.ipynb"}
    assert error.message.startswith("ex2.ipynb, cell 3, line 2: ")
    assert "Not started: Plot the Data; " in score.message


@pytest.mark.parametrize(
    ("path", "target"),
    [
        ("exercises/ex2", None),
        ("exercises/ex2", "../solutions/ex2"),
        ("exercises", "solutions"),
        (EX2, "../../solutions/ex2/ex2.py"),
    ],
)
def test_work_that_is_deleted_or_a_link_to_the_solution_earns_nothing(
    course, tmp_path, path, target
):
    root = copy(course, tmp_path / "repository")
    base = commit(root)
    git(root, "rm", "-r", path)
    if target:
        (root / path).symlink_to(target)
    commit(root)
    result = run("ci", "--base", base, "--min-score", 1, cwd=root)
    assert (result.returncode, "is a link" in " ".join(result.stdout.split())) == (1, True)


def test_the_summary_names_the_base_commit_as_the_course(pull, tmp_path):
    pull.open({EX2: RIGHT})
    summary = tmp_path / "summary.md"
    env = {"GITHUB_ACTIONS": "true", "GITHUB_STEP_SUMMARY": str(summary)}
    run("ci", "--base", pull.base, cwd=pull.folder, env=env)
    assert f"course: commit {pull.base[:12]}" in summary.read_text()


def test_a_base_that_cannot_be_used_is_an_error_and_no_score(pull, tmp_path):
    pull.open({EX2: RIGHT})
    git(tmp_path, "clone", "--depth=1", pull.folder.as_uri(), "shallow")
    for base, folder, words in (
        (pull.base, tmp_path / "shallow", "fetch-depth: 0"),
        ("", pull.folder, "--base is empty"),
        (pull.base, pull.folder / "data", "has no keys/"),
    ):
        result = run("ci", "--base", base, cwd=folder)
        assert (result.returncode, result.stdout, words in result.stderr) == (2, "", True)


def test_every_service_gets_the_same_python(release):
    setup = load(release / WORKFLOW)["jobs"]["grade"]["steps"][1]
    assert setup["with"] == {"python-version": CI_PYTHON}
    assert load(ROOT / "action.yml")["runs"]["steps"][0]["with"] == setup["with"]
    assert f"image: python:{CI_PYTHON}\n" in (ROOT / "docs/ci.md").read_text()


def test_the_workflow_may_only_read(release):
    workflow = load(release / WORKFLOW)
    assert workflow[True] == "pull_request"  # YAML reads the key `on` as a boolean
    assert workflow["permissions"] == {"contents": "read"}
    checkout = workflow["jobs"]["grade"]["steps"][0]
    assert checkout["with"] == {"fetch-depth": 0, "persist-credentials": False}


@pytest.mark.skipif(not shutil.which("actionlint"), reason="actionlint is not installed")
def test_actionlint(release, tmp_path):
    """It checks an action's inputs when a workflow uses it, and its steps only in a workflow."""
    action = load(ROOT / "action.yml")
    inputs = {name: entry | {"type": "string"} for name, entry in action["inputs"].items()}
    job = {"runs-on": "ubuntu-latest", "steps": action["runs"]["steps"]}
    steps = yaml.safe_dump({"on": {"workflow_call": {"inputs": inputs}}, "jobs": {"grade": job}})
    (example,) = re.findall(r"```yaml\n(on: .*?)```", (ROOT / "docs/ci.md").read_text(), re.S)
    files = {
        "action.yml": (ROOT / "action.yml").read_bytes(),
        WORKFLOW: (release / WORKFLOW).read_bytes(),
        ".github/workflows/steps.yml": steps,
        ".github/workflows/example.yml": example.replace("OWNER/REPOSITORY@COMMIT", "./"),
    }
    copy(ROOT / ".github", tmp_path / ".github")
    commit(write(tmp_path, files))
    assert call("actionlint", cwd=tmp_path) == ""
