"""`grade check`: proves an exercise sound, and looks for holes in its cases."""
