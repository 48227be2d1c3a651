"""The page on which a student steps through a recording of their own program."""
