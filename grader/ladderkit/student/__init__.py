"""The commands in the student's zip. Standard library only, Python 3.10, any system."""
