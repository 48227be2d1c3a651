"""What is particular to word ladder."""
