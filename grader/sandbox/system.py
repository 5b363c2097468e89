"""The module for this operating system. `posix` and `windows` have the same functions."""

import sys

if sys.platform == "win32":
    from grader.sandbox import windows as system
else:
    from grader.sandbox import posix as system

__all__ = ["system"]
