"""`# BEGIN SOLUTION` and `# END SOLUTION`: the lines that a stub with starter code leaves out."""

import io
import re
import tokenize
from pathlib import Path

from grader.errors import ExerciseError

_MARKER = re.compile(r"#+\s*(BEGIN|END)[ _-]*SOLUTION\b", re.IGNORECASE)
_NEAR_MISS = re.compile(r"#+\s*(\w+[ _-]+)?SOLUTION\b")  # such as `# START SOLUTION`
# At the start of a line of Python or Octave. In a notebook's JSON, a line starts after " or \n.
_BEGIN_LINE = re.compile(rb'(?im)(?:^|"|\\n)[ \t]*[#%]+[ \t]*BEGIN[ _-]*SOLUTION\b')


def is_marked(content: bytes) -> bool:
    """Whether a file of any kind holds lines that are marked as a solution."""
    return bool(_BEGIN_LINE.search(content))


def blocks(text: str, file: Path) -> list[range]:
    """The line numbers of each marked block, with its markers.

    Anything doubtful is an error, since a marker that is missed would give the solution away.
    """
    found = []
    start = None
    doubtful = []
    for token in tokenize.generate_tokens(io.StringIO(text).readline):
        if token.type != tokenize.COMMENT:
            continue
        line, column = token.start
        marker = _MARKER.match(token.string)
        if not marker:
            if start is None and _NEAR_MISS.match(token.string):
                doubtful.append(line)
            continue
        if token.line[:column].strip():
            raise ExerciseError(f"{file}, line {line}: give this marker a line of its own.")
        begins = marker[1].upper() == "BEGIN"
        if begins and start is None:
            start = line
        elif not begins and start is not None:
            found.append(range(start, line + 1))
            start = None
        else:
            missing = "END" if begins else "BEGIN"
            raise ExerciseError(f"{file}, line {line}: `# {missing} SOLUTION` is missing above.")
    if start is not None:
        raise ExerciseError(f"{file}, line {start}: `# END SOLUTION` is missing below.")
    if found and doubtful:
        raise ExerciseError(
            f"{file}, line {doubtful[0]}: this comment hides nothing. Put the solution between "
            "`# BEGIN SOLUTION` and `# END SOLUTION`, or change the comment."
        )
    return found
