"""Decide the verdict on one run. This happens outside the student's process."""

from collections.abc import Collection

from ladderkit.diagnosis import causes
from ladderkit.diagnosis.causes import Accepted, Check, Finding, WrongOutput
from ladderkit.diagnosis.crashes import explain_crash, where_stopped
from ladderkit.judge.results import Verdict
from ladderkit.running.runner import Job, Run
from ladderkit.text import counted, excerpt, output_lines

FLOOD_LINES = 8
FLOOD_BYTES = 2000


def judge_ending(
    job: Job, run: Run, stderr: str, own_files: Collection[str]
) -> tuple[Verdict, Finding] | None:
    """The verdict on a run that did not end normally."""
    limit = counted(round(job.seconds, 2), "second")
    if run.stop == "timeout":
        message = f"It needed more than {limit} of CPU time, its limit on this computer."
        return "timeout", causes.TOO_SLOW.found(message + where_stopped(stderr, own_files))
    if run.stop == "blocked":
        return "timeout", causes.BLOCKED.found(f"It was idle for more than {limit}.")
    if run.stop == "memory":
        return "memory", causes.OUT_OF_MEMORY.found(f"It needed more than {job.memory_mb} MB.")
    if run.stop == "flood":
        head = excerpt(output_lines(run.stdout[:FLOOD_BYTES])[:FLOOD_LINES], FLOOD_LINES)
        message = f"It printed more than {job.output_bytes // 1024:,} KB, beginning:\n{head}"
        return "flood", causes.FLOOD.found(message)
    if run.status != 0:
        finding = explain_crash(stderr, run.status, own_files)
        return "memory" if finding.cause is causes.OUT_OF_MEMORY else "crash", finding
    return None


def judge_output(
    output: WrongOutput, run: Run, refused: Finding | None, check: Check | None
) -> Finding | None:
    """What is wrong with the output, or None if it is right."""
    expected = output.expected
    if output.lines == expected:
        return None
    opinion = check(output) if check else None
    if isinstance(opinion, Accepted):
        return None
    if not _is_text(run.stdout):
        return causes.NOT_TEXT.found("The output has bytes that are not UTF-8.")
    if _inked(output.lines) == _inked(expected):
        return causes.INVISIBLE.found(causes.plain_difference(expected, output.lines).message)
    finding = opinion or causes.plain_difference(expected, output.lines)
    # A program may swallow a refusal and carry on, so that it is not always the cause.
    if refused:
        cause = finding.cause if output.lines else refused.cause
        return Finding(cause, f"{finding.message} {refused.message}", finding.diff)
    return finding


def _is_text(data: bytes) -> bool:
    try:
        data.decode("utf-8")
    except UnicodeDecodeError:
        return False
    return True


def _inked(lines: list[str]) -> list[str]:
    """The lines as an eye would take them."""
    marks = ("".join(filter(str.isprintable, line)).replace(" ", "") for line in lines)
    return [line for line in marks if line]
