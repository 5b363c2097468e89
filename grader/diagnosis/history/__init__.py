"""Explains plain code from what it did, statement by statement. No reference is needed."""
