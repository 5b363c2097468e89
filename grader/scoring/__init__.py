"""Runs a submission against a key, and gives the scores. Nothing later can change them."""
