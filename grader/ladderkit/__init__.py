"""A course kit for teaching breadth-first search."""
