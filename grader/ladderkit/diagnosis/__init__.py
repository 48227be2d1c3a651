"""Puts a failure into words."""
