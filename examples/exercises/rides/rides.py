"""Bicycle rides. A table of rides has the columns "station" and "minutes"."""

from pathlib import Path

import pandas as pd

STATIONS = Path(__file__).resolve().parents[2] / "data" / "stations.csv"


def longest(rides, count):
    """The `count` longest rides, the longest first, with their row labels."""
    raise NotImplementedError  # Replace this line with your code.


def by_district(rides):
    """A row for each district with rides, labelled by its name. STATIONS has the districts.

    The column "rides" has their number, and the column "mean" has their mean length in minutes.
    """
    raise NotImplementedError  # Replace this line with your code.


# Generated stub ce56938d. Once you edit this file, it is never overwritten.
