"""Reads `.m` files without running them. Octave itself decides whether their syntax is valid."""
