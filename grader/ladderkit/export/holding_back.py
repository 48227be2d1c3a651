"""Hold back each notebook that may give away an assignment which is still open.

A notebook's first cell names the assignments that it does not give away, in a comment such as
`<!-- safe for: ladder, melt -->`. It is taken to give away every other, so that a notebook or an
assignment that is new or renamed is never handed out by oversight.
"""

import math
import re
from collections.abc import Mapping
from datetime import datetime, timedelta

from ladderkit.assignment.kit import Kit
from ladderkit.assignment.settings import Late
from ladderkit.export.stock_cells import Cells
from ladderkit.judge.scoring import days_late
from ladderkit.text import counted

_SAFE_FOR = re.compile(r"<!-- *safe for:([^>]*)-->")
_HOW_TO_RELEASE = (
    "Give a notebook's number, or --all, to hand it out anyway. If one gives nothing away, put "
    "<!-- safe for: {} --> in its first cell, and add --adopt."
)


def without_spoilers(
    notebooks: Mapping[str, Cells], kit: Kit, now: datetime
) -> tuple[dict[str, Cells], list[str]]:
    """Return the notebooks that may be handed out now, and lines that say why."""
    still_open, remarks = [], []
    for assignment in kit.names():
        if why := why_open(kit.assignment(assignment).settings.late, now):
            still_open.append(assignment)
            remarks.append(f"{assignment} is still open: {why}.")
        else:
            remarks.append(
                f"{assignment} is past every deadline in its settings. Extensions are not counted, "
                "nor is late work that has no last day."
            )
    safe = {}
    for name, cells in notebooks.items():
        if given_away := [each for each in still_open if each not in _safe_for(cells)]:
            remarks.append(f"Held back {name}, which may give away {' and '.join(given_away)}.")
        else:
            safe[name] = cells
    if len(safe) < len(notebooks):
        remarks.append(_HOW_TO_RELEASE.format(", ".join(kit.names())))
    return safe, remarks


def _safe_for(cells: Cells) -> list[str]:
    """Return the assignments that a notebook says it does not give away."""
    said = _SAFE_FOR.search("".join(cells[0]["source"])) if cells else None
    return said[1].replace(",", " ").split() if said else []


def why_open(late: Late, now: datetime) -> str:
    """Return why work may still come under this rule, or "" if every deadline has passed."""
    if not late.deadlines:
        return "it has no deadline"
    last = max(late.deadlines)
    more_days = (late.slip_budget or 0) + _late_days_that_score(late)
    # Slip days keep the time of day, so they may last an hour longer when the clocks change.
    leeway = timedelta(hours=1 if late.slip_budget else 0)
    if days_late(now, last, leeway) > more_days:
        return ""
    more = f", and work may come up to {counted(more_days, 'day')} after it" if more_days else ""
    return f"its last deadline is {last.isoformat(' ', 'minutes')}{more}"


def _late_days_that_score(late: Late) -> int:
    """Return the most days by which work can be late and still score, or 0 if there is no limit."""
    limits = [] if late.max_days is None else [late.max_days]
    if late.per_day and late.percent and late.max_percent == 100:
        limits.append(math.ceil(100 / late.percent) - 1)
    return min(limits, default=0)
