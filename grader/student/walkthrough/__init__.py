"""`grade run`: the author's script, run once on the reference and once on the student's code."""
