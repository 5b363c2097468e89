"""Runs a submission against a key, and says which cases passed."""
