"""What runs inside the Gradescope zip: Python 3.10 and the standard library only."""
