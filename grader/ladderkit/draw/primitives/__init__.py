"""Holds the parts that pictures are made of."""
