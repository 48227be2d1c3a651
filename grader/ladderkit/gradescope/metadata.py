"""Work out lateness from Gradescope's submission_metadata.json, and never from the clock."""

import json
from datetime import datetime, timedelta
from pathlib import Path

from ladderkit.judge.scoring import days_late


def lateness(path: Path, grace: timedelta, due: datetime | None = None) -> int | None:
    """Return the days late, or None if the file does not say.

    The deadline is the student's own in Gradescope. If it gives none, it is `due`, or failing
    that the class's.
    """
    try:
        facts = json.loads(path.read_bytes())
        usual = (facts.get("assignment") or {}).get("due_date", "")
        own = [(user.get("assignment") or {}).get("due_date") for user in facts.get("users") or ()]
        # A group has the latest of its members' deadlines.
        deadlines = [_time(day) for day in own if day]
        deadline = max(deadlines) if deadlines else due or _time(usual)
        return days_late(_time(facts["created_at"]), deadline, grace)
    except (OSError, ValueError, KeyError, TypeError, AttributeError):
        return None


def _time(text: str) -> datetime:
    moment = datetime.fromisoformat(text.replace("Z", "+00:00"))
    if moment.tzinfo is None:
        raise ValueError(f"{text} has no zone")
    return moment
