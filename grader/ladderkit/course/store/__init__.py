"""The output folder, and what is kept in it."""
