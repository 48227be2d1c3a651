"""Turns a download into students and their attempts."""
