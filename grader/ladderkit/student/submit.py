"""`python submit.py`: check the work, say what it would lose, and write the zip to upload."""

import argparse
import zipfile
from collections.abc import Iterator
from pathlib import Path

from ladderkit.assignment.kit import Assignment, read_part
from ladderkit.errors import GraderError
from ladderkit.judge.feedback import cost, first_to_fix
from ladderkit.student.check import check
from ladderkit.student.folder import surprises
from ladderkit.submission.select import Submission, read_submission
from ladderkit.submission.sources import Source, Unparsed, unwritten_stubs, used_sources
from ladderkit.submission.writeup import read_writeup
from ladderkit.text import printable


def run(assignment: Assignment, home: Path, arguments: list[str]) -> int:
    parser = argparse.ArgumentParser("python submit.py", description="Write the zip to upload.")
    parser.add_argument("--anyway", action="store_true", help="write it despite any problems")
    anyway = parser.parse_args(arguments).anyway
    submission = read_submission(home, assignment.settings, open_zips=False)
    files = assignment.settings.files
    sources = used_sources(submission.files, files.required + files.optional)
    problems = list(_problems(assignment, submission, sources))
    for problem in problems:
        print(printable(f"Problem: {problem}"))
    if problems and not anyway:
        print("No zip was written. Fix these, or use --anyway to hand in what you have.")
        return 1
    warnings = list(_warnings(assignment, submission))
    for line in warnings:
        print(printable(line), flush=True)
    _write_zip(submission, home / f"{assignment.name}-submission.zip")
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


def _warnings(assignment: Assignment, submission: Submission) -> Iterator[str]:
    try:
        result = check(assignment, submission)
    except GraderError as error:  # which must never keep a student from handing in
        yield f"WARNING: this work could not be checked: {error}\n"
        return
    if loss := cost(result, assignment.settings):
        yield f"WARNING: this zip will lose points. {loss}"
        if lead := first_to_fix(result):
            yield f"  The case {lead.name} fails: {lead.summary}."
        if result.style:
            yield "  The style check fails."
        yield "  Run python check.py to see why. You can fix it and run submit.py again.\n"


def _write_zip(submission: Submission, target: Path) -> None:
    held = set(submission.files.values())
    documents = {name: data for name, data in submission.documents.items() if data not in held}
    contents = sorted({**documents, **submission.files}.items())
    with zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in contents:
            archive.writestr(name, content)
    print(f"Wrote {target.name}, which holds:")
    for name, content in contents:
        print(printable(f"  {name} ({len(content):,} bytes)"))
