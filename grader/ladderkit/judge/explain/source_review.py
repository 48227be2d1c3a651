"""Find what a submission's source says about a failure. None of it changes a verdict."""

import ast
import functools
from collections.abc import Iterable
from functools import cached_property

from ladderkit.assignment.kit import Assignment, read_part
from ladderkit.assignment.settings import Group
from ladderkit.diagnosis import causes
from ladderkit.diagnosis.causes import Finding
from ladderkit.diagnosis.code import OwnCode
from ladderkit.diagnosis.interface import interface_problems, problems_behind
from ladderkit.diagnosis.not_logic import left_in
from ladderkit.diagnosis.stderr import StackFrame, last_traceback
from ladderkit.submission.select import Submission
from ladderkit.submission.sources import Source, Unparsed, parse, used_sources
from ladderkit.text import unicode_text, visible


class SourceReview:
    """A submission's parsed files, which it compares with the starter's."""

    def __init__(self, assignment: Assignment, submission: Submission) -> None:
        self._assignment, self._files = assignment, submission.files
        self._asked_for = assignment.settings.files.code
        self._with_imports = functools.cache(lambda needs: used_sources(self._files, needs))

    @property
    def sources(self) -> list[Source | Unparsed]:
        """The files that the assignment asks for, and those that they import."""
        return self._with_imports(self._asked_for)

    @cached_property
    def code(self) -> OwnCode:
        """The student's own source, for quoting and searching."""
        return OwnCode(self._files, {s.name: s.tree for s in self.sources if isinstance(s, Source)})

    @cached_property
    def stubs(self) -> dict[str, ast.Module]:
        """The starter's version of each file that the assignment asks for."""
        paths = (self._assignment.starter / name for name in self._asked_for)
        sources = (parse(path.name, read_part(path)) for path in paths if path.exists())
        return {source.name: source.tree for source in sources if isinstance(source, Source)}

    @cached_property
    def given_lines(self) -> set[tuple[str, int]]:
        """The lines of the student's files that stand just so in the starter's."""
        given = set()
        for file in self.stubs:
            supplied = unicode_text(read_part(self._assignment.starter / file)).splitlines()
            given |= {
                (file, n) for n, line in enumerate(self.code.lines(file), 1) if line in supplied
            }
        return given

    @cached_property
    def _interface(self) -> dict[str, Finding | None]:
        """For each file, the first way in which its classes differ from the starter's."""
        files = self.code.trees.keys() & self.stubs.keys()
        return {f: self._first(interface_problems(f, self.stubs[f], self.code)) for f in files}

    def source_finding(self, group: Group, stdout: bytes, stderr: str) -> Finding | None:
        """Return what the source shows to be behind a failure in this group, if anything."""
        if group.extra_credit and group.needs and all(map(self._is_untouched, group.needs)):
            message = f"{', '.join(group.needs)} is as it was handed out."
            return causes.NOT_WRITTEN.found(message, diff="", safe=message)
        programs = {other.program for other in self._assignment.settings.groups}
        used = self._with_imports(self._assignment.settings.needed_by(group))
        code = OwnCode(self._files, {s.name: s.tree for s in used if isinstance(s, Source)})
        leftover = left_in(
            {*self._asked_for} - programs, stdout.decode(errors="replace") + stderr, code
        )
        return leftover or self.interface_finding(group) or self._behind_a_crash(stderr)

    def has_begun(self, group: Group) -> bool:
        """Say whether the student has worked on a file that only extra credit needs, in this group.

        If the group has no such file, any file that it needs will do.
        """
        required = self._assignment.settings.files.required
        needs = self._assignment.settings.needed_by(group)
        own = [name for name in needs if name not in required] or needs
        return any(name in self._files and not self._is_untouched(name) for name in own)

    def interface_finding(self, group: Group) -> Finding | None:
        """Return the first way in which a group's classes differ from the starter's, if any."""
        needs = self._assignment.settings.needed_by(group)
        found = (self._interface.get(source.name) for source in self._with_imports(needs))
        return next(filter(None, found), None)

    def _behind_a_crash(self, stderr: str) -> Finding | None:
        frames, error = last_traceback(stderr)
        if not frames:
            return None
        source = f"{frames[-1].source} {frames[-1].function}()"
        return self._first(problems_behind(error, source, self.code))

    def _first(self, problems: Iterable[tuple[StackFrame, str]]) -> Finding | None:
        for place, problem in problems:
            message = visible(problem, 300) + (self.code.quoted(place) if place.line else "")
            return causes.INTERFACE.found(message, diff="", safe=message)
        return None

    def _is_untouched(self, name: str) -> bool:
        """Say whether a file is the same as the starter's, apart from comments and layout."""
        own, stub = self.code.trees.get(name), self.stubs.get(name)
        if own is None or stub is None:
            return False
        # The kinds of node are compared first, because ast.dump fails on deeply nested code.
        own_kinds, stub_kinds = list(map(type, ast.walk(own))), list(map(type, ast.walk(stub)))
        return own_kinds == stub_kinds and ast.dump(own) == ast.dump(stub)
