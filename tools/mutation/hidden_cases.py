"""cosmic-ray's test command: hidden_cases.py KIT ASSIGNMENT FOLDER. Exits 1 at a first failure."""

import sys
from pathlib import Path

from ladderkit.assignment.cases import load_cases
from ladderkit.assignment.kit import Kit
from ladderkit.judge.grader import Grader
from ladderkit.sandbox import trusted_runner
from ladderkit.submission.select import read_submission

kit, name, folder = sys.argv[1:]
assignment = Kit(Path(kit)).assignment(name)
with trusted_runner([assignment.kit.root]) as runner:
    mutant = read_submission(Path(folder), assignment.settings)
    bench = Grader(assignment, [], runner).workbench(mutant)
    sys.exit(any(case.hidden and bench.try_case(case).failed for case in load_cases(assignment)))
