"""A kit on disk: its assignments, their settings and their cases."""
