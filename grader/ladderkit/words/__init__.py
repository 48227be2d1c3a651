"""Word lists, word graphs and searches: a second solver, independent of `solution/`.

Standard library only, Python 3.10 and later. Import from the modules: a student's zip made
with `--no-sample` holds `lists` and `puzzle` but none of the searches.
"""
