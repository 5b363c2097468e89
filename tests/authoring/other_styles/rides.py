import pandas as pd

district_of = pd.read_csv("../../data/stations.csv", index_col="station")["district"]


def longest(rides, count):
    return rides.nlargest(count, "minutes")


def by_district(rides):
    groups = rides["minutes"].groupby(rides["station"].map(district_of), sort=False)
    return pd.DataFrame({"mean": groups.sum() / groups.count(), "rides": groups.count()})
