"""A course kit for teaching breadth-first search."""

from ladderkit import compat as compat
