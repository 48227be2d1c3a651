"""Reads a student's files, without running them."""
