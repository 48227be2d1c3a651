"""Make a printed quiz on each student's own program, with a key that comes from running it."""
