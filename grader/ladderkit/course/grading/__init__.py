"""Turns each student's attempts into a grade."""
