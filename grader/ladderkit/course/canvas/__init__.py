"""Takes a class from Canvas by its API, and sends the grades and the feedback back."""
