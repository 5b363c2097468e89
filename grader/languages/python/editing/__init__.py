"""Small edits of a student's function. The judge tries them to find where a mistake is."""
