"""The grading code that is particular to the word ladder assignment."""
