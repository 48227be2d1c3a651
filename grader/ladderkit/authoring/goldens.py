"""Write every golden from the reference, and the hidden inputs that a seed makes."""

import contextlib
import functools
import json
import re
import time
from collections.abc import Callable, Collection, Generator, Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TypeVar

from ladderkit import records
from ladderkit.assignment.cases import ATTACHMENTS, WORDS, Case, case_path, load_cases
from ladderkit.assignment.kit import Assignment, read_part, with_plain_line_ends
from ladderkit.assignment.word_lists import WordLists
from ladderkit.authoring.journal import change_files
from ladderkit.diagnosis.causes import ACCEPTED, WrongOutput
from ladderkit.digests import sha256_prefix
from ladderkit.errors import GraderError, KitError
from ladderkit.judge.grader import check_groups
from ladderkit.judge.hooks import CaseFiles, Recipe, load_rules
from ladderkit.judge.verdicts import check_for
from ladderkit.judge.workbench import Workbench
from ladderkit.judge.workbench_pool import WorkbenchPool
from ladderkit.running.calibrate import time_scale
from ladderkit.running.runner import Runner
from ladderkit.sandbox import trusted_runner
from ladderkit.stable_random import StableRandom
from ladderkit.submission.select import read_submission
from ladderkit.text import counted, output_lines

T = TypeVar("T")

SEED_RECORD = "cases/drawn.json"
_INPUTS = (".in", *ATTACHMENTS)

MAX_ATTEMPTS = 20_000
MAX_SECONDS = 300


@dataclass(frozen=True)
class SeedRecord:
    """The contents of cases/drawn.json: the seed, and the hidden cases that it made."""

    format: int = 1
    seed: int | None = None
    cases: dict[str, str] = field(default_factory=dict)  # a hash of each, as it was drawn


@dataclass(frozen=True)
class Written:
    """A summary of what `write_cases` did."""

    goldens: int  # how many cases the reference was run on
    changed: list[str]  # the cases, other than those just drawn, whose golden is new or different
    drawn: int = 0  # how many hidden cases were drawn


def write_cases(
    assignment: Assignment,
    seed: int | None = None,
    say: Callable[[str], None] = lambda _: None,
    spared: Collection[str] = (),
) -> Written:
    """Write every case's golden from the reference. With a seed, draw the hidden cases anew too.

    Nothing is written unless the reference and any second solver agree on every case. A case that
    is named in `spared`, or that the instructor wrote or edited, is not drawn anew. `say` is told
    of the progress.
    """
    cases = load_cases(assignment, goldens=False)
    check_groups(assignment, cases)
    replaced: list[Case] = []
    drawn: list[Case] = []
    if seed is not None:
        replaced = [case for case in _as_drawn(assignment, cases) if case.name not in spared]
        cases = [case for case in cases if case not in replaced]
        taken = {*spared, *(case.name for case in cases)}
        _require_drawable(assignment, replaced, taken)
        say(f"{assignment.settings.title}: drawing hidden cases ...")
        drawn = [case for case in generate_cases(assignment, str(seed)) if case.name not in taken]
        check_groups(assignment, drawn)
    count = counted(len(cases + drawn), "case")
    say(f"{assignment.settings.title}: running the reference on {count} ...")
    goldens = _reference_outputs(assignment, cases + drawn)
    files: dict[Path, bytes | None] = {}
    for case in replaced:
        for suffix in (*_INPUTS, ".out"):
            files[case_path(assignment, case, suffix)] = None
    for case in drawn:
        files.update(input_files(assignment, case))
    for case in cases + drawn:
        files[case_path(assignment, case, ".out")] = goldens[case.name]
    if seed is not None:
        files[assignment.folder / SEED_RECORD] = _new_seed_record(assignment, seed, drawn, spared)
    root = assignment.kit.root
    wanted = {path.relative_to(root).as_posix(): content for path, content in files.items()}
    written = {root / name for name in change_files(assignment.kit, wanted)}
    changed = [case.name for case in cases if case_path(assignment, case, ".out") in written]
    return Written(len(goldens), changed, len(drawn))


def _require_drawable(assignment: Assignment, replaced: list[Case], kept: set[str]) -> None:
    """Raise KitError if drawing anew would lose cases, or would put a new case under a void."""
    if replaced and not assignment.has_rules("recipes"):
        recipes = assignment.folder / "rules/recipes.py"
        raise KitError(f"{recipes} is missing, so the drawn cases cannot be drawn anew")
    for void in assignment.settings.void:
        if void.case not in kept:
            raise KitError(f"{void.case} would be drawn anew: remove its [[void]] entry first")


def _as_drawn(assignment: Assignment, cases: list[Case]) -> list[Case]:
    """Return the hidden cases that a seed made, and that the instructor has not edited since."""
    hashes = read_seed_record(assignment).cases
    hidden = [case for case in cases if case.hidden]
    return [case for case in hidden if hashes.get(case.name) == _stored_hash(assignment, case)]


def _new_seed_record(
    assignment: Assignment, seed: int, drawn: list[Case], spared: Collection[str]
) -> bytes:
    """Return drawn.json for these cases. A case that is spared or switched off keeps its entry."""
    hashes = {case.name: _hash(input_files(assignment, case).values()) for case in drawn}
    for name, old_hash in read_seed_record(assignment).cases.items():
        if name in spared or name.partition("/")[0] in assignment.disabled:
            hashes[name] = old_hash
    return (json.dumps(vars(SeedRecord(1, seed, hashes)), indent=1) + "\n").encode()


