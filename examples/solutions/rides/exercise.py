import pandas as pd

from grader import Close, Exercise

from . import rides

exercise = Exercise("Bicycle Rides", supplied=["STATIONS"], data=["stations.csv"])


def tables(rng):
    stations = pd.read_csv(rides.STATIONS)["station"]
    for count in (4, 1, 7, 12, 40):
        minutes = rng.choice(range(2, 90), count, replace=False) / 2  # no ties
        table = pd.DataFrame({"station": rng.choice(stations, count), "minutes": minutes})
        yield (table.set_axis(rng.permutation(count) + 100),)


def with_count(rng):
    for (table,) in tables(rng):
        yield table, rng.integers(2, 4)


exercise.part("longest", "Longest Rides", 40, rides.longest, with_count)
by_district = exercise.part(
    "districts", "Rides by District", 60, rides.by_district, tables, compare=Close(any_order=True)
)
