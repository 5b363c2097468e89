"""What an exercise needs wherever it is handed out. Releases and Gradescope both ask here."""

import sys
from dataclasses import dataclass
from importlib import metadata
from pathlib import Path

from grader.authoring.description import Description
from grader.instructor.publish import mentions

_COMES_WITH_GRADER = {"grader", "matplotlib", "mpl_toolkits", "numpy", "scipy"}


@dataclass
class Needs:
    """What must be installed, and what must be copied, for one exercise."""

    packages: list[str]  # for pip, besides the grader and what comes with it
    files: list[str]  # for students, as paths from the course's root


def of(folder: Path, described: Description) -> Needs:
    """What the exercise declares, the packages that its code imports, and the handout."""
    name = folder.name
    modules: set[str] = set()
    for file_name in [*described.files, "walkthrough.py"]:
        if (folder / file_name).is_file():
            modules.update(mentions.imports((folder / file_name).read_text("utf-8-sig")))
    for source in described.sent_code:
        modules.update(mentions.imports(source))
    modules -= {file_name.removesuffix(".py") for file_name in described.files}
    files = [f"exercises/{name}/README.md"] + [f"data/{file}" for file in described.data]
    return Needs(described.packages + _packages_with(modules), files)


def _packages_with(modules: set[str]) -> list[str]:
    """The installed packages that provide these modules, such as scikit-learn for sklearn."""
    others = modules - sys.stdlib_module_names - _COMES_WITH_GRADER
    if not others:
        return []  # the search below is slow
    providers = metadata.packages_distributions()
    return sorted({providers[module][0] for module in others if module in providers})
