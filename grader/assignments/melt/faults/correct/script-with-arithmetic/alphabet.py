"""A module of the student's own."""

LETTERS = "".join(map(chr, range(97, 123)))
