"""Grades one submission: cases, running, comparing, diagnosing, style and scoring.

This package travels in the student's zip: standard library only, Python 3.10, any system.
"""
