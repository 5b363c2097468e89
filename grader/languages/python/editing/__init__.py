"""Small edits of a function: to find a student's mistake, and to test an author's cases."""
