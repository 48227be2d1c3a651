"""What the instructor says of each student, and the rules on time."""
