"""Keeps the computer that grades out of the score. docs/computers.md says what is promised."""
