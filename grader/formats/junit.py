"""JUnit XML as GitLab reads it: unique names, and the feedback in each element's body."""

from pathlib import PurePosixPath
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from grader.formats import labels, text
from grader.formats.display import harmless
from grader.model.report import PartReport, Report


def render(report: Report) -> str:
    """One test suite for the exercise, with a test case for each part."""
    root = Element("testsuites")
    kinds = list(map(_element, report.parts))
    counts = {"failures": "failure", "errors": "error", "skipped": "skipped"}
    suite = SubElement(root, "testsuite", name=report.exercise, tests=str(len(kinds)))
    suite.attrib |= {name: str(kinds.count(kind)) for name, kind in counts.items()}
    properties = SubElement(suite, "properties")
    for name in ("score", "max_score", "seed", "course"):
        SubElement(properties, "property", name=name, value=harmless(str(getattr(report, name))))
    for part, kind in zip(report.parts, kinds, strict=True):
        name = harmless(f"{part.title} ({part.id})")
        case = SubElement(suite, "testcase", classname=report.exercise, name=name, time="0")
        if part.place:
            case.set("file", harmless(str(PurePosixPath(report.folder, part.place.file))))
        if kind:
            problem = SubElement(case, kind, message=harmless(part.hint or ""))
            problem.text = f"{labels.score(part)}\n{text.detail(part, report.language)}"
    indent(root)
    document: bytes = tostring(root, "us-ascii", xml_declaration=True)
    return document.decode() + "\n"


def _element(part: PartReport) -> str:
    """The name of the element that says what went wrong; nothing for a pass."""
    if part.status == "passed":
        return ""
    if not part.max_score:
        return "skipped"  # an optional part never fails the run
    return "error" if part.status in ("error", "timeout") else "failure"
