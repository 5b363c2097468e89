"""How a report writes code and values for the readers of one language."""

from typing import Any


class Notation:
    """Hints are written for Python, so its notation changes nothing."""

    def respell(self, template: str) -> str:
        """A hint's template, with its small pieces of Python in this language."""
        return template

    def respell_names(self, hint: str) -> str:
        """A finished hint, with the names of parameters and sizes in this language."""
        return hint

    def brief(self, value: Any, digits: int) -> str | None:
        """A result on one line, or None if the usual way to show it will do."""
        return None


def notation(language: str) -> Notation:
    """The notation of the language with this name."""
    if language == "octave":
        from grader.languages.octave.spelling import OctaveNotation

        return OctaveNotation()
    return Notation()
