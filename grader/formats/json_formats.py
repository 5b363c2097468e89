"""The report as JSON: our own format, and Gradescope's results.json."""

from json import dumps
from typing import Any

import msgspec

from grader.formats import text
from grader.formats.labels import label
from grader.model.report import PartReport, Report


def json(report: Report) -> str:
    """The documented JSON report. It leaves out what only pages and the overview need."""
    record = msgspec.to_builtins(report)
    del record["listings"], record["instructor_attention"]
    for part in record["parts"]:
        del part["figures"], part["answers"]
    return dumps(record, indent=2) + "\n"


def gradescope(report: Report) -> str:
    """The results.json that Gradescope reads, with one test for each part."""
    tests = []
    for number, part in enumerate(report.parts, 1):
        tests.append(_gradescope_test(number, part, report.language))
    results = {
        "score": report.score,
        "output": "\n".join([label("graded-on-seed", seed=report.seed), *report.remarks]),
        # Students' text is in the outputs, and Gradescope's default would render it as HTML.
        "output_format": "text",
        "test_output_format": "text",
        "test_name_format": "text",
        "tests": tests,
        "extra_data": {"exercise": report.exercise, "seed": report.seed, "course": report.course},
    }
    return dumps(results, indent=2) + "\n"


def _gradescope_test(number: int, part: PartReport, language: str) -> dict[str, Any]:
    return {
        "number": str(number),
        "name": part.title if part.max_score else f"{part.title} ({label('optional')})",
        "score": part.score,
        "max_score": part.max_score,
        "status": "passed" if part.status == "passed" else "failed",
        "output": text.detail(part, language),
    }
