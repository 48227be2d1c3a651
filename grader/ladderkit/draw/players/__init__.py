"""Whole pictures, most of which step."""
