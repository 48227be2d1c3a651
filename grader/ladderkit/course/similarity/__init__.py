"""Finds programs that are alike."""
