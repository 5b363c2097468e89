"""`grade class`. Start reading at `run.py`, which takes these steps in order:

who handed in what      source, lms, sections, roster
automatic scores        automatic, batch, store
the official mark       adjustments, answers, marking, changes
what is written         sheet, gradebook, feedback, overview
"""
