"""A cut-down kit that runs with nothing installed, for the student's zip and for Gradescope."""

import json
import os
import zipfile
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path

from ladderkit.judge.assignment import ASSIGNMENTS, Assignment, read_part
from ladderkit.judge.cases import ATTACHMENTS, case_path, load_cases
from ladderkit.judge.grader import check_groups
from ladderkit.kit.locate import PACKAGE

Files = dict[str, bytes]

# Rules that hold a search or that draw hidden cases stay with the instructor.
PRIVATE_RULES = ("draw", "expected")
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
            f"ladderkit/{part}/{n}": path.read_bytes() for n, path in files_under(PACKAGE / part)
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
    paths += sorted((assignment.folder / "probes").glob("*.py"))
    rules = sorted((assignment.folder / "rules").glob("*.py"))
    paths += [path for path in rules if not path.stem.startswith(PRIVATE_RULES)]
    for case in cases:
        beside = (case_path(assignment, case, end) for end in (".in", ".out", *ATTACHMENTS))
        paths += filter(Path.exists, beside)
    files = {path.relative_to(assignment.kit.root).as_posix(): read_part(path) for path in paths}
    compiled = json.dumps(settings, default=vars, indent=1).encode()
    return files | {f"{ASSIGNMENTS}/{assignment.name}/assignment.json": compiled}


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
