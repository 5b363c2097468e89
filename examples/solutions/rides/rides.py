"""Bicycle rides. A table of rides has the columns "station" and "minutes"."""

from pathlib import Path

import pandas as pd

STATIONS = Path(__file__).resolve().parents[2] / "data" / "stations.csv"


def longest(rides, count):
    """The `count` longest rides, the longest first, with their row labels."""
    return rides.sort_values("minutes", ascending=False).head(count)


def by_district(rides):
    """A row for each district with rides, labelled by its name. STATIONS has the districts.

    The column "rides" has their number, and the column "mean" has their mean length in minutes.
    """
    joined = rides.merge(pd.read_csv(STATIONS), on="station")
    return joined.groupby("district")["minutes"].agg(rides="size", mean="mean")
