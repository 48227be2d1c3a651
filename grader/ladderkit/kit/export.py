"""A cut-down kit that runs with nothing installed, for the student's zip and for Gradescope."""

import json
import os
import zipfile
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from ladderkit.judge.assignment import ASSIGNMENTS, Assignment, read_part
from ladderkit.judge.cases import ATTACHMENTS, Case, case_path, load_cases
from ladderkit.judge.grader import check_groups
from ladderkit.judge.sources import used_sources
from ladderkit.kit.locate import PACKAGE

Files = dict[str, bytes]

# Rules that hold a search or that draw hidden cases stay with the instructor.
PRIVATE_RULES = ("draw", "expected")
_STUDENTS_RULES = [f"rules/{name}.py" for name in ("__init__", "checks", "trials", "sample")]
_ZIP_DATE = (2020, 1, 1, 0, 0, 0)  # fixed, so that the same kit gives the same zip


def files_under(folder: Path) -> Iterator[tuple[str, Path]]:
    """Every file beneath a folder, by relative name, without caches and dot files."""
    for path in sorted(folder.rglob("*")):
        parts = path.relative_to(folder).parts
        if path.is_file() and not any(p.startswith(".") or p == "__pycache__" for p in parts):
            yield "/".join(parts), path


def package_files(*parts: str) -> Files:
    """The named subpackages of `ladderkit`, ready to be imported from an export's root."""
    files = {
        f"ladderkit/{name}": (PACKAGE / name).read_bytes() for name in ("__init__.py", "errors.py")
    }
    for part in parts:
        files |= {
            f"ladderkit/{part}/{name}": path.read_bytes()
            for name, path in files_under(PACKAGE / part)
            if path.suffix in (".py", ".sh", ".txt", "")
        }
    return files


def assignment_files(assignment: Assignment, hidden: bool) -> Files:
    """All that grading one assignment needs, laid out as a kit. It holds no solution or fault."""
    cases = [case for case in load_cases(assignment) if hidden or not case.hidden]
    check_groups(assignment, cases)
    settings = assignment.settings
    groups, names = {case.group.name for case in cases}, {case.name for case in cases}
    settings = replace(
        settings,
        groups=tuple(group for group in settings.groups if group.name in groups),
        void=tuple(void for void in settings.void if void.case in names),
    )
    paths = [assignment.starter / name for name in settings.files.provided]
    paths += [assignment.starter / settings.writeup.file] if settings.writeup else []
    paths += [assignment.kit.data / group.words for group in settings.groups if group.words]
    paths += own_code(assignment) if hidden else students_code(assignment, cases)
    for case in cases:
        beside = (case_path(assignment, case, end) for end in (".in", ".out", *ATTACHMENTS))
        paths += filter(Path.exists, beside)
    files = {path.relative_to(assignment.kit.root).as_posix(): read_part(path) for path in paths}
    compiled = json.dumps(settings, default=vars, indent=1).encode()
    return files | {f"{ASSIGNMENTS}/{assignment.name}/assignment.json": compiled}


def is_private(rules: Path) -> bool:
    return rules.suffix == ".py" and rules.stem.startswith(PRIVATE_RULES)


def own_code(assignment: Assignment) -> list[Path]:
    """The probes, and the rules that grading may use."""
    rules = [path for path in sorted(assignment.folder.glob("rules/*.py")) if not is_private(path)]
    return sorted(assignment.folder.glob("probes/*.py")) + rules


def students_code(assignment: Assignment, cases: Sequence[Case]) -> list[Path]:
    """Only what the student's commands start from, and what that imports or runs."""
    code = {f"{path.parent.name}/{path.name}": read_part(path) for path in own_code(assignment)}
    programs = [case.group.program for case in cases if not case.hidden]
    rules = [source.name for source in used_sources(code, _STUDENTS_RULES)]
    programs += [name for name in code if any(f'"{name}"'.encode() in code[r] for r in rules)]
    used = used_sources(code, dict.fromkeys([*rules, "probes/__init__.py", *programs]))
    return [assignment.folder / source.name for source in used]


def write_zip(files: Mapping[str, bytes], out: Path) -> None:
    """Write a zip whole or not at all. A file that begins with #! is made executable."""
    out.parent.mkdir(parents=True, exist_ok=True)
    partial = out.with_name(f".{out.name}.partial")
    try:
        with zipfile.ZipFile(partial, "w") as archive:
            for name, content in sorted(files.items()):
                entry = zipfile.ZipInfo(name, _ZIP_DATE)
                entry.external_attr = (0o100755 if content.startswith(b"#!") else 0o100644) << 16
                archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
        os.replace(partial, out)
    finally:
        partial.unlink(missing_ok=True)
