"""Read what the instructor says of each student, and apply the rules on time."""
