"""The process that runs a student's code. It is given source text and inputs, never an answer."""
