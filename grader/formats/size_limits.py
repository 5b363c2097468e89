"""Bounds the size of a report and its pages, whatever a student drew, printed or returned."""

import math

from msgspec.structs import replace

from grader.formats.display import harmless
from grader.formats.labels import label
from grader.model.report import Example, Listing, PartReport, Report, Series

MAX_TEXT = 4000  # characters in a hint, a note, or a result
MAX_CALL = 100_000  # the call holds the exercise's own inputs, and is of use only when it is whole
MAX_REMARKS = 20  # of each kind
MAX_CODE = 200_000  # characters in all the listings
MAX_CODE_LINES = 5000
MAX_LISTINGS = 300
MAX_SERIES = 100  # in one plot
MAX_POINTS = 2000
MAX_MARKER_VERTICES = 50
MAX_LABEL = 60
# Stands in for a marker that has too many vertices.
_DIAMOND: list[list[float]] = [[0, 0.5, 1], [0.5, 0, 2], [0, -0.5, 2], [-0.5, 0, 2], [0, 0, 79]]


def bounded(report: Report) -> Report:
    """A copy of the report, cut to the limits above."""
    return replace(
        report,
        parts=[_part(part) for part in report.parts],
        notes=_remarks(report.notes),
        attention=_remarks(report.attention),
        instructor_attention=_remarks(report.instructor_attention),
        listings=_listings(report),
    )


def _part(part: PartReport) -> PartReport:
    figures = {name: _figure(figure) for name, figure in part.figures.items()}
    part = replace(part, advice=_remarks(part.advice), figures=figures)
    if part.hint:
        part.hint = _cut(part.hint)
    if part.example:
        call, got, expected = part.example.call, part.example.got, part.example.expected
        part.example = Example(
            _cut(call, MAX_CALL), _cut(got), _cut(expected), _cut(part.example.printed)
        )
    part.checkpoints = [replace(point, got=_cut(point.got)) for point in part.checkpoints]
    return part


def _cut(text: str, most: int = MAX_TEXT) -> str:
    return text if len(text) <= most else f"{text[:most]} {label('cut')}"


def _remarks(remarks: list[str]) -> list[str]:
    kept = [_cut(remark) for remark in remarks[:MAX_REMARKS]]
    if len(remarks) > MAX_REMARKS:
        kept.append(label("cut"))
    return kept


def _listings(report: Report) -> list[Listing]:
    """The listings in their order. Those that a hint cites are given room first."""
    cited = {(part.place.file, part.place.cell) for part in report.parts if part.place}
    by_need = sorted(report.listings, key=lambda listing: (listing.file, listing.cell) not in cited)
    characters, lines = MAX_CODE, MAX_CODE_LINES
    kept = {}
    for listing in by_need[:MAX_LISTINGS]:
        if characters <= 0 or lines <= 0:
            break
        text = "\n".join(listing.text[:characters].split("\n")[:lines])
        characters -= len(text)
        lines -= text.count("\n") + 1
        if text != listing.text:
            text += f"\n{label('cut')}"
        kept[listing.file, listing.cell] = replace(listing, text=harmless(text))
    places = [(listing.file, listing.cell) for listing in report.listings]
    return [kept[place] for place in places if place in kept]


def _figure(figure: list[Series]) -> list[Series]:
    """A plot with too many points keeps every second one, or every third, and so on."""
    shown = figure[:MAX_SERIES]
    step = max(1, math.ceil(sum(len(series.points) for series in shown) / MAX_POINTS))
    kept = [_series(series, step) for series in shown]
    for series in figure[MAX_SERIES:]:
        kept[-1].left_out += len(series.points) + series.left_out
    return kept


def _series(series: Series, step: int) -> Series:
    if series.bars:  # the two corners of a bar stay together
        points = []
        for n in range(0, len(series.points), 2 * step):
            points += series.points[n : n + 2]
    else:
        points = series.points[::step]
    return replace(
        series,
        points=points,
        marker=series.marker if len(series.marker) <= MAX_MARKER_VERTICES else _DIAMOND,
        label=series.label[:MAX_LABEL],
        axis_labels=[text[:MAX_LABEL] for text in series.axis_labels[:2]],
        left_out=series.left_out + len(series.points) - len(points),
    )
