"""Finds the line of a mistake with no rule for it: by putting right values into the code."""
