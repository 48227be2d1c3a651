"""What a student's own check says first."""

from ladderkit.judge.grader import Effort, Grader
from ladderkit.judge.message import first_message
from support import KIT, cases_of


def checked(runner, name, work, *groups):
    """The result of the public cases whose names begin so, as far as the first failure."""
    cases = [c for c in cases_of(name) if not c.hidden and c.name.startswith(groups)]
    effort = Effort(stop_at_timeout=True, stop_at_group=True)
    return Grader(KIT.assignment(name), cases, runner, public_only=True).grade(work, effort=effort)


def told(runner, name, work, *groups):
    """The first message, on one line."""
    return " ".join(first_message(checked(runner, name, work, *groups)).text().split())
