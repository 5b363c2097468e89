"""What `grade` writes for others to use: a new exercise, a release, a Gradescope autograder."""
