"""The formats by name. Each one's module is imported only when it is asked for."""

import importlib
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from grader.model.report import Report

# For each format, its module in this package and the function that writes it.
FORMATS = {
    "text": ("text", "render"),
    "json": ("json_formats", "json"),
    "markdown": ("pages", "markdown"),
    "html": ("pages", "html"),
    "junit": ("junit", "render"),
    "github": ("github", "render"),
    "gradescope": ("json_formats", "gradescope"),
}


def render(report: "Report", format: str) -> str:
    """The report in one of the FORMATS."""
    module_name, function_name = FORMATS[format]
    module = importlib.import_module(f"grader.formats.{module_name}")
    return str(getattr(module, function_name)(report))
