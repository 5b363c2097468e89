"""What a student uses besides grading: watch mode, walkthroughs, progress and pytest."""
