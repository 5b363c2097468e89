"""The report for a terminal: 80 columns, with colour that click strips when it is piped.

Each section is a list of lines, so that `screen.py` can choose among them.
"""

import re
import textwrap

import click

from grader.formats import catalogue, labels
from grader.formats.display import harmless
from grader.formats.labels import label
from grader.model.report import Checkpoint, Example, PartReport, Report

WIDTH = 80
MAX_TITLE_WIDTH = 44
MAX_CALL_LINES = 24
MAX_PRINTED_LINES = 10
COLOURS = {"passed": "green", "not-started": "yellow"}


def render(report: Report, colour: bool = False) -> str:
    """The scores, then what is wrong, then what is fine."""
    sections = [[heading(report)], table(report)]
    for parts in report.explained():
        sections.append(titles(parts) + explanation(parts[0], report.language))
    for note in report.remarks:
        sections.append(remark("note", note))
    for advice in report.advice:
        sections.append(remark("advice", advice))
    sections += [_checkpoints(report.checkpoints), next_step(report)]
    text = "\n\n".join("\n".join(lines) for lines in sections if lines) + "\n"
    return text if colour else click.unstyle(text)


def detail(part: PartReport, language: str = "python") -> str:
    """One part's feedback alone, for formats that have a field for each part."""
    if part.status != "passed":
        return click.unstyle("\n".join(explanation(part, language)))
    lines = [labels.feedback(part)]
    for advice in part.advice:
        lines.append(f"{label('advice')}: {harmless(advice)}")
    return "\n".join(lines)


def columns(text: str) -> int:
    """How wide a line is on a terminal, where a Chinese character takes two columns."""
    text = click.unstyle(text).expandtabs()
    if text.isascii():
        return len(text)
    import wcwidth  # slow to import

    return wcwidth.width(text)


def wrap(
    text: str, indent: str = "", hanging: str | None = None, cut: bool = True, width: int = WIDTH
) -> list[str]:
    """Without `cut`, a word that is longer than a line, such as a path, stays whole."""
    text = harmless(text)
    if text.isascii():
        wrap_lines = textwrap.wrap
    else:
        import wcwidth  # slow to import

        wrap_lines = wcwidth.wrap
    return wrap_lines(
        text,
        width,
        initial_indent=indent,
        subsequent_indent=indent if hanging is None else hanging,
        break_long_words=cut,
        break_on_hyphens=False,
    )


def heading(report: Report) -> str:
    """The first line: the exercise and the seed."""
    name = click.style(harmless(f"{report.exercise}: {report.title}"), bold=True)
    return f"{name} ({label('seed')} {report.seed})"


def table(report: Report) -> list[str]:
    """The score table, with a row for each part and one for the total."""
    names = [label("part"), label("total"), *(part.title for part in report.parts)]
    width = min(MAX_TITLE_WIDTH, max(columns(harmless(name)) for name in names))

    def row(name: str, points: str, feedback: str = "") -> list[str]:
        lines = []
        for line in wrap(name, width=width) or [""]:  # a long title goes on in the next line
            padding = " " * (width - columns(line))
            lines.append(f"{padding}{line} | {points:^9} | {feedback}".rstrip())
            points = feedback = ""
        return lines

    rule = f"{'-' * width}-+-{'-' * 9}-+-{'-' * 12}"
    lines = [*row(label("part"), label("score"), label("feedback")), rule]
    for part in report.parts:
        feedback = click.style(labels.feedback(part), fg=COLOURS.get(part.status, "red"))
        lines += row(part.title, _points(part) if part.max_score else label("optional"), feedback)
    lines.append(rule)
    for line in row(label("total"), _points(report)):
        lines.append(click.style(line, bold=True))
    return lines


def _points(record: Report | PartReport) -> str:
    return f"{record.score:>3g} / {record.max_score:<3g}"


def titles(parts: list[PartReport]) -> list[str]:
    """The heading of the parts that share one hint."""
    lines = []
    for part in parts:
        title = harmless(f"{part.title} (--part {part.id})")
        lines.append(click.style(title, fg="red", bold=True))
    return lines