def input_files(assignment: Assignment, case: Case) -> dict[Path, bytes]:
    """Return the files that hold a case's input, less a word list that its group shares."""
    shared = read_part(assignment.kit.data / case.group.words) if case.group.words else None
    own = {Path(name).suffix: text for name, text in case.files.items() if text != shared}
    own[".in"] = case.input
    return {case_path(assignment, case, end): own[end] for end in _INPUTS if end in own}


def read_seed_record(assignment: Assignment) -> SeedRecord:
    """Return the assignment's seed record, or an empty one. Raises KitError if it is damaged."""
    path = assignment.folder / SEED_RECORD
    record = records.read_record(SeedRecord, path) if path.exists() else SeedRecord()
    if record is None:
        raise KitError(f"{path} is damaged, so drawn cases cannot be told from yours")
    return record


def _stored_hash(assignment: Assignment, case: Case) -> str:
    """Return the hash of a case's input files as they are on disk."""
    paths = [case_path(assignment, case, suffix) for suffix in _INPUTS]
    return _hash(read_part(path) for path in paths if path.exists())


def _hash(contents: Iterable[bytes]) -> str:
    return sha256_prefix(b"\0".join(map(with_plain_line_ends, contents)), 16)


def with_other_goldens(assignment: Assignment) -> list[Case]:
    """Return the cases whose stored golden is not what the reference prints."""
    cases = load_cases(assignment, goldens=False)
    cases = [case for case in cases if case_path(assignment, case, ".out").exists()]

    def differs(case: Case, bench: Workbench) -> bool:
        golden = read_part(case_path(assignment, case, ".out"))
        return output_lines(bench.run(bench.job(case)).stdout) != output_lines(golden)

    found = list(_with_reference(assignment, cases, differs))
    return [case for case, is_other in zip(cases, found, strict=True) if is_other]


def _reference_outputs(assignment: Assignment, cases: list[Case]) -> dict[str, bytes]:
    """Return what the reference prints for each case, by the case's name.

    Raises KitError if it fails on a case, or if the independent solver objects.
    """

    def output(case: Case, bench: Workbench) -> bytes:
        run = bench.run(job := bench.job(case))
        if ending := bench.ending(job, run):
            raise KitError(f"the reference fails on {case.name}: {ending[1].message}")
        return run.stdout.replace(b"\r\n", b"\n")

    outputs = {}
    with contextlib.closing(_with_reference(assignment, cases, output)) as printed:
        for case, golden in zip(cases, printed, strict=True):
            outputs[case.name] = golden
            if problem := solver_objection(assignment, case, golden):
                raise KitError(problem)
    return outputs


def _with_reference(
    assignment: Assignment, cases: list[Case], job: Callable[[Case, Workbench], T]
) -> Generator[T, None, None]:
    """Yield what `job` gives for each case, on a bench that holds the reference."""
    reference = read_submission(assignment.solution, assignment.settings)

    def bench_in(runner: Runner) -> Workbench:
        return Workbench(assignment, runner, reference, time_scale())

    new_runner = functools.partial(trusted_runner, [assignment.kit.root])
    with (
        new_runner() as first,
        contextlib.closing(WorkbenchPool(bench_in, first, new_runner)) as pool,
    ):
        running = [pool.submit(functools.partial(job, case)) for case in cases]
        yield from (ran.result() for ran in running)


def solver_objection(assignment: Assignment, case: Case, golden: bytes) -> str:
    """Return why the independent solver rejects this golden, or "" if it has no objection."""
    try:
        if (due := load_rules(assignment).expected_output(case)) is None:
            return ""
        lines, check = output_lines(golden), check_for(assignment, case.group)
        attempt = WrongOutput(replace(case, expected=due.encode()), lines, lambda _: None)
        if lines == attempt.expected or (check and check(attempt) is ACCEPTED):
            return ""
    except (KitError, LookupError, ValueError) as error:
        problem = f"the independent solver cannot answer {case.name}: {error}"
    else:
        problem = f"the golden of {case.name} differs from the independent solver's answer"
    solver = assignment.folder / "rules/expected.py"
    return f"{problem}. If you have changed what programs must do, change {solver} too"


def generate_cases(assignment: Assignment, seed: str) -> list[Case]:
    """Return a hidden case, without its golden, from each recipe of an enabled group."""
    recipes = load_rules(assignment).recipes
    groups = {group.name for group in assignment.settings.groups}
    lists = WordLists(assignment.kit)
    return [
        _generate(assignment, name, recipe, seed, lists)
        for name, recipe in recipes.items()
        if name.partition("/")[0] in groups
    ]


def _generate(
    assignment: Assignment, name: str, recipe: Recipe, seed: str, lists: WordLists
) -> Case:
    """Try a recipe until it makes a case with no blocked word in its input or expected output."""
    give_up = time.process_time() + MAX_SECONDS * time_scale()
    for attempt in range(MAX_ATTEMPTS):
        if files := recipe(StableRandom(f"{seed}/{name}/{attempt}"), lists):
            case = _as_case(assignment, name, files)
            text = " ".join([*files.values(), load_rules(assignment).expected_output(case) or ""])
            if lists.blocked.isdisjoint(re.findall("[a-z]+", text)):
                return case
        if time.process_time() > give_up:
            break
    raise GraderError(
        f"the recipe for {name} made no case in {attempt + 1:,} tries. Was a word list changed?"
    )


def _as_case(assignment: Assignment, name: str, files: CaseFiles) -> Case:
    """Return the hidden case that a recipe's files make."""
    group_name, _, own_name = name.partition("/")
    group = assignment.settings.group(group_name).for_case(own_name)
    beside = {f"case{end}": text.encode() for end, text in files.items() if end != ".in"}
    if group.words and WORDS not in beside:
        beside[WORDS] = read_part(assignment.kit.data / group.words)
    return Case(name, group, files[".in"].encode(), b"", beside, hidden=True)
