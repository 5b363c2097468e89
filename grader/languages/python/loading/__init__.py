"""From files as learners have them to callable functions, running only what those depend on.

Reading:    source, magics -> statements, names -> module -> project
Deciding:   choose (which definition is graded) -> changes, plan (which statements it needs)
Running:    runner, stand_ins, scenarios -> program
Describing: methods, reach, forbidden; dependencies -> unchanged (which need no new call)
"""
