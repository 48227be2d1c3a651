"""Try a student's zip as a student would, with the reference as their work."""

import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Mapping
from pathlib import Path

from ladderkit.assignment.cases import Case, load_cases
from ladderkit.assignment.kit import Assignment, read_part
from ladderkit.diagnosis.causes import ACCEPTED, WrongOutput
from ladderkit.errors import KitError
from ladderkit.export.zips import write_files
from ladderkit.judge.message import first_to_fix
from ladderkit.judge.results import Result
from ladderkit.judge.verdicts import check_for
from ladderkit.submission.select import read_submission
from ladderkit.submission.sources import Source, is_provided, parse, unwritten_stubs
from ladderkit.text import output_lines

_NO_SAMPLE = "Make rules/sample.py and rules/trials.py agree with it, or release with --no-sample"


def try_the_zip(assignment: Assignment, files: Mapping[str, bytes]) -> list[str]:
    """Try the zip's check and sample commands, and return any warnings.

    Raises KitError if the zip would fail right work, mislead, or give an answer away.
    """
    reference = read_submission(assignment.solution, assignment.settings)
    with tempfile.TemporaryDirectory() as scratch:
        home = Path(scratch, "zip")
        write_files({**files, **reference.files}, home)
        try:
            warnings = list(_check_the_reference(assignment, home))
            if "sample.py" in files:
                warnings += _check_the_sample(assignment, home)
            _refuse_solved_scripts(assignment, home)
        except KitError as error:
            places = "|".join(re.escape(str(p)) for p in (home.parent.resolve(), home.parent))
            # That is the zip's folder, or the copy of its grader's file in the cache beside it.
            reason = re.sub(rf"({places}).(zip|ladderkit.checks[-\d]*.\w+)", "the zip", str(error))
            raise KitError(f"no zip was written, because {reason}") from None
    return warnings


def _run(
    home: Path, command: list[str], stdin: bytes = b""
) -> "subprocess.CompletedProcess[bytes]":
    # As on a student's computer, there is no installed copy of the package to fall back on.
    python = [sys.executable, "-S", "-X", "utf8"]
    # The commands keep their cache in one of these, and it should go when the trial ends.
    env = os.environ | dict.fromkeys(("TMPDIR", "LOCALAPPDATA"), str(home.parent))
    return subprocess.run([*python, *command], input=stdin, capture_output=True, cwd=home, env=env)


def _last_words(done: "subprocess.CompletedProcess[bytes]") -> str:
    """Return the last line that a command wrote to its standard error."""
    return done.stderr.decode(errors="replace").strip().rpartition("\n")[2]


def _check(home: Path) -> Result:
    """Return what check.py makes of the work in this folder."""
    done = _run(home, ["check.py", "--json"])
    if not done.stdout:
        raise KitError(f"its check.py does not work: {_last_words(done)}")
    return Result.from_json(done.stdout.decode())


def _refuse_solved_scripts(assignment: Assignment, home: Path) -> None:
    """Raise KitError if a starter's file has no stub, and can stand in for the reference's.

    `home` holds the zip, with the reference laid over it.
    """
    settings = assignment.settings
    for name in settings.files.code:
        starter = read_part(assignment.starter / name)
        source = parse(name, starter)
        assert isinstance(source, Source)  # or the zip would not have been made
        if is_provided(source.tree) or any(unwritten_stubs(source)):
            continue
        reference = (home / name).read_bytes()
        write_files({name: starter}, home)
        groups = {group.name for group in settings.groups if name in settings.needed_by(group)}
        verdicts = {
            case.verdict for case in _check(home).cases if case.group in groups and not case.voided
        }
        if verdicts == {"pass"}:
            raise KitError(
                f"{assignment.starter / name} passes its cases as it is, so it may be an answer. "
                'If students are meant to have it, begin its docstring with "Provided"'
            )
        write_files({name: reference}, home)


def _check_the_reference(assignment: Assignment, home: Path) -> Iterator[str]:
    """Run check.py on the reference. Raise KitError if it fails, and yield any style warning."""
    result = _check(home)
    if case := first_to_fix(result):
        raise KitError(
            f"the reference fails the public case {case.name} ({case.summary}). To see why: "
            f"ladderkit check {assignment.name} {assignment.solution}"
        )
    if example := result.counterexample:
        raise KitError(
            f"its check.py faults the reference on a fresh puzzle: {example.message} {_NO_SAMPLE}"
        )
    if result.style:
        yield f"The reference fails the style check: {result.style[0].message}"


def _check_the_sample(assignment: Assignment, home: Path) -> Iterator[str]:
    """Run sample.py on the public cases, and yield a warning at the first that it gets wrong.

    For a case that the sample is surely meant to answer, raise KitError instead.
    """
    public = (case for case in load_cases(assignment) if not case.hidden)
    cases = [case for case in public if not case.group.program.startswith("probes/")]
    has_one_program = len({case.group.program for case in cases}) == 1
    voided = {void.case for void in assignment.settings.void}
    for case in cases:
        if case.name in voided:
            continue
        if problem := _sample_problem(assignment, case, home):
            if case.group.search or (has_one_program and not case.group.args):
                raise KitError(f"{problem}. {_NO_SAMPLE}")
            # A course's own sample need not take the arguments that its cases do.
            yield f"Check the sample: {problem}."
            return


def _sample_problem(assignment: Assignment, case: Case, home: Path) -> str:
    """Return what is wrong with sample.py's answer to a case, or "" if it is right."""
    write_files(case.files, home)
    done = _run(home, ["sample.py", *case.group.args], case.input)
    if done.returncode:
        return f"sample.py fails on {case.name} ({_last_words(done)})"
    output = WrongOutput(case, output_lines(done.stdout), lambda _: None)
    check = check_for(assignment, case.group)
    is_right = output.lines == output.expected or (check and check(output) is ACCEPTED)
    return "" if is_right else f"sample.py contradicts the golden of {case.name}"
