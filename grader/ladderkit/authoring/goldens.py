"""Write every golden from the reference, and the hidden inputs that a seed makes."""

import hashlib
import json
from dataclasses import dataclass, replace
from pathlib import Path

from ladderkit.assignment.cases import ATTACHMENTS, Case, case_path, load_cases
from ladderkit.assignment.kit import Assignment
from ladderkit.authoring.generators import generate_cases
from ladderkit.diagnosis.causes import ACCEPTED, WrongOutput
from ladderkit.errors import KitError
from ladderkit.judge.grader import check_groups
from ladderkit.judge.hooks import load_rules
from ladderkit.judge.workbench import Workbench
from ladderkit.running.calibrate import time_scale
from ladderkit.sandbox import trusted_runner
from ladderkit.submission.select import read_submission
from ladderkit.text import output_lines

SEED_RECORD = "cases/drawn.json"  # the seed, and a hash of each case as it was drawn
_INPUTS = (".in", *ATTACHMENTS)


@dataclass(frozen=True)
class Written:
    goldens: int
    changed: list[str]
    drawn: int = 0


def write_cases(assignment: Assignment, seed: int | None = None) -> Written:
    """Nothing is written unless the reference and the independent solver agree on every case."""
    cases = load_cases(assignment, goldens=False)
    replaced: list[Case] = []
    drawn: list[Case] = []
    if seed is not None:
        replaced = _as_drawn(assignment, cases)
        cases = [case for case in cases if case not in replaced]
        taken = {case.name for case in cases}
        drawn = [case for case in generate_cases(assignment, str(seed)) if case.name not in taken]
        if voided := [v.case for v in assignment.settings.void if v.case not in taken]:
            raise KitError(f"{voided[0]} would be drawn anew: remove its [[void]] entry first")
    goldens = _reference_outputs(assignment, cases + drawn)
    for case in replaced:
        for suffix in (*_INPUTS, ".out"):
            case_path(assignment, case, suffix).unlink(missing_ok=True)
    for case in drawn:
        write_inputs(assignment, case)
    if seed is not None:
        hashes = {case.name: _hash(assignment, case) for case in drawn}
        manifest = json.dumps({"format": 1, "seed": seed, "cases": hashes}, indent=1) + "\n"
        _write(assignment.folder / SEED_RECORD, manifest.encode())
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


def _as_drawn(assignment: Assignment, cases: list[Case]) -> list[Case]:
    """The cases that a seed made. One that the instructor has added or edited is theirs."""
    path = assignment.folder / SEED_RECORD
    try:
        hashes = json.loads(path.read_bytes())["cases"] if path.exists() else {}
    except (ValueError, KeyError, TypeError):
        raise KitError(f"{path} is damaged, so drawn cases cannot be told from yours") from None
    return [c for c in cases if c.hidden and hashes.get(c.name) == _hash(assignment, c)]


def _hash(assignment: Assignment, case: Case) -> str:
    paths = [case_path(assignment, case, suffix) for suffix in _INPUTS]
    contents = [path.read_bytes() for path in paths if path.exists()]
    return hashlib.sha256(b"\0".join(contents)).hexdigest()[:16]


def _reference_outputs(assignment: Assignment, cases: list[Case]) -> dict[str, bytes]:
    check_groups(assignment, cases)
    reference = read_submission(assignment.solution, assignment.settings)
    outputs = {}
    with trusted_runner([assignment.kit.root]) as runner:
        bench = Workbench(assignment, runner, reference, time_scale())
        for case in cases:
            run = bench.run(job := bench.job(case))
            if ending := bench.ending(job, run):
                raise KitError(f"the reference fails on {case.name}: {ending[1].message}")
            outputs[case.name] = run.stdout.replace(b"\r\n", b"\n")
            if problem := solver_objection(assignment, case, outputs[case.name]):
                raise KitError(problem)
    return outputs


def solver_objection(assignment: Assignment, case: Case, golden: bytes) -> str:
    """Why the independent solver would not take this golden as right; "" if it would."""
    try:
        due = load_rules(assignment).expected_output(case).encode()
        lines, check = output_lines(golden), load_rules(assignment).check_for(case.group)
        attempt = WrongOutput(replace(case, expected=due), lines, lambda _: None)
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
