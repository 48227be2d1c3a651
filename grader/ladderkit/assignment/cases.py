"""Cases: an input, a golden output, and any files that the program may read."""

import difflib
import functools
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from pathlib import Path

from ladderkit.assignment.kit import Assignment, read_part
from ladderkit.assignment.settings import Group, Settings
from ladderkit.errors import GraderError, KitError

LARGE_BYTES = 2000
WORDS = "case.words"  # NAME.words is given to the program under this name
ATTACHMENTS = (".words", ".words2")


@dataclass(frozen=True)
class Case:
    """One test of a program: what it is given, and what it should print."""

    name: str  # GROUP/NAME
    group: Group
    input: bytes
    expected: bytes
    files: Mapping[str, bytes] = field(default_factory=dict)  # put beside the program, by name
    hidden: bool = False

    @property
    def is_large(self) -> bool:
        """Whether its input and files are too long to be read easily."""
        return len(self.input) + sum(map(len, self.files.values())) > LARGE_BYTES

    def seconds(self, settings: Settings) -> float:
        """Return the case's limit on CPU time, before it is scaled to the machine."""
        for pattern, seconds in self.group.slow_cases.items():
            if fnmatchcase(self.name.partition("/")[2], pattern):
                return seconds
        return self.group.seconds or settings.limits.seconds


def load_cases(assignment: Assignment, goldens: bool = True) -> list[Case]:
    """Return every case, by group, public ones first. Raises GraderError if anything is amiss.

    Without `goldens`, the expected outputs need not exist and are left empty.
    """
    root = assignment.folder / "cases"
    read = functools.cache(read_part)  # many cases share one word list
    _refuse_strays(root, assignment.as_written)
    cases = []
    for group in assignment.settings.groups:
        inputs = [
            path
            for side in ("public", "hidden")
            for path in sorted((root / side / group.name).glob("*.in"), key=lambda p: p.name)
        ]
        if not inputs:
            raise GraderError(f"the group {group.name!r} has no cases in {root}")
        cases += [_read_case(path, group, assignment, read, goldens) for path in inputs]
    _check_names(cases, assignment.settings)
    return cases


def find_case(cases: Sequence[Case], name: str) -> Case:
    """Return the case named GROUP/NAME, or just NAME if only one group has it."""
    name = name.replace("\\", "/").removesuffix(".in")
    found = [case for case in cases if name in (case.name, case.name.partition("/")[2])]
    if len(found) == 1:
        return found[0]
    names = [case.name for case in cases]
    close = [case.name for case in found] or difflib.get_close_matches(name, names) or names[:3]
    raise KitError(f"{name!r} does not name one case; try {', '.join(close)}")


def case_path(assignment: Assignment, case: Case, suffix: str) -> Path:
    """Return the path of the case's file that has this suffix, whether or not it exists."""
    side = "hidden" if case.hidden else "public"
    return assignment.folder / "cases" / side / f"{case.name}{suffix}"


def _read_case(
    path: Path, group: Group, assignment: Assignment, read: Callable[[Path], bytes], goldens: bool
) -> Case:
    name = f"{group.name}/{path.stem}"
    group = group.for_case(path.stem)
    beside = [path.with_suffix(suffix) for suffix in ATTACHMENTS]
    files = {f"case{file.suffix}": read(file) for file in beside if file.exists()}
    if group.words and WORDS not in files:
        files[WORDS] = read(assignment.kit.data / group.words)
    if WORDS in group.args and WORDS not in files:
        raise GraderError(f"the case {name} needs a word list: {beside[0]} is missing")
    golden = path.with_suffix(".out")
    expected = read(golden) if goldens and golden.exists() else b""
    if goldens and not expected.strip():
        raise GraderError(
            f"the golden {golden} is missing or empty: run `ladderkit cases {assignment.name}`"
        )
    is_hidden = path.parent.parent.name == "hidden"
    return Case(name, group, read(path), expected, files, is_hidden)


def _refuse_strays(root: Path, settings: Settings) -> None:
    """Raise GraderError if a case's file lies where it would silently go unused."""
    groups = {group.name for group in settings.groups}
    for path in (*root.glob("*/*/*.in"), *root.glob("*/*/*.out")):
        if path.parent.name not in groups or path.parent.parent.name not in ("public", "hidden"):
            raise GraderError(f"{path} is not in cases/public/GROUP or cases/hidden/GROUP")
        if not path.with_suffix(".in").exists():
            raise GraderError(f"the golden {path} has no input beside it")


def _check_names(cases: Sequence[Case], settings: Settings) -> None:
    """Raise GraderError if two cases share a name, or if a void names no case."""
    names: set[str] = set()
    for case in cases:
        if case.name in names:
            raise GraderError(f"a public and a hidden case are both named {case.name}")
        names.add(case.name)
    for void in settings.void:
        if void.case not in names:
            raise GraderError(f"assignment.toml voids {void.case!r}, but there is no such case")
