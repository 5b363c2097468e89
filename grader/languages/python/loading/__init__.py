"""From files as learners have them to callable functions, running only what those depend on.

source -> statements -> names -> module -> choose -> changes -> plan -> program
"""
