"""Grade the submission in Gradescope's folder, which is the one argument."""

import json
import os
import sys
import traceback
from datetime import timedelta
from pathlib import Path

from ladderkit.assignment.cases import load_cases
from ladderkit.assignment.kit import Kit
from ladderkit.errors import SubmissionError
from ladderkit.gradescope import options, results
from ladderkit.gradescope.metadata import lateness
from ladderkit.judge.feedback import feedback
from ladderkit.judge.grader import Grader
from ladderkit.judge.scoring import Circumstances, score
from ladderkit.pythons.mismatch import OtherComputer, OtherPython
from ladderkit.records import build
from ladderkit.sandbox import open_runner
from ladderkit.submission.select import read_submission


def main(root: Path) -> None:
    """Grade the submission and write results/results.json, which says why if there is no grade."""
    try:
        page = _grade(root)
    except SubmissionError as error:
        page = results.not_graded(f"{error}. Put that right and submit again.")
    except OtherPython as error:
        page = results.not_graded(
            f"{error.problem}, and this grader has Python {error.here}. Write that in a way "
            f"that {error.here} also allows, and submit again. If you cannot, tell your instructor."
        )
    except OtherComputer as error:
        page = results.not_graded(
            f"{error.problem}. This grader runs Linux. Take out whatever needs your own computer, "
            "and submit again. If you cannot, tell your instructor."
        )
    except Exception:
        traceback.print_exc()  # for the staff alone, since it may name a hidden case
        page = results.not_graded("the grader failed. Please tell your instructor.")
    partial = root / "results" / "results.partial"
    partial.write_text(json.dumps(page, indent=1), encoding="utf-8")
    os.replace(partial, partial.with_suffix(".json"))


def _grade(root: Path) -> results.Json:
    """Grade the submission, print the staff's log, and return the contents of results.json."""
    source, metadata = root / "source", root / "submission_metadata.json"
    secrets = [source, root / "results", root / "submission", metadata]
    # Without Landlock, these permissions are all that keeps a program from the answers.
    for path in filter(Path.exists, secrets):
        path.chmod(0o700 if path.is_dir() else 0o600)
    chosen = build(options.GradescopeOptions, json.loads((source / options.FILE).read_bytes()))
    assignment = Kit(source).assignment(chosen.assignment)
    settings = assignment.settings
    submission = read_submission(root / "submission", settings)
    cases = load_cases(assignment)
    with open_runner(secrets, fall_back_to_user=True) as runner:
        result = Grader(assignment, cases, runner).grade(submission)
        early = None
        if chosen.hidden_results != "visible":
            # The public cases are graded apart, so that early feedback reveals no hidden result.
            public = [case for case in cases if not case.hidden]
            early = Grader(assignment, public, runner, public_only=True).grade(submission)
    days = lateness(metadata, timedelta(seconds=chosen.grace_seconds), settings.late.deadline)
    result = score(result, settings, Circumstances(days_late=days or 0))
    print(f"Confinement: {result.confinement}\n\n{feedback(result, settings)}")
    return results.graded(result, settings, chosen.hidden_results, days is not None, early)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
