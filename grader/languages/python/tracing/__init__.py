"""Records the values of a function's expressions, and puts other values in their place."""
