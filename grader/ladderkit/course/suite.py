"""What a grade depends on, as digests, so that a second run does only what has changed."""

import hashlib
import sys
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path

from ladderkit.judge.assignment import Assignment, read_part
from ladderkit.judge.cases import load_cases
from ladderkit.judge.grader import check_groups
from ladderkit.kit.export import PRIVATE_RULES, assignment_files, files_under, package_files

VOIDS = "voided cases"


def digest(*parts: object) -> str:
    """Of bytes, and of anything whose repr is the same in every process."""
    whole = hashlib.sha256()
    for part in parts:
        whole.update(
            hashlib.sha256(part if isinstance(part, bytes) else ascii(part).encode()).digest()
        )
    return whole.hexdigest()[:20]


def files_digest(files: Mapping[str, bytes]) -> str:
    return digest(*(part for pair in sorted(files.items()) for part in pair))


class Suite:
    """An assignment's cases and rules as they stand. Raises GraderError if the kit is broken."""

    def __init__(self, assignment: Assignment, isolation: bool) -> None:
        self.assignment = assignment
        self.settings = settings = assignment.settings
        self.isolation = isolation
        self.cases = load_cases(assignment)
        check_groups(assignment, self.cases)
        running = {
            "cases": self._cases_digest(),
            "limits": digest(settings.limits, [case.seconds(settings) for case in self.cases]),
            VOIDS: ", ".join(sorted(void.case for void in settings.void)),
            "grader": self._grader_digest(),
        }
        template = (
            read_part(assignment.starter / settings.writeup.file) if settings.writeup else b""
        )
        points = [(group.name, group.points) for group in settings.groups]
        # Each entry is named as changes.csv will name it.
        self.basis = running | {
            "points": digest(points, settings.scoring, settings.writeup, template),
            "style rules": digest(settings.style),
            "late rule": digest(settings.late),
        }
        self.run_key = digest(running, settings.void)
        self.key = digest(self.run_key, settings, template)
        self.course_key = files_digest(_contents(files_under(Path(__file__).parent)))

    def starter_files(self) -> dict[str, bytes]:
        files = self.settings.files
        return _present(self.assignment.starter, files.required + files.optional + files.provided)

    def reference_files(self) -> dict[str, bytes]:
        files = self.settings.files
        return _present(self.assignment.solution, files.required + files.optional)

    def as_kit(self) -> dict[str, bytes]:
        """A kit that grades as this one does. It holds the hidden cases, but no solution."""
        assignment = self.assignment
        paths = [assignment.folder / "assignment.toml"]
        paths += [assignment.starter / name for name in self.starter_files()]
        root = assignment.kit.root
        names = [path.relative_to(root).as_posix() for path in paths]
        return assignment_files(assignment, hidden=True) | _present(root, names)

    def _cases_digest(self) -> str:
        groups = [
            replace(group, title="", points=0, milestone=1, seconds=None, slow_cases={})
            for group in self.settings.groups
        ]
        cases = [
            digest(case.name, case.hidden, case.input, case.expected, files_digest(case.files))
            for case in self.cases
        ]
        files = self.settings.files
        support = files_digest(self.assignment.support_files)
        return digest(groups, cases, files.required, files.optional, support)

    def _grader_digest(self) -> str:
        rules = (self.assignment.folder / "rules").glob("*.py")
        used = _contents((p.name, p) for p in rules if not p.stem.startswith(PRIVATE_RULES))
        code = files_digest(package_files("words", "judge", "sandbox") | used)
        return digest(code, sys.version_info[:2], self.isolation)


def _contents(paths: Iterable[tuple[str, Path]]) -> dict[str, bytes]:
    return {name: read_part(path) for name, path in paths}


def _present(folder: Path, names: Iterable[str]) -> dict[str, bytes]:
    return _contents((name, folder / name) for name in names if (folder / name).is_file())
