"""Holds the experiments that the notebooks run. They count and compare, and draw nothing."""
