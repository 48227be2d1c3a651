"""Confines a run in CPython compiled to WebAssembly, which is the same on every system."""
