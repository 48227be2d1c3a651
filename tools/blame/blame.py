"""Measure how often `check.py` shows a line of the faulty function, or accuses another.

    python tools/blame/blame.py [tuning | held-out] [--seed N] [--log FILE]

The right programs are split in two halves. Look only at the tuning half's messages when you change
the diagnosis, so that the other half stays a fair measure.
"""

import argparse
import re
import subprocess
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

from faults import KIT, Fault, faults_in, function_at, right_programs

from ladderkit.export.student_zip import release_files
from ladderkit.export.zips import write_files

FAULTS_A_PROGRAM = {"ladder": 5, "melt": 14}  # about as many in all for each assignment
MOST_LINES = 4
SCREEN = 24
GOAL_SHOWN, GOAL_ACCUSED = 0.85, 0.01
PLACE = r"([\w/]+\.py) line (\d+)"


class Outcome(NamedTuple):
    """What the check said of one fault."""

    fault: Fault
    said: str
    is_shown: bool  # a line of the faulty function is among the first four
    is_line_shown: bool
    accuses: str  # "rightly" or "wrongly" if it singles a line out as the fault, or else ""


def judged(fault, said):
    """Return what a message shows of a fault."""
    files = {**fault.program.files, fault.file: fault.text}
    message = said.partition("\nMilestone")[0]

    def is_faulty(file, line):
        is_same = file == fault.file
        return is_same and function_at(files[file], int(line)) == function_at(
            fault.text, fault.line
        )

    shown = list(dict.fromkeys(re.findall(PLACE, message)))[:MOST_LINES]
    accused = re.findall(rf"(?s)(?:goes\s+wrong\s+here|Look at this).*?{PLACE}", message)
    accuses = ""
    if accused:
        accuses = "rightly" if all(is_faulty(*place) for place in accused) else "wrongly"
    is_shown = any(is_faulty(*place) for place in shown)
    return Outcome(fault, said, is_shown, (fault.file, str(fault.line)) in shown, accuses)


def outcomes_of(program, kit_files, seed):
    """Check a program's faults in a student's folder, until enough of them have failed a case."""
    found = []
    with tempfile.TemporaryDirectory() as folder:
        write_files(kit_files, Path(folder))

        def check(files):
            write_files({name: text.encode() for name, text in files.items()}, Path(folder))
            command = [sys.executable, "check.py"]
            return subprocess.run(command, cwd=folder, capture_output=True, text=True).stdout

        for fault in faults_in(program, seed):
            said = check({**program.files, fault.file: fault.text})
            if re.search("^(Fix this first: (?!the style)|Next step|.*freshly drawn)", said, re.M):
                found.append(judged(fault, said))
            if len(found) == FAULTS_A_PROGRAM[program.assignment]:
                break
    return found


def report(title, outcomes):
    """Print one row of counts."""
    total = len(outcomes)
    shown = sum(outcome.is_shown for outcome in outcomes)
    lines = sum(outcome.is_line_shown for outcome in outcomes)
    accuses = Counter(outcome.accuses for outcome in outcomes)
    print(
        f"{title:18}{total:6}{shown:7} {shown / total:4.0%}{lines:7} {lines / total:4.0%}"
        f"{accuses['rightly']:10}{accuses['wrongly']:10}"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("half", nargs="?", choices=["tuning", "held-out"], default="held-out")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--log", type=Path, help="write each fault and its message to this file")
    given = parser.parse_args()
    running = []
    with ThreadPoolExecutor(2) as pool:
        for name in FAULTS_A_PROGRAM:
            kit_files = release_files(KIT.assignment(name))
            for program in right_programs(name)[given.half == "held-out" :: 2]:
                running.append(pool.submit(outcomes_of, program, kit_files, given.seed))
    outcomes = [outcome for future in running for outcome in future.result()]
    if given.log:
        texts = (
            f"{'SHOWN' if o.is_shown else 'MISSED'} {o.accuses} {o.fault}\n{o.said}"
            for o in outcomes
        )
        given.log.write_text("\n".join(texts))
    print(f"{len(running)} programs      function shown   line shown   accused: rightly, wrongly")
    for name in FAULTS_A_PROGRAM:
        report(name, [o for o in outcomes if o.fault.program.assignment == name])
    for kind in sorted({outcome.fault.kind for outcome in outcomes}):
        report(kind, [outcome for outcome in outcomes if outcome.fault.kind == kind])
    report("all", outcomes)
    longest = max(outcome.said.count("\n") for outcome in outcomes)
    print(f"The longest output has {longest} lines.")
    shown = sum(outcome.is_shown for outcome in outcomes) / len(outcomes)
    wrongly = sum(outcome.accuses == "wrongly" for outcome in outcomes) / len(outcomes)
    return 0 if shown >= GOAL_SHOWN and wrongly <= GOAL_ACCUSED and longest <= SCREEN else 1


if __name__ == "__main__":
    sys.exit(main())
