"""`grade check`: tests that an exercise is valid, and looks for missing cases."""
