"""Numerical integration."""

import numpy as np


def trapezoid(f, a, b, n):
    """The integral of f from a to b, by the trapezoid rule on n equal intervals."""
    raise NotImplementedError  # Replace this line with your code.


def simpson(f, a, b, n):
    """The same by Simpson's rule. n is even."""
    raise NotImplementedError  # Replace this line with your code.


def refine(f, a, b, n):
    """Return the trapezoid rule on 2n intervals, and its distance from the rule on n."""
    raise NotImplementedError  # Replace this line with your code.


# Generated stub 34bf437c. Once you edit this file, it is never overwritten.
