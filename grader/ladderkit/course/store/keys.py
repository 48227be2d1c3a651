"""What a grade depends on, as digests, so that a second run does only what has changed."""

import contextlib
import copy
import sys
import zipfile
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from ladderkit.assignment.cases import load_cases
from ladderkit.assignment.kit import Assignment, read_part
from ladderkit.digests import digest, files_digest
from ladderkit.export.manifest import (
    DECIDES_RUNS,
    DECIDES_SCORES,
    assignment_files,
    grading_code,
    package_files,
)
from ladderkit.export.zips import write_zip
from ladderkit.judge.grader import check_groups
from ladderkit.sandbox import Isolation, choose, identity
from ladderkit.staff_files import staff_text
from ladderkit.submission.unpack import BROKEN_ZIP

VOIDS = "voided cases"
GUIDANCE = "RUBRIC.md"
TIME_SCALE = "time scale"
_WRITEUP_HERE = "<!-- the solution's write-up -->"


class KitVersion:
    """An assignment's cases and rules as they stand, with digests of them for the caches.

    `run_key` covers all that decides a run, and `key` adds the scoring.
    `course_key` covers the package's code that only scores and reports. Making one raises
    GraderError if the kit is broken.
    """

    def __init__(self, assignment: Assignment, isolation: Isolation) -> None:
        self.assignment = assignment
        self.settings = settings = assignment.settings
        self.isolation = choose(isolation)
        self.time_scale: float = 1
        self.cases = load_cases(assignment)
        check_groups(assignment, self.cases)
        sources = [*package_files(DECIDES_RUNS).values(), *map(read_part, grading_code(assignment))]
        running = {
            "cases": self._cases_digest(),
            "limits": digest(settings.limits, [case.seconds(settings) for case in self.cases]),
            VOIDS: ", ".join(sorted(void.case for void in settings.void)),
            "grader": digest(*sources, sys.version_info[:2], identity(self.isolation)),
        }
        template = (
            read_part(assignment.starter / settings.writeup.file) if settings.writeup else b""
        )
        points = [(group.name, group.points) for group in settings.groups]
        # Each entry is named as changes.csv will name it.
        self.basis = running | {
            "points": digest(points, settings.scoring, settings.writeup, template),
            "style rules": digest(settings.style),
            "late rule": digest(replace(settings.late, sections={})),
        }
        self.run_key = digest(running, settings.void)
        self.key = digest(self.run_key, settings, template)
        self.zip_name = f"kits/{self.key}.zip"
        self.course_key = files_digest(package_files(DECIDES_SCORES))

    def at_time_scale(self, scale: float) -> "KitVersion":
        """Return a copy for this factor on time limits, which uses no run cached at another."""
        scaled = copy.copy(self)
        scaled.time_scale, scaled.run_key = scale, digest(self.run_key, scale)
        scaled.basis = self.basis | {TIME_SCALE: f"{scale:g}"}
        return scaled

    def key_of(self, plan: object) -> str:
        """Return a digest of all that a grade depends on, given the plan for its student."""
        return digest(self.key, self.run_key, self.course_key, plan)

    def starter_files(self) -> dict[str, bytes]:
        """Return the starter's required, optional and provided files, by name."""
        files = self.settings.files
        return _present(self.assignment.starter, files.code + files.provided)

    def guidance(self) -> str:
        """Return the solution's RUBRIC.md, which guides the markers, or "" if there is none.

        The solution's own write-up is put where the file asks for it.
        """

        def text_of(name: str) -> str:
            return staff_text(_present(self.assignment.solution, [name]).get(name, b""), name)

        guidance, writeup = text_of(GUIDANCE), self.settings.writeup
        if writeup and _WRITEUP_HERE in guidance:
            return guidance.replace(_WRITEUP_HERE, text_of(writeup.file))
        return guidance

    def reference_files(self) -> dict[str, bytes]:
        """Return the solution's required and optional files, by name."""
        return _present(self.assignment.solution, self.settings.files.code)

    def keep_in(self, folder: Path) -> None:
        """Store a kit that grades as this one does. It has the hidden cases, but no solution."""
        with contextlib.suppress(*BROKEN_ZIP), zipfile.ZipFile(folder / self.zip_name) as kept:
            if kept.testzip() is None:
                return
        assignment, root = self.assignment, self.assignment.kit.root
        paths = [assignment.folder / "assignment.toml"]
        paths += [assignment.starter / name for name in self.starter_files()]
        own = _present(root, [path.relative_to(root).as_posix() for path in paths])
        write_zip(assignment_files(assignment, hidden=True) | own, folder / self.zip_name)

    def _cases_digest(self) -> str:
        """Return a digest of the groups, cases and files, leaving out points and time limits."""
        groups = [
            replace(group, title="", points=0, milestone=1, seconds=None, slow_cases={}, discuss="")
            for group in self.settings.groups
        ]
        cases = [
            digest(case.name, case.hidden, case.input, case.expected, files_digest(case.files))
            for case in self.cases
        ]
        files = self.settings.files
        support = files_digest(self.assignment.support_files)
        return digest(groups, cases, files.required, files.optional, support)


def _present(folder: Path, names: Iterable[str]) -> dict[str, bytes]:
    """Read those of the named files that exist in the folder."""
    return {name: read_part(folder / name) for name in names if (folder / name).is_file()}
