"""The student's zip."""

import ast
import string
from fnmatch import fnmatchcase
from pathlib import Path

from ladderkit.errors import KitError
from ladderkit.judge.assignment import ASSIGNMENTS, Assignment, read_part
from ladderkit.judge.cases import load_cases
from ladderkit.judge.feedback import first_to_fix
from ladderkit.judge.grader import Grader, Options
from ladderkit.judge.sources import Function, Unparsed, is_stub, parse
from ladderkit.judge.submission import read_submission
from ladderkit.judge.unpack import STUDENT_KIT
from ladderkit.kit.export import (
    Files,
    assignment_files,
    files_under,
    is_private,
    package_files,
    students_code,
)
from ladderkit.kit.handout import HANDOUT, current_handout
from ladderkit.sandbox import trusted_runner
from ladderkit.student.packed import PACK, pack

_COMMANDS = {
    "check": "Runs the public cases and the style check: python check.py",
    "sample": "Prints the right output for any input: python sample.py --help",
    "submit": "Writes the zip to upload: python submit.py",
}
_ALWAYS = (HANDOUT, "pytest.ini", "tests/conftest.py", "tests/test_*.py")
_WORDS = "ladderkit/words/"
_WORDS_WITHOUT_SEARCH = ("__init__.py", "lists.py", "puzzle.py")
_NEEDS_SOLVER = ("sample.py", "trials.py", "steps.py", "watched.py")


def release_files(assignment: Assignment, sample: bool = True) -> Files:
    """Every file of the zip, by its path there."""
    _refuse_a_solved_starter(assignment)
    files = {name: path.read_bytes() for name, path in _starter_files(assignment).items()}
    files[HANDOUT] = current_handout(assignment, sample).encode()
    for name in assignment.settings.files.data:
        files[f"data/{name}"] = read_part(assignment.kit.data / name)
    script = string.Template(Path(__file__).with_name("command.py.in").read_text())
    for command, purpose in _COMMANDS.items():
        if sample or command != "sample":
            files[f"{command}.py"] = script.substitute(command=command, purpose=purpose).encode()
    for name, content in _grader_files(assignment, sample).items():
        files[f"{STUDENT_KIT}/{name}"] = content
        # A second copy to look at and play with, so that an edit cannot change the check.
        _, is_case, inner = name.partition(f"{ASSIGNMENTS}/{assignment.name}/cases/public/")
        if is_case:
            files[f"cases/{inner}"] = content
    return files


def left_out(assignment: Assignment) -> list[str]:
    """Files that lie among those that students get, but are not known to be for them."""
    shipped = {*_starter_files(assignment).values()}
    shipped |= {*students_code(assignment, load_cases(assignment))}
    folders = (assignment.starter, assignment.folder / "probes", assignment.folder / "rules")
    return [
        path.relative_to(assignment.kit.root).as_posix()
        for folder in folders
        for _, path in files_under(folder)
        if path not in shipped and not (folder.name == "rules" and is_private(path))
    ]


def try_the_reference(assignment: Assignment) -> None:
    """A public case that the reference fails would fail every student."""
    cases = [case for case in load_cases(assignment) if not case.hidden]
    reference = read_submission(assignment.solution, assignment.settings)
    with trusted_runner([assignment.kit.root]) as runner:
        options = Options(counterexample=False, stop_at_failure=True)
        result = Grader(assignment, cases, runner).grade(reference, options=options)
    if case := first_to_fix(result):
        raise KitError(
            f"the reference fails the public case {case.name} ({case.summary}), so no zip was "
            f"written. To see why: ladderkit check {assignment.name} {assignment.solution}"
        )


def _starter_files(assignment: Assignment) -> dict[str, Path]:
    files = assignment.settings.files
    allowed = (*assignment.settings.student_files, *files.provided, *files.extra, *_ALWAYS)
    return {
        name: path
        for name, path in files_under(assignment.starter)
        if any(fnmatchcase(name, pattern) for pattern in allowed)
    }


def _grader_files(assignment: Assignment, sample: bool) -> Files:
    files = package_files("words", "judge", "student") | assignment_files(assignment, hidden=False)
    searches = {
        name.removesuffix(".py").replace("/", "."): files.pop(name)
        for name in list(files)
        if name.startswith(_WORDS) and name.removeprefix(_WORDS) not in _WORDS_WITHOUT_SEARCH
    }
    if sample:
        return files | {PACK: pack(searches)}
    return {name: text for name, text in files.items() if Path(name).name not in _NEEDS_SOLVER}


def _refuse_a_solved_starter(assignment: Assignment) -> None:
    """`make check` invites working in starter/, and that work must not reach students."""
    files = assignment.settings.files
    for name in files.required + files.optional:
        source = parse(name, read_part(assignment.starter / name))
        if isinstance(source, Unparsed):
            raise KitError(f"the starter's {name}, line {source.line}: {source.reason}")
        for node in ast.walk(source.tree):
            if isinstance(node, Function) and not (is_stub(node) or _is_provided(node)):
                raise KitError(
                    f"{node.name} in {assignment.starter / name} is not a stub, so it may be an "
                    'answer. If students are meant to have it, begin its docstring with "Provided"'
                )


def _is_provided(function: Function) -> bool:
    return function.name == "__init__" or (ast.get_docstring(function) or "").startswith("Provided")
