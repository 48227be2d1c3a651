"""Draws whole pictures, most of which a reader can step through."""
