"""`python submit.py`: check the work, say what it would lose, and write the zip to upload."""

import argparse
import sys
import zipfile
from collections.abc import Iterator
from pathlib import Path

from ladderkit.assignment.cases import load_cases
from ladderkit.assignment.kit import Assignment, read_part
from ladderkit.assignment.release import read_release_name
from ladderkit.errors import GraderError
from ladderkit.judge.feedback import cost
from ladderkit.judge.message import first_to_fix
from ladderkit.judge.results import Result
from ladderkit.student.check import check, surprises
from ladderkit.submission import own_check
from ladderkit.submission.own_check import OwnCheck
from ladderkit.submission.select import Submission, read_submission
from ladderkit.submission.sources import Source, Unparsed, unwritten_stubs, used_sources
from ladderkit.submission.writeup import read_writeup
from ladderkit.text import printable


def run(assignment: Assignment, home: Path, arguments: list[str]) -> int:
    """Check the work in `home`, write the zip to upload, and return the exit status."""
    parser = argparse.ArgumentParser("python submit.py", description="Write the zip to upload.")
    parser.add_argument("--anyway", action="store_true", help="write it despite any problems")
    anyway = parser.parse_args(arguments).anyway
    submission = read_submission(home, assignment.settings, open_zips=False)
    sources = used_sources(submission.files, assignment.settings.files.code)
    problems = list(_problems(assignment, submission, sources))
    for problem in problems:
        print(printable(f"Problem: {problem}"))
    if problems and not anyway:
        print("No zip was written. Fix these, or use --anyway to hand in what you have.")
        return 1
    result, warnings = _try_it(assignment, submission)
    for line in warnings:
        print(printable(line), flush=True)
    record = _own_check(assignment, submission, sources, result)
    _write_zip(submission, record, home / f"{assignment.name}-submission.zip")
    stubs = [stub for s in sources if isinstance(s, Source) for stub in unwritten_stubs(s)]
    remarks = [*submission.flags, *surprises(assignment, submission, home)]
    for remark in remarks + [f"not written yet: {stub}" for stub in stubs]:
        print(printable(f"Note: {remark}"))
    print(f"Checksum {submission.checksum}. Your feedback will repeat it, so note it down.")
    print("Nothing has been sent: upload that zip to your course's site.")
    if warnings:
        print("First read the WARNING above.")
    return 0


def _problems(
    assignment: Assignment, submission: Submission, sources: list[Source | Unparsed]
) -> Iterator[str]:
    """Yield what stops the zip: a missing file, invalid Python, or an unfilled write-up."""
    for name in assignment.settings.files.required:
        if name not in submission.files:
            yield f"{name} is missing"
    for source in sources:
        if isinstance(source, Unparsed):
            yield f"{source.name} line {source.line} is not valid Python: {source.reason}"
    if rule := assignment.settings.writeup:
        writeup = read_writeup(submission, read_part(assignment.starter / rule.file), rule)
        if writeup.unfilled:
            yield f"{rule.file} has nothing for: {', '.join(writeup.unfilled)}"


def _try_it(assignment: Assignment, submission: Submission) -> tuple[Result | None, list[str]]:
    """Return the result of the public check, or None if it could not run, and warnings to print."""
    try:
        result = check(assignment, submission)
    except GraderError as error:  # a fault of the checker must not stop them handing in
        return None, [f"WARNING: this work could not be checked: {error}\n"]
    return result, list(_warnings(assignment, result))


def _warnings(assignment: Assignment, result: Result) -> Iterator[str]:
    """Yield the lines of a warning, if the work would lose points."""
    if loss := cost(result, assignment.settings):
        yield f"WARNING: this zip will lose points. {loss}"
        if lead := first_to_fix(result):
            yield f"  The case {lead.name} fails: {lead.summary}."
        if result.style:
            yield "  The style check fails."
        yield "  Run python check.py to see why. You can fix it and run submit.py again.\n"


def _own_check(
    assignment: Assignment,
    submission: Submission,
    sources: list[Source | Unparsed],
    result: Result | None,
) -> OwnCheck:
    """Return the record that tells the grader what parsed and passed on the student's Python."""
    passed = {case.name for case in (result.cases if result else ()) if case.verdict == "pass"}
    cases = load_cases(assignment) if passed else []
    return OwnCheck(
        format=1,
        python=f"{sys.version_info.major}.{sys.version_info.minor}",
        code=own_check.code_digest(submission.files),
        parsed=tuple(source.name for source in sources if isinstance(source, Source)),
        passed=tuple(own_check.case_key(case) for case in cases if case.name in passed),
        release=read_release_name(assignment.kit),
    )


def _write_zip(submission: Submission, record: OwnCheck, target: Path) -> None:
    """Write the zip, with the record of the student's own check, and print what it holds."""
    held = set(submission.files.values())
    documents = {name: data for name, data in submission.documents.items() if data not in held}
    contents = sorted({**documents, **submission.files}.items())
    with zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in contents:
            archive.writestr(name, content)
        archive.writestr(own_check.FILE, record.to_json())
    print(f"Wrote {target.name}, which holds:")
    for name, content in contents:
        print(printable(f"  {name} ({len(content):,} bytes)"))
    print(f"  {own_check.FILE} (tells the grader that you have Python {record.python})")