def explanation(part: PartReport, language: str) -> list[str]:
    """Why a part failed: its hint, the line, and the failing case."""
    lines = hint(part)
    if part.place:
        lines += ["", *place(part)]
    if part.example:
        lines += ["", *call(part.example, language), "", *results(part.example)]
        lines += printed(part.example)
    return lines


def hint(part: PartReport, width: int = WIDTH) -> list[str]:
    """A part's hint as an indented paragraph."""
    return wrap(part.hint or "", "  ", width=width)


def place(part: PartReport, width: int = WIDTH) -> list[str]:
    """The student's line that a hint cites, if it cites one."""
    if not part.place:
        return []
    return wrap(f"{labels.place(part.place)}: {part.place.text}", "  ", "    ", width=width)


def call(example: Example, language: str, width: int = WIDTH) -> list[str]:
    """The code starts at the margin, because Python's prompt refuses an indented statement."""
    continues = catalogue.say("report-line-continues", language)
    code = []
    for statement in harmless(example.call).split("\n"):
        code += _break_statement(statement, continues, width)
    if len(code) > MAX_CALL_LINES:
        code = [code[-1], *wrap(label("case-too-long"), "  ", width=width)]
    return [f"  {label('case')}:", *(click.style(line, fg="cyan") for line in code)]


def _break_statement(statement: str, continues: str, width: int) -> list[str]:
    """Lines that still run. They break only at a space between brackets."""
    if re.search("['\"#%]", statement):  # a string or a comment cannot be broken
        return [statement]
    ending = f" {continues}".rstrip()
    first, *words = statement.split(" ")
    lines = [first]
    depth = _brackets_opened(first)
    for word in words:
        if depth > 0 and len(f"{lines[-1]} {word}{ending}") > width:
            lines[-1] += ending
            lines.append(f"    {word}")
        else:
            lines[-1] += f" {word}"
        depth += _brackets_opened(word)
    return lines


def _brackets_opened(code: str) -> int:
    return sum(map(code.count, "([{")) - sum(map(code.count, ")]}"))


def results(example: Example, width: int = WIDTH) -> list[str]:
    """The student's result above the expected one."""
    names = [f"  {label('yours')}: ", f"  {label('expected')}: "]
    margin = " " * max(map(len, names))
    lines = []
    for name, values in zip(names, (example.got, example.expected), strict=True):
        indent = name.ljust(len(margin))
        for value in values.split("\n"):
            lines += wrap(value, indent, f"{margin}  ", width=width)
            indent = margin
    return lines


def printed(example: Example, width: int = WIDTH) -> list[str]:
    """The start of what the student's code printed on the failing case."""
    lines = []
    for line in example.printed.splitlines():
        lines += wrap(line, "  | ", width=width)
    if not lines:
        return []
    if len(lines) > MAX_PRINTED_LINES:
        lines[MAX_PRINTED_LINES:] = [f"  {label('cut')}"]
    return [f"  {label('printed')}:", *lines]


def remark(kind: str, words: str, width: int = WIDTH) -> list[str]:
    """`kind` is the id of its label: advice, note or next."""
    return wrap(f"{label(kind)}: {words}", width=width)


def next_step(report: Report, width: int = WIDTH) -> list[str]:
    """Which part to start on, if nothing must be fixed first."""
    part = report.next_part
    return remark("next", f"{part.title}. {part.hint}", width) if part else []


def _checkpoints(points: list[Checkpoint]) -> list[str]:
    if not points:
        return []
    mark_width = max(len(label("right")), len(label("wrong")))
    margin = " " * (mark_width + 3)
    lines = [click.style(label("checkpoints"), bold=True)]
    for point in points:
        word, colour = (label("right"), "green") if point.passed else (label("wrong"), "red")
        mark = click.style(word.ljust(mark_width), fg=colour)
        first, *rest = wrap(f"{point.label}: {point.got}", margin, f"{margin}  ")
        lines += [f"  {mark} {first.lstrip()}", *rest]
        if not point.passed:
            lines += wrap(f"{label('expected')} {point.expected}", f"{margin}  ")
    return lines
