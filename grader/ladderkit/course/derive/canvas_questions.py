"""Word the questions that only a class taken from Canvas's API can raise."""

from datetime import datetime

from ladderkit.course.derive.questions import WAIT, question, time_key
from ladderkit.course.store.canvas_class import cell_of
from ladderkit.course.store.grade import StaffQuestion

THEIR_PENALTY = "canvas"
POLICY_TURNED_OFF = "Canvas's late policy to be turned off"


def about_an_entered_score(
    student: str, cell: str, ours: float | None, submitted: datetime | None
) -> StaffQuestion:
    """Return the question about a score in Canvas that is not ours, for the work of this time."""
    asks = f"Somebody has entered {cell} in Canvas. Which grade stands?"
    choices = {"keep": "the one in Canvas does", "replace": "ours replaces it"}
    about = student, cell, cell_of(ours), submitted and time_key(submitted)
    return question("entered", about, asks, choices)


def about_a_second_penalty() -> StaffQuestion:
    """Return the question about late work that Canvas would charge for too."""
    asks = "Canvas's late policy takes points off by itself, and so does ours. Which should?"
    choices = {
        WAIT: "ours: turn Canvas's off, and then grade from its address again",
        THEIR_PENALTY: (
            "Canvas's: send scores with no penalty. Canvas ignores the roster's extensions"
        ),
        "both": "both do",
    }
    return question("second penalty", (), asks, choices, is_shared=True)
