"""overview.html: how the class did, and which mistakes it made."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from statistics import mean, median
from typing import NamedTuple

from grader.formats import pages
from grader.instructor.classroom.rows import Row
from grader.model.key import Key
from grader.model.report import PartReport, Report

BANDS = 10


class Group(NamedTuple):
    sample: PartReport  # the first student's
    rows: list[Row]


def render(rows: list[Row], key: Key, fingerprint: str, report: Callable[[str], Report]) -> str:
    graded = [row for row in rows if row.score is not None]
    scores = [row.score or 0 for row in graded]
    full = sum(part.points for part in key.parts)
    counts = Counter(int(BANDS * score / full) if full else BANDS for score in scores)
    bands = [(f"{full:g}", counts[BANDS])] + [
        (f"{full * n / BANDS:g} to under {full * (n + 1) / BANDS:g}", counts[n])
        for n in reversed(range(BANDS))
    ]

    named: dict[tuple[int, str], list[Row]] = defaultdict(list)
    alike: dict[tuple[int, str], list[Row]] = defaultdict(list)
    for row in graded:
        for n, mark in enumerate(row.marks):
            if mark.mistake and mark.mistake != "root-cause":
                named[n, mark.mistake].append(row)
            elif mark.answers:
                alike[n, mark.answers].append(row)

    def commonest(groups: Iterable[tuple[tuple[int, str], list[Row]]]) -> list[Group]:
        ranked = sorted(groups, key=lambda item: -len(item[1]))
        return [Group(report(members[0].entry.id).parts[n], members) for (n, _), members in ranked]

    return pages.fill(
        "overview.html",
        key=key,
        fingerprint=fingerprint,
        rows=rows,
        graded=len(graded),
        attention=[row for row in rows if row.score is None],
        average=f"mean {mean(scores):.1f}, median {median(scores):g}" if scores else "",
        bands=bands,
        rates=[
            (part.title, sum(row.marks[n].status == "passed" for row in graded))
            for n, part in enumerate(key.parts)
        ],
        mistakes=commonest(named.items()),
        unexplained=commonest(item for item in alike.items() if len(item[1]) > 1),
    )
