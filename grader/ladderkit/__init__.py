"""A course kit for teaching breadth-first search."""

from ladderkit import compat as compat

__version__ = "1.2.0"
