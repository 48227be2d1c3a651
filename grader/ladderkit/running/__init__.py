"""Starts a program under limits, and collects what it does."""
