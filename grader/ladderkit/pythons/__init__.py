"""Keeps a score from depending on which version of Python the student or the grader has."""
