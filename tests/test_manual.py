"""The reference names all that the commands offer, and every link in the manual leads somewhere."""

import json
import re

import click

from grader.cli import author, ci, classroom, publish, student
from grader.formats import json_formats
from grader.instructor.classroom import store
from grader.model import key_file
from grader.model.report import PartReport, Report
from support import ROOT

REFERENCE = (ROOT / "docs/reference.md").read_text("utf-8")


def test_the_reference_has_every_option():
    options = set()
    for module in (author, ci, classroom, publish, student):
        for command in vars(module).values():
            if isinstance(command, click.Command):
                for parameter in command.params:
                    options.update(parameter.opts + parameter.secondary_opts)
    options = {option for option in options if option.startswith("--")}
    assert set(re.findall(r"`(--[a-z-]+)", REFERENCE)) - {"--help"} == options


def test_the_reference_has_every_field_variable_and_format_version():
    part = PartReport("id", "Title", 0, 1, "failed")
    report = Report(exercise="ex", title="Title", seed=0, score=0, max_score=1, parts=[part])
    record = json.loads(json_formats.json(report))
    names = {*record.pop("parts")[0], *record}
    for file in ROOT.glob("grader/**/*.py"):
        names.update(re.findall(r'"(GRADE_[A-Z_]+)"', file.read_text("utf-8")))
    assert names <= set(re.findall(r"`(?:parts\[\]\.)?(\w+)", REFERENCE))
    assert f"`walkthrough.bin` | {key_file.FORMAT_VERSION} |" in REFERENCE
    assert f"`results.sqlite` | {store.FORMAT_VERSION} |" in REFERENCE


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", page.read_text("utf-8"))
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def test_every_link_leads_somewhere():
    broken = []
    for page in [ROOT / "README.md", *ROOT.glob("docs/**/*.md")]:
        prose = re.sub(r"(?s)```.*?```|`[^`\n]*`", "", page.read_text("utf-8"))
        for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
            target = page.parent / path if path else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append(f"{page.name}: {path}#{anchor}")
    assert broken == []
