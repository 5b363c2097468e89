"""As much of a GitHub Actions runner as our YAML needs."""

import os
import re
import subprocess
from typing import NamedTuple
from urllib.parse import unquote

FILES = ("GITHUB_STEP_SUMMARY", "GITHUB_ENV", "GITHUB_PATH", "GITHUB_OUTPUT", "GITHUB_STATE")


class Command(NamedTuple):
    name: str
    properties: dict[str, str]
    message: str


def commands(log):
    """What the runner would obey: `::` after any indent, and `##[` anywhere in a line."""
    obeyed, token = [], None
    for line in re.split(r"\r\n?|\n", log):
        match = re.match(r"\s*::([\w-]+) ?(.*?)::(.*)", line)
        if not (match := match or re.search(r"##\[([\w-]+) ?(.*?)\](.*)", line)):
            continue
        if token:
            token = None if match[1] == token else token
        elif match[1] == "stop-commands":
            token = match[3]
        else:
            pairs = (pair.split("=", 1) for pair in match[2].split(",") if pair)
            obeyed.append(Command(match[1], {k: unquote(v) for k, v in pairs}, unquote(match[3])))
    assert token is None, "commands were left switched off"
    return obeyed


class Runner:
    def __init__(self, temp):
        temp.mkdir(exist_ok=True)
        self.files = {name: temp / name for name in FILES}
        self.env = {"GITHUB_ACTIONS": "true", "CI": "true", "RUNNER_TEMP": str(temp)}
        self.env |= {name: str(file) for name, file in self.files.items()}

    @property
    def summary(self):
        return self.files["GITHUB_STEP_SUMMARY"].read_text("utf-8")

    def run(self, job, workspace, context):
        """The job's `run` steps, up to the first that fails. Its `uses` steps are the caller's."""
        for step in (step for step in job["steps"] if "run" in step):
            assert "${{" not in step["run"], "pass values by the environment, never as code"
            for file in self.files.values():
                file.write_bytes(b"")
            own = {
                name: re.sub(r"\$\{\{ (\S+) \}\}", lambda match: context[match[1]], value)
                for name, value in (job.get("env", {}) | step.get("env", {})).items()
            }
            result = subprocess.run(
                ["bash", "-e", "-c", step["run"]],
                cwd=workspace,
                env=os.environ | self.env | own | {"GITHUB_WORKSPACE": str(workspace)},
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                encoding="utf-8",
            )
            if result.returncode:
                break
        return result
