"""Hold the instructor's choices, which travel in the zip as options.json."""

from dataclasses import dataclass
from typing import Literal

FILE = "options.json"

Visibility = Literal["visible", "after_due_date", "after_published"]


@dataclass(frozen=True)
class GradescopeOptions:
    """What the instructor chose when they ran `ladderkit gradescope`."""

    format: Literal[1]
    assignment: str
    hidden_results: Visibility = "visible"
    grace_seconds: float = 0
