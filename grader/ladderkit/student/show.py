"""`python check.py --show`: one offline page with a picture of the counterexample."""

import sys
import webbrowser
from html import escape
from pathlib import Path

from ladderkit.assignment.kit import Assignment
from ladderkit.judge.hooks import Trial, load_rules
from ladderkit.judge.results import Counterexample
from ladderkit.judge.workbench import Workbench

PAGE = "search.html"


def show(
    assignment: Assignment, bench: Workbench, example: Counterexample | None, home: Path
) -> str:
    """Write and open the page, and say what was done."""
    sighting = load_rules(assignment).sighting
    if not example or not sighting:
        (home / PAGE).unlink(missing_ok=True)
        return f"There is no {PAGE}: only a small puzzle that the search gets wrong can be drawn."
    # These are packed with the solver, and there is no counterexample without that.
    from ladderkit.draw.players.comparison import sighted
    from ladderkit.draw.primitives.markup import asset

    picture = sighted(sighting(Trial(example.listed, example.pairs), bench))
    title = escape(f"{assignment.settings.title}: a puzzle that goes wrong")
    parts = [
        '<!doctype html><html lang="en"><meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f"<title>{title}</title><style>{asset('site.css')} pre {{ white-space: pre-wrap }}</style>",
        f"<main><h1>{title}</h1><p>The words: {escape(' '.join(example.listed))}</p>",
        *(part.html() for part in picture.parts()),
        f"<p>To run it again: <code>{escape(example.command)}</code></p></main></html>",
    ]
    (home / PAGE).write_text("\n".join(parts), encoding="utf-8")
    if sys.stdout.isatty():
        webbrowser.open((home / PAGE).as_uri())
    return f"Wrote {PAGE}. Open it in a browser to see the search go wrong."
