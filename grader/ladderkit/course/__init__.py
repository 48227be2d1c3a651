"""Grades a whole class. `run.grade_class` is the way in, and docs/grading.md is the manual."""
