"""Helpers that the tests share."""

import json
import os
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

from grader.authoring.key.find import key_for
from grader.course import Course
from grader.grading import grade_files

ROOT = Path(__file__).parents[1]
COURSE = Course(ROOT)
# A prefix for a command, which then runs as on a kernel without Landlock.
WITHOUT_LANDLOCK = (
    sys.executable,
    "-c",
    """import errno, os, sys, pyseccomp
rules = pyseccomp.SyscallFilter(pyseccomp.ALLOW)
for name in ("create_ruleset", "add_rule", "restrict_self"):
    rules.add_rule(pyseccomp.ERRNO(errno.ENOSYS), f"landlock_{name}")
rules.load()
os.execv(sys.argv[1], sys.argv[1:])""",
)
GRADE = str(Path(sys.executable).with_name("grade"))


def run(*arguments, cwd=ROOT, env=None, prefix=()):
    """The real command, in a real process."""
    return subprocess.run(
        [*prefix, GRADE, *map(str, arguments)],
        cwd=cwd,
        env=os.environ | (env or {}),
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        timeout=600,
    )


def run_json(*arguments, **options):
    result = run(*arguments, "--format", "json", **options)
    assert result.returncode in (0, 1), result.stderr
    return json.loads(result.stdout)


def slow(*values):
    """One row of `parametrize` that belongs to the slow tier."""
    return pytest.param(*values, marks=pytest.mark.slow)


def seeds(count):
    """Seeds for `parametrize`. Each costs a key, so only the first is in the quick tier."""
    return [0, *map(slow, range(1, count))]


def solution(name):
    return (ROOT / "solutions" / name / f"{name}.py").read_text("utf-8")


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        data = content if isinstance(content, bytes) else textwrap.dedent(content).encode()
        (folder / name).write_bytes(data)
    return folder


def notebook(*cells):
    code = [{"cell_type": "code", "source": textwrap.dedent(c).splitlines(True)} for c in cells]
    return json.dumps({"nbformat": 4, "cells": [{"cell_type": "markdown", "source": "#"}, *code]})


class Grader:
    """Grades text through the whole pipeline, in confined workers, from one warm process."""

    def __init__(self, backends):
        self.backends, self.keys = backends, {}

    def __call__(self, name, code, seed=0):
        """`code` is one file's text, or a dict of files."""
        if (name, seed) not in self.keys:
            self.keys[name, seed] = key_for(COURSE, name, seed)
        files = code if isinstance(code, dict) else {f"{name}.py": code}
        files = {file: textwrap.dedent(text).encode() for file, text in files.items()}
        return grade_files(self.keys[name, seed], lambda: files, self.backends)

    def over(self, name, code, seed=0):
        """Grade the solution with `code` appended, so that its definitions are the last."""
        return self(name, f"{solution(name)}\n{textwrap.dedent(code)}", seed)


def failures(report):
    """The parts that did not pass, each with the mistake that was named."""
    return {part.id: part.mistake for part in report.parts if part.status != "passed"}


def part(report, id):
    return next(part for part in report.parts if part.id == id)
