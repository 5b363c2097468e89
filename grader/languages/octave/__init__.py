"""Grades `.m` files with a real GNU Octave."""
