"""Decide the verdict on one run. This happens outside the student's process."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from ladderkit.assignment.kit import Assignment
from ladderkit.assignment.settings import Group
from ladderkit.diagnosis import causes, path_faults
from ladderkit.diagnosis.causes import Accepted, Check, Finding, WrongOutput
from ladderkit.diagnosis.code import OwnCode
from ladderkit.diagnosis.crash_kinds import ErrorKind
from ladderkit.diagnosis.crashes import exit_place, explain_crash, refusal
from ladderkit.diagnosis.loops import explain_memory, explain_timeout
from ladderkit.errors import GraderError
from ladderkit.judge.results import Verdict
from ladderkit.running.runner import Job, Run
from ladderkit.text import counted, excerpt, output_lines

FLOOD_LINES = 8
FLOOD_BYTES = 2000
_AN_OBJECT = re.compile(r" at 0x|(^|\s)(\[|\(|\{|deque\()['<]")


def judge_ending(
    job: Job, run: Run, stderr: str, code: OwnCode, kinds: Sequence[ErrorKind] = ()
) -> tuple[Verdict, Finding] | None:
    """Return the verdict and the finding for a run, or None if it ended normally."""
    limit = counted(round(job.seconds, 2), "second")
    given = b" ".join([job.stdin, *job.files.values()])
    if run.stop == "timeout":
        return "timeout", explain_timeout(stderr, limit, given, code)
    if run.stop == "blocked":
        return "timeout", causes.BLOCKED.found(f"It was idle for more than {limit}.")
    if run.stop == "memory":
        return "memory", explain_memory(stderr, job.memory_mb, given, code)
    if run.stop == "flood":
        head = excerpt(output_lines(run.stdout[:FLOOD_BYTES])[:FLOOD_LINES], FLOOD_LINES)
        message = f"It printed more than {job.output_bytes // 1024:,} KB, beginning:\n{head}"
        return "flood", causes.FLOOD.found(message)
    if run.status != 0:
        finding = explain_crash(stderr, run.status, code, kinds)
        if finding.cause is causes.OUT_OF_MEMORY:
            return "memory", finding
        return "crash", finding
    return None


def judge_output(output: WrongOutput, run: Run, check: Check | None) -> Finding | None:
    """Return what is wrong with output that is not the golden, or None if the check accepts it."""
    opinion = check(output) if check else None
    if isinstance(opinion, Accepted):
        return None
    unseen = _unseen_difference(output, run)
    if opinion:
        return opinion.explained_by(unseen)
    return unseen or causes.plain_difference(output.expected, output.lines)


def explain_output(finding: Finding, output: WrongOutput, code: OwnCode) -> Finding | None:
    """Return a better explanation of wrong output from the source and the run's notes, if any."""
    if finding.cause in (causes.NOT_TEXT, causes.INVISIBLE):
        return None
    unexpected = set(output.lines).difference(output.expected)
    if finding.cause is path_faults.WRONG_FORMAT and any(map(_AN_OBJECT.search, unexpected)):
        return replace(finding, cause=causes.PRINTS_AN_OBJECT)
    is_probed = output.case.group.program not in code.trees
    if (place := exit_place(output.stderr, code)) and (is_probed or not output.lines):
        message = f"It ended before the answer was complete, by this call:{code.quoted(place)}"
        return causes.ENDED_EARLY.found(message, safe=f"The call is at {place}.")
    # A program may swallow a refusal and carry on, so that it is not always the cause.
    if refused := refusal(output.stderr, code):
        cause = finding.cause if output.lines else refused.cause
        return Finding(cause, f"{finding.message} {refused.message}", finding.diff)
    return None


def _unseen_difference(output: WrongOutput, run: Run) -> Finding | None:
    """Return a fault in the output that the student could not see by looking at it, if any."""
    if not _is_text(run.stdout):
        return causes.NOT_TEXT.found("The output has bytes that are not UTF-8.")
    if _without_blanks(output.lines) == _without_blanks(output.expected):
        difference = causes.plain_difference(output.expected, output.lines)
        return causes.INVISIBLE.found(difference.message)
    return None


def _is_text(data: bytes) -> bool:
    try:
        data.decode("utf-8")
    except UnicodeDecodeError:
        return False
    return True


def _without_blanks(lines: list[str]) -> list[str]:
    """Return the lines without spaces and unprintable characters, and drop the empty ones."""
    marks = ("".join(filter(str.isprintable, line)).replace(" ", "") for line in lines)
    return [line for line in marks if line]


def check_for(assignment: Assignment, group: Group) -> Check | None:
    """Return the function of rules/checks.py that a group names, if it names one."""
    if not group.check:
        return None
    checks: Mapping[str, Check] = {}
    if assignment.has_rules("checks"):
        checks = assignment.rules("checks").CHECKS
    if group.check not in checks:
        raise GraderError(
            f"group {group.name!r} names the check {group.check!r}, "
            f"but rules/checks.py has only {', '.join(checks) or 'none'}"
        )
    return checks[group.check]


def error_kinds(assignment: Assignment) -> Sequence[ErrorKind]:
    """Return the assignment's own wording for errors, such as those of its provided files."""
    if not assignment.has_rules("checks"):
        return ()
    return getattr(assignment.rules("checks"), "ERROR_KINDS", ())
