"""Define `ladderkit check`, which grades one submission."""

import functools
import json
import shlex
import signal
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

import click

from ladderkit.assignment.cases import Case, find_case, load_cases
from ladderkit.assignment.locate import describe, find_kit
from ladderkit.cli.options import assignment_argument, isolation_option, kit_option, open_assignment
from ladderkit.judge.fairness.timing import try_fairly
from ladderkit.judge.feedback import feedback, replay_text
from ladderkit.judge.grader import Grader
from ladderkit.judge.results import Result
from ladderkit.judge.scoring import score
from ladderkit.judge.workbench import Workbench
from ladderkit.sandbox import Isolation, choose, open_runner, prepare
from ladderkit.staff_files import staff_text
from ladderkit.student.show import PAGE, save_example
from ladderkit.student.show import show as write_page
from ladderkit.submission.select import read_submission
from ladderkit.text import printable


@click.command()
@assignment_argument
@click.argument("path", type=Path)
@click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
@click.option("--public", is_flag=True, help="Run the public cases only.")
@click.option("--case", "case_name", metavar="NAME", help="Replay one case in full.")
@click.option("--show", is_flag=True, help=f"Write the student's {PAGE} in this folder.")
@click.option("--student", metavar="ID", help="PATH is a graded folder: replay this student.")
@isolation_option
@kit_option
def check(
    name: str,
    path: Path,
    as_json: bool,
    public: bool,
    case_name: str | None,
    show: bool,
    student: str | None,
    isolation: Isolation,
    kit: Path | None,
) -> None:
    """Grade one folder or zip. The output shows hidden cases, so it is not for students.

    Exit status: 0 if every required case and the style pass, 1 if not, 2 if it could not grade.
    """
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that it tidies up
    if student:
        from ladderkit.course.replay import as_graded  # slow to import, and seldom needed

        scratch = click.get_current_context().with_resource(tempfile.TemporaryDirectory())
        graded = as_graded(path, name, student, Path(scratch), find_kit(kit) if kit else None)
        assignment, submission = graded.assignment, graded.submission
        if isolation == "auto" and graded.result.confinement == "wasm":
            isolation = "wasm"
    else:
        assignment = open_assignment(find_kit(kit, [path]), name)
        submission = read_submission(path, assignment.settings)
    cases = [case for case in load_cases(assignment) if not (public and case.hidden)]
    chosen = choose(isolation)
    prepare(chosen, functools.partial(click.echo, err=True))
    opener = functools.partial(open_runner, [assignment.kit.root, path], chosen)
    with opener() as runner:
        click.echo(printable(graded.kit if student else describe(assignment.kit)), err=as_json)
        scale = graded.result.time_scale if student else None
        grader = Grader(assignment, cases, runner, scale, public, staff_text, opener)
        if case_name:
            sys.exit(_replay(find_case(cases, case_name), grader.workbench(submission), as_json))
        result = grader.grade(submission, path.resolve().name.removesuffix(".zip"))
        asides = []
        if show:
            asides.append(write_page(grader.workbench(submission), result, cases, Path(PAGE)))
    if result.counterexample and show:
        asides.append(f"Saved in this folder: {save_example(result.counterexample, Path())}")
    elif not as_json:
        result = _without_saved_files(result)
    named = ["--kit", str(kit)] if kit else []
    if student:
        result = score(
            replace(result, student=graded.result.student),
            assignment.settings,
            graded.circumstances,
        )
        named += ["--student", student]
    replay = shlex.join(["ladderkit", "check", name, str(path), *named, "--case"])
    text = result.to_json() if as_json else feedback(result, assignment.settings, replay, asides)
    click.echo(text.rstrip("\n"))
    if student and not public:
        verb = "is" if graded.result.score == result.score else "DIFFERS from"
        click.echo(f"This {verb} the stored score, {graded.result.score:g}.", err=as_json)
    sys.exit(0 if result.passed else 1)


def _replay(case: Case, bench: Workbench, as_json: bool) -> int:
    """Print one run of a case in full, and return the exit status."""
    ran = try_fairly(case, bench)
    click.echo(json.dumps(ran, default=vars) if as_json else replay_text(case, ran))
    return 1 if ran.failed else 0


def _without_saved_files(result: Result) -> Result:
    """Replace a counterexample's command, which would need files that are not there."""
    if not result.counterexample:
        return result
    command = f"add --show to this command, to save its files and {PAGE} here"
    return replace(result, counterexample=replace(result.counterexample, command=command))
