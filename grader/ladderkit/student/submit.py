"""`python submit.py`: check that the work is all there, and write the zip to upload."""

import argparse
import zipfile
from collections.abc import Iterator
from pathlib import Path

from ladderkit.judge.assignment import Assignment
from ladderkit.judge.grader import writeup_of
from ladderkit.judge.sources import Source, Unparsed, unwritten_stubs, used_sources
from ladderkit.judge.style import check_style
from ladderkit.judge.submission import Submission, read_submission
from ladderkit.judge.text import printable
from ladderkit.student.folder import surprises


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
    target = home / f"{assignment.name}-submission.zip"
    with zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in sorted(submission.files.items()):
            archive.writestr(name, content)
    print(f"Wrote {target.name}, which holds:")
    for name, content in sorted(submission.files.items()):
        print(printable(f"  {name} ({len(content):,} bytes)"))
    parsed = [source for source in sources if isinstance(source, Source)]
    stubs = [stub for source in parsed for stub in unwritten_stubs(source)]
    remarks = [*submission.flags, *surprises(assignment, submission, home)]
    remarks += [f"not written yet: {stub}" for stub in stubs]
    if check_style(parsed, assignment.settings.style):
        remarks.append("the style check fails, which costs points. Run check.py to see why.")
    for remark in remarks:
        print(printable(f"Note: {remark}"))
    print(f"Checksum {submission.checksum}. Your feedback will repeat it, so note it down.")
    print("Nothing has been sent: upload that zip to your course's site.")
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
    rule, writeup = assignment.settings.writeup, writeup_of(submission, assignment)
    if rule and writeup and writeup.unfilled:
        yield f"{rule.file} has nothing for: {', '.join(writeup.unfilled)}"
