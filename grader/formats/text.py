"""The report for a terminal: ASCII, 80 columns, with colour that click strips when piped."""

import textwrap
from collections.abc import Iterator

import click

from grader.formats.display import harmless
from grader.model.report import Example, PartReport, Report

WIDTH = 80
MAX_CALL_LINES = 24
MAX_PRINTED_LINES = 10
COLOURS = {"passed": "green", "not-started": "yellow"}


def render(report: Report, colour: bool = False) -> str:
    text = "\n".join(_lines(report)) + "\n"
    return text if colour else click.unstyle(text)


def wrap(text: str, indent: str = "", hanging: str | None = None, cut: bool = True) -> list[str]:
    """Without `cut`, a word that is longer than a line, such as a path, stays whole."""
    return textwrap.wrap(
        harmless(text),
        WIDTH,
        initial_indent=indent,
        subsequent_indent=indent if hanging is None else hanging,
        break_long_words=cut,
        break_on_hyphens=False,
    )


def score(record: Report | PartReport) -> str:
    return f"{record.score:g} / {record.max_score:g}"


def _lines(report: Report) -> Iterator[str]:
    yield click.style(f"{report.exercise}: {report.title}", bold=True) + f" (seed {report.seed})"
    yield ""
    yield from _table(report)
    yield from _checkpoints(report)
    for parts in report.explained():
        yield from _explanation(parts)
    for label, remarks in (("Advice", report.advice), ("Note", report.remarks)):
        for remark in remarks:
            yield ""
            yield from wrap(f"{label}: {remark}")
    if part := report.next_part:
        yield ""
        yield from wrap(f"Next: {part.title}. {part.hint}")


def _table(report: Report) -> Iterator[str]:
    width = min(46, max(len("Part Name"), *(len(part.title) for part in report.parts)))
    yield f"{'Part Name':>{width}} | {'Score':^9} | Feedback"
    yield (rule := f"{'-' * width}-+-{'-' * 9}-+-{'-' * 12}")
    for part in report.parts:
        feedback = click.style(part.feedback, fg=COLOURS.get(part.status, "red"))
        points = f"{part.score:>3g} / {part.max_score:<3g}" if part.max_score else "optional"
        yield f"{part.title:>{width}} | {points:^9} | {feedback}"
    yield rule
    yield click.style(
        f"{'Total':>{width}} | {report.score:>3g} / {report.max_score:<3g} |", bold=True
    )


def _checkpoints(report: Report) -> Iterator[str]:
    if points := report.checkpoints:
        yield ""
        yield click.style("Checkpoints", bold=True)
    for point in points:
        mark = click.style("ok   ", fg="green") if point.passed else click.style("wrong", fg="red")
        first, *rest = wrap(f"{point.label}: {point.got}", " " * 8, " " * 10)
        yield from [f"  {mark} {first.lstrip()}", *rest]
        if not point.passed:
            yield from wrap(f"expected {point.expected}", " " * 10)


def _explanation(parts: list[PartReport]) -> Iterator[str]:
    part = parts[0]
    yield ""
    for same in parts:
        yield click.style(f"{same.title} (--part {same.id})", fg="red", bold=True)
    yield from wrap(part.hint or "", "  ")
    if part.place:
        yield ""
        yield from wrap(f"{part.place}: {part.place.text}", "  ", "    ")
    if part.example:
        yield from _example(part.example)


def _example(example: Example) -> Iterator[str]:
    yield ""
    yield "  Smallest failing case:"
    call = [line for statement in example.call.split("\n") for line in _code(statement)]
    if len(call) > MAX_CALL_LINES:
        call = [call[-1], "    # The arguments are long: --format json has them in full."]
    yield from call
    for label, values in (("yours:   ", example.got), ("expected:", example.expected)):
        for n, value in enumerate(values.split("\n")):
            yield from wrap(value, f"  {label} " if n == 0 else " " * 12, " " * 14)
    if printed := [piece for line in example.printed.splitlines() for piece in wrap(line, "  | ")]:
        yield "  It printed:"
        yield from printed[:MAX_PRINTED_LINES]
        if len(printed) > MAX_PRINTED_LINES:
            yield "  [the rest is cut]"


def _code(statement: str) -> list[str]:
    """Arrays are broken between their brackets; a string never is, so it can still be pasted."""
    if "np.array(" in statement and "'" not in statement:
        return wrap(statement, "    ", "        ")
    return [f"    {harmless(statement)}"]


def detail(part: PartReport) -> str:
    """One part's feedback alone, for formats that have a field for each part."""
    if part.status == "passed":
        return "\n".join([part.feedback, *(f"Advice: {harmless(a)}" for a in part.advice)])
    return textwrap.dedent("\n".join(list(_explanation([part]))[2:]))
