"""The key: an exercise on one seed, as plain data. It grades and explains with no solution."""
