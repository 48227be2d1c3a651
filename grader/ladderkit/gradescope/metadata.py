"""Lateness, from Gradescope's submission_metadata.json and never from the clock."""

import json
from datetime import datetime, timedelta
from pathlib import Path

from ladderkit.judge.scoring import days_late


def lateness(path: Path, grace: timedelta) -> int | None:
    """Days late, or None if the file does not say."""
    try:
        facts = json.loads(path.read_bytes())
        own = [(user.get("assignment") or {}).get("due_date") for user in facts.get("users") or ()]
        # A student's own deadline is their extension. A group has the latest of its members'.
        deadlines = list(filter(None, own)) or [facts["assignment"]["due_date"]]
        return days_late(_time(facts["created_at"]), max(map(_time, deadlines)), grace)
    except (OSError, ValueError, KeyError, TypeError, AttributeError):
        return None


def _time(text: str) -> datetime:
    moment = datetime.fromisoformat(text.replace("Z", "+00:00"))
    if moment.tzinfo is None:
        raise ValueError(f"{text} has no zone")
    return moment
