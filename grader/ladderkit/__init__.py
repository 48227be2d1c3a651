"""A course kit for teaching breadth-first search."""

__version__ = "1.3.0"
