"""Write every golden from the reference, and the hidden inputs that a seed makes."""

import contextlib
import functools
import hashlib
import json
from collections.abc import Callable, Collection
from dataclasses import dataclass, field, replace
from pathlib import Path

from ladderkit.assignment.cases import ATTACHMENTS, Case, case_path, load_cases
from ladderkit.assignment.kit import Assignment
from ladderkit.authoring.generators import generate_cases
from ladderkit.diagnosis.causes import ACCEPTED, WrongOutput
from ladderkit.errors import KitError
from ladderkit.judge.grader import check_groups
from ladderkit.judge.hooks import load_rules
from ladderkit.judge.lanes import Lanes
from ladderkit.judge.workbench import Workbench
from ladderkit.records import build
from ladderkit.running.calibrate import time_scale
from ladderkit.running.runner import Runner
from ladderkit.sandbox import trusted_runner
from ladderkit.submission.select import read_submission
from ladderkit.text import counted, output_lines

SEED_RECORD = "cases/drawn.json"
_INPUTS = (".in", *ATTACHMENTS)


@dataclass(frozen=True)
class SeedRecord:
    format: int = 1
    seed: int | None = None
    cases: dict[str, str] = field(default_factory=dict)  # a hash of each, as it was drawn


@dataclass(frozen=True)
class Written:
    goldens: int
    changed: list[str]
    drawn: int = 0


def write_cases(
    assignment: Assignment,
    seed: int | None = None,
    say: Callable[[str], None] = lambda _: None,
    spared: Collection[str] = (),
) -> Written:
    """Nothing is written unless the reference and any second solver agree on every case.

    No case that is named in `spared` is drawn anew. `say` is told of the progress.
    """
    cases = load_cases(assignment, goldens=False)
    check_groups(assignment, cases)
    replaced: list[Case] = []
    drawn: list[Case] = []
    if seed is not None:
        record = read_record(assignment).cases
        replaced = [
            case
            for case in cases
            if case.hidden
            and case.name not in spared
            and record.get(case.name) == _hash(assignment, case)  # or the instructor has edited it
        ]
        cases = [case for case in cases if case not in replaced]
        taken = {*spared, *(case.name for case in cases)}
        if voided := [v.case for v in assignment.settings.void if v.case not in taken]:
            raise KitError(f"{voided[0]} would be drawn anew: remove its [[void]] entry first")
        say(f"{assignment.settings.title}: drawing hidden cases ...")
        drawn = [case for case in generate_cases(assignment, str(seed)) if case.name not in taken]
        check_groups(assignment, drawn)
    count = counted(len(cases + drawn), "case")
    say(f"{assignment.settings.title}: running the reference on {count} ...")
    goldens = _reference_outputs(assignment, cases + drawn)
    for case in replaced:
        for suffix in (*_INPUTS, ".out"):
            case_path(assignment, case, suffix).unlink(missing_ok=True)
    for case in drawn:
        write_inputs(assignment, case)
    if seed is not None:
        hashes = {case.name: _hash(assignment, case) for case in drawn} | {
            name: old
            for name, old in record.items()
            if name in spared or name.partition("/")[0] in assignment.disabled
        }
        text = json.dumps(vars(SeedRecord(1, seed, hashes)), indent=1) + "\n"
        _write(assignment.folder / SEED_RECORD, text.encode())
    changed = [
        case.name
        for case in cases + drawn
        if _write(case_path(assignment, case, ".out"), goldens[case.name]) and case not in drawn
    ]
    return Written(len(goldens), changed, len(drawn))


def write_inputs(assignment: Assignment, case: Case) -> None:
    shared = (assignment.kit.data / case.group.words).read_bytes() if case.group.words else None
    _write(case_path(assignment, case, ".in"), case.input)
    for name, content in case.files.items():
        if content != shared:
            _write(case_path(assignment, case, Path(name).suffix), content)


def read_record(assignment: Assignment) -> SeedRecord:
    path = assignment.folder / SEED_RECORD
    try:
        return build(SeedRecord, json.loads(path.read_bytes()) if path.exists() else {})
    except (ValueError, KitError):
        raise KitError(f"{path} is damaged, so drawn cases cannot be told from yours") from None


def _hash(assignment: Assignment, case: Case) -> str:
    paths = [case_path(assignment, case, suffix) for suffix in _INPUTS]
    contents = [path.read_bytes() for path in paths if path.exists()]
    return hashlib.sha256(b"\0".join(contents)).hexdigest()[:16]


def _reference_outputs(assignment: Assignment, cases: list[Case]) -> dict[str, bytes]:
    reference = read_submission(assignment.solution, assignment.settings)

    def output(case: Case, bench: Workbench) -> bytes:
        run = bench.run(job := bench.job(case))
        if ending := bench.ending(job, run):
            raise KitError(f"the reference fails on {case.name}: {ending[1].message}")
        return run.stdout.replace(b"\r\n", b"\n")

    def bench_in(runner: Runner) -> Workbench:
        return Workbench(assignment, runner, reference, time_scale())

    outputs = {}
    new_runner = functools.partial(trusted_runner, [assignment.kit.root])
    with new_runner() as first, contextlib.closing(Lanes(bench_in, first, new_runner)) as lanes:
        running = [lanes.submit(functools.partial(output, case)) for case in cases]
        for case, ran in zip(cases, running, strict=True):
            outputs[case.name] = ran.result()
            if problem := solver_objection(assignment, case, outputs[case.name]):
                raise KitError(problem)
    return outputs


def solver_objection(assignment: Assignment, case: Case, golden: bytes) -> str:
    """Why the independent solver would not take this golden as right; "" if it would."""
    try:
        if (due := load_rules(assignment).expected_output(case)) is None:
            return ""
        lines, check = output_lines(golden), load_rules(assignment).check_for(case.group)
        attempt = WrongOutput(replace(case, expected=due.encode()), lines, lambda _: None)
        if lines == attempt.expected or (check and check(attempt) is ACCEPTED):
            return ""
    except (KitError, LookupError, ValueError) as error:
        return f"the independent solver cannot answer {case.name}: {error}"
    return f"the golden of {case.name} differs from the independent solver's answer"


def _write(path: Path, content: bytes) -> bool:
    """Returns whether the file changed."""
    if path.exists() and path.read_bytes() == content:
        return False
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)
    return True
