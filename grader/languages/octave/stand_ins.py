"""Functions that take the place of Octave's own while a student's code runs.

Each is a file in the worker's folder, and is written only if the student's code names it.
"""

import functools
import re
from pathlib import Path

from grader.languages.octave.launcher import DRIVER
from grader.languages.octave.reading.source import MFile
from grader.model.definitions import Support

LIBRARY = Path(__file__).with_name("library")

# These raise an error with this identifier, which `problems.py` knows.
REFUSED = {
    "grade:exit": "exit quit",
    "grade:input": "input keyboard kbhit menu yes_or_no ginput",
    "grade:system": "system unix dos shell_cmd popen popen2 fork exec perl python",
}
# These are noted down, so that `figure.py` can tell what would have been drawn.
RECORDED = "figure hold clf cla subplot plot line scatter gscatter set"
# These do nothing. They would wait, need a screen, or lead away from the student's files.
IGNORED = """pause waitforbuttonpress more clc pkg cd chdir dbstop diary graphics_toolkit close shg
    drawnow gca gcf axes axis box grid legend title text xlabel ylabel zlabel xlim ylim zlim xticks
    yticks colorbar colormap saveas savefig contour imagesc imshow surf mesh plot3 scatter3 hist bar
    semilogx semilogy loglog waitbar"""

_REFUSING = """function varargout = {name} (varargin)
  error ("{identifier}", "{name}");
end
"""
_RECORDING = """function varargout = {name} (varargin)
  global grade_drawn__
  grade_drawn__{{end + 1}} = [{{"{name}"}}, varargin];
  varargout(1:nargout) = {{numel(grade_drawn__)}};
end
"""
_IGNORING = """function varargout = {name} (varargin)
  varargout(1:nargout) = {{0}};
end
"""


@functools.cache
def replacements() -> dict[str, str]:
    """The code of each function that wins over a student's file of the same name."""
    code = {}
    for identifier, names in REFUSED.items():
        for name in names.split():
            code[name] = _REFUSING.format(name=name, identifier=identifier)
    for name in RECORDED.split():
        code[name] = _RECORDING.format(name=name)
    for name in IGNORED.split():
        code[name] = _IGNORING.format(name=name)
    return code


@functools.cache
def library() -> dict[str, MFile]:
    """Functions that the original course or MATLAB has, for students who have no copy."""
    return {file.stem: MFile(file.name, file.read_bytes()) for file in LIBRARY.glob("*.m")}


def supplied(support: Support) -> dict[str, MFile]:
    """The functions in the exercise's own `octave` folder."""
    found = {}
    for path, text in support.files.items():
        if path.startswith("octave/") and path.endswith(".m"):
            file = MFile(path, text.encode())
            found[file.stem] = file
    return found


@functools.cache
def driver_code(name: str) -> str:
    """The text of a file in `driver/`."""
    return (DRIVER / name).read_text("utf-8")


@functools.cache
def driver_calls() -> frozenset[str]:
    """The built-in functions that the driver needs."""
    code = driver_code("grade_serve__.m")
    return frozenset(re.findall(r"(\w+) ?\(", code)).union(["reshape", "struct", "logical"])
