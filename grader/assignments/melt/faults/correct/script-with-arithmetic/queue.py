"""A scratch file that shares its name with a standard module."""

raise SystemExit("this is not the standard queue")
