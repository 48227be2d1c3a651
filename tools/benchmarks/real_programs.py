"""Grade the public Refactory data set's programs, and compare with its course's own verdicts.

    python tools/benchmarks/real_programs.py FOLDER [MESSAGES]

FOLDER holds `question_N/ans` and `question_N/code`, from github.com/githubhuyang/refactory. Each
question is made into an assignment as docs/rules.md describes. MESSAGES first messages, drawn at
random, are printed for reading.
"""

import ast
import random
import sys
import tempfile
from collections import Counter
from pathlib import Path

from ladderkit.assignment.cases import load_cases
from ladderkit.assignment.kit import Kit
from ladderkit.judge.grader import Effort, Grader
from ladderkit.judge.message import first_message, first_to_fix
from ladderkit.sandbox import trusted_runner
from ladderkit.submission.select import Submission

SETTINGS = """format = 1
title = "Exercise"
milestones = ["The functions"]
files.required = ["work.py"]
scoring.rule = "by-group"
limits.seconds = 0.5

[[groups]]
name = "calls"
title = "the course's tests"
points = 10
program = "probes/call.py"
"""
PROBE = """import sys
{given}
import work

call = sys.stdin.read().strip()
print(call, "->", repr(eval(call, globals() | vars(work))))
"""


def write_kit(question, root):
    reference = (question / "code/reference/reference.py").read_text()
    functions = [n for n in ast.parse(reference).body if isinstance(n, ast.FunctionDef)]
    stubs = (
        f"def {f.name}({ast.unparse(f.args)}):\n    raise NotImplementedError\n" for f in functions
    )
    given = "".join(path.read_text() for path in question.glob("code/global.py"))
    files = {
        "starter/own/work.py": "\n".join(stubs),
        "solution/own/work.py": reference,
        "grader/assignments/own/assignment.toml": SETTINGS,
        "grader/assignments/own/probes/call.py": PROBE.format(given=given),
    }
    for path in question.glob("ans/input_*.txt"):
        call = path.read_text().strip()
        answer = path.with_name(path.name.replace("input", "output")).read_text().strip()
        case = f"grader/assignments/own/cases/public/calls/{path.stem[-3:]}"
        files |= {f"{case}.in": call, f"{case}.out": f"{call} -> {answer}\n"}
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
    return Kit(root).assignment("own")


def main(folder, messages=0):
    tally, told = Counter(), []
    for question in sorted(Path(folder).glob("question_*")):
        with tempfile.TemporaryDirectory() as root, trusted_runner([Path(root)]) as runner:
            assignment = write_kit(question, Path(root))
            grader = Grader(assignment, load_cases(assignment), runner)
            for verdict in ("correct", "wrong"):
                for path in sorted(question.glob(f"code/{verdict}/*.py")):
                    work = Submission({"work.py": path.read_bytes()})
                    result = grader.grade(work, effort=Effort(stop_at_failure=True))
                    lead = first_to_fix(result)
                    tally[question.name, verdict, lead.cause if lead else "passes"] += 1
                    if bool(lead) != (verdict == "wrong"):
                        print("differs:", path.name, lead and lead.message)
                    if lead:
                        told.append((path, first_message(result).text()))
    for key, count in sorted(tally.items()):
        print("|", " | ".join(key), "|", count, "|")
    for path, message in random.Random(1).sample(told, int(messages)):
        print(f"\n## {path}\n{message}")


if __name__ == "__main__":
    main(*sys.argv[1:])
