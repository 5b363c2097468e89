"""Findings in words, from the exercise's hints and the general catalogue."""

import functools
from typing import Any

from grader.errors import ExerciseError
from grader.formats import catalogue, display
from grader.languages.notation import notation
from grader.model import hints_file
from grader.model.finding import Finding
from grader.model.key import Key
from grader.scoring.attempt import Attempt


class Wording:
    """For one exercise and one programming language."""

    def __init__(self, key: Key, language: str = "python") -> None:
        self._key, self._language = key, language
        self._notation = notation(language)

    def hint(self, findings: list[Finding], attempt: Attempt) -> str:
        """One paragraph for a part. An author's hint that cannot be shown gives way to its id."""
        try:
            return self.checked_hint(findings, attempt)
        except ExerciseError:
            return catalogue.say("known-mistake", self._language, id=findings[0].id)

    def checked_hint(self, findings: list[Finding], attempt: Attempt) -> str:
        """The same, but a faulty template raises ExerciseError."""
        shown = findings or [Finding("unexplained")]
        if shown[0].facts.get("right_terms"):
            shown = [Finding("right-terms", shown[0].facts), *shown]
        known = self._facts(attempt)
        sentences = []
        for finding in shown:
            template = self._template(finding, attempt.part.id)
            facts = known | {"id": finding.id} | finding.facts
            try:
                sentences.append(catalogue.fill(template, self._language, facts))
            except Exception as error:
                where = f"{self._key.exercise}/hints.toml, hint {finding.id!r}"
                raise ExerciseError(f"{where}: {error}") from error
        return self._notation.respell_names(" ".join(filter(None, sentences)))

    def note(self, finding: Finding) -> str:
        """A remark about the whole submission."""
        facts = {"exercise": self._key.exercise} | finding.facts
        return catalogue.say(finding.id, self._language, **facts)

    def _template(self, finding: Finding, part: str) -> str:
        """A text that was written for this language is used as it is. Any other is respelled."""
        general = catalogue.entries(self._language)
        id = f"{part}/{finding.id}"
        if id not in self._key.hints and id not in self._authors_versions:
            id = finding.id
        # An author may reword a general hint. One that words their own mistake does not do that.
        if finding.source == "author" or finding.id not in self._key.authored_ids():
            if id in self._authors_versions:
                return self._authors_versions[id]
            if id in self._key.hints:
                return self._notation.respell(self._key.hints[id])
        if finding.source == "author":
            return general["known-mistake"]
        if general[finding.id] == catalogue.entries().get(finding.id):
            return self._notation.respell(general[finding.id])
        return general[finding.id]

    @functools.cached_property
    def _authors_versions(self) -> dict[str, str]:
        """The author's hints that differ in this language. A part's own are in its table."""
        text = self._key.support.files.get(f"{self._language}/hints.toml", "")
        return hints_file.templates(text)

    def _facts(self, attempt: Attempt) -> dict[str, Any]:
        """What every template may use."""
        function, case, name = attempt.function, attempt.shown, attempt.names[0]
        observed = attempt.observed[case] if attempt.results else None
        return attempt.named(case) | {
            "exercise": self._key.exercise,
            "language": self._language,
            "function": attempt.found.name if attempt.found else function.name,
            "parameters": function.parameters,
            "returns": function.returns,
            "is_figure": function.observes("figure"),
            "term": name,
            "is_term": False,
            "got": self._brief(observed[name] if observed else None),
            "expected": self._brief(attempt.part.expected[case][name]),
        }

    def _brief(self, value: Any) -> str:
        return self._notation.brief(value, 6) or display.brief(value)
