"""The report as JSON: our own format, and Gradescope's results.json."""

from json import dumps

import msgspec

from grader.formats import text
from grader.model.report import Report


def json(report: Report) -> str:
    record = msgspec.to_builtins(report)
    del record["listings"]
    for part in record["parts"]:
        del part["figures"], part["answers"]
    return dumps(record, indent=2) + "\n"


def gradescope(report: Report) -> str:
    # Students' text is in the outputs, and Gradescope's default format would render it as HTML.
    results = {
        "score": report.score,
        "output": "\n".join([f"Graded on seed {report.seed}.", *report.remarks]),
        "output_format": "text",
        "test_output_format": "text",
        "test_name_format": "text",
        "tests": [
            {
                "number": str(number),
                "name": part.title if part.max_score else f"{part.title} (optional)",
                "score": part.score,
                "max_score": part.max_score,
                "status": "passed" if part.status == "passed" else "failed",
                "output": text.detail(part),
            }
            for number, part in enumerate(report.parts, 1)
        ],
        "extra_data": {"exercise": report.exercise, "seed": report.seed},
    }
    return dumps(results, indent=2) + "\n"
