"""What is particular to word melt."""
