"""The grading code that is particular to the word melt assignment."""
