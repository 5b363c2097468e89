"""What a student has run in the IPython kernel that this process is, if it is one."""

import json
import re
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from grader.model.definitions import spelling

_DEFINES = re.compile(r"(?m)^[ \t]*(?:(?:def|class) +(\w+)|(\w+) *= *lambda\b)")


class Kernel:
    """It only reads the kernel's history and names. The code is run again, in a worker."""

    def __init__(self, shell: Any) -> None:
        self._shell = shell

    @classmethod
    def current(cls) -> "Kernel | None":
        """None outside IPython, Jupyter and Colab."""
        ipython = sys.modules.get("IPython")
        shell = ipython.get_ipython() if ipython else None
        return cls(shell) if shell and shell.history_manager else None

    def folders(self) -> list[Path]:
        """Where it is now, where it started, and where its notebook is, as far as is known."""
        names = self._shell.user_ns
        found = [Path.cwd(), *map(Path, names.get("_dh", [])[:1])]
        for variable in ("__session__", "__vsc_ipynb_file__"):  # set by Jupyter, and by VS Code
            if isinstance(names.get(variable), str) and Path(names[variable]).is_absolute():
                found.append(Path(names[variable]).parent)
        return found

    def cells(self) -> dict[int, str]:
        """Every cell that has been run, in order, by the number that stands beside it."""
        history = self._shell.history_manager.input_hist_raw[1:]
        # `%reset` empties the history but not the count, which IPython shows in the names `_i7`.
        counts = [int(name[2:]) for name in self._shell.user_ns if re.fullmatch(r"_i\d+", name)]
        last = max([len(history), *counts])
        return dict(enumerate(history, last - len(history) + 1))

    def as_notebook(self) -> bytes:
        """Those cells as a notebook, in which the position of each is its number."""
        cells = self.cells()
        stored = []
        for number in range(1, max(cells, default=0) + 1):
            stored.append({"cell_type": "code", "source": cells.get(number, "")})
        return json.dumps({"cells": stored}).encode()

    def defining_cells(self, functions: Iterable[str]) -> dict[str, str]:
        """For each of these functions that a cell defines, the text of the last such cell."""
        wanted = {spelling(name): name for name in functions}
        found = {}
        for text in self.cells().values():
            for by_def, by_lambda in _DEFINES.findall(text):
                name = wanted.get(spelling(by_def or by_lambda))
                if name:
                    found[name] = text
        return found

    def has_one_from_outside(self, functions: Iterable[str], folder: Path) -> bool:
        """Whether it holds one of these functions, from anywhere but a file in `folder`."""
        wanted = {spelling(name) for name in functions}
        for name, value in list(self._shell.user_ns.items()):
            if spelling(name) in wanted and callable(value):
                code = getattr(value, "__code__", None)
                if not code or not Path(code.co_filename).resolve().is_relative_to(
                    folder.resolve()
                ):
                    return True
        return False

    @property
    def shows_images(self) -> bool:
        """False at IPython's prompt in a terminal."""
        return hasattr(self._shell, "kernel")

    def show_image(self, png: bytes) -> None:
        """Show it under the cell that is running."""
        from IPython.display import Image, display

        display(Image(png))  # type: ignore[no-untyped-call]
