"""A backend for each language in which work can be handed in."""
