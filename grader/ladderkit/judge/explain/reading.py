"""What a submission's source says about a failure. None of it changes a verdict."""

import ast
import functools
import itertools
from collections.abc import Collection
from functools import cached_property

from ladderkit.assignment.kit import Assignment, read_part
from ladderkit.assignment.settings import Group
from ladderkit.diagnosis import causes
from ladderkit.diagnosis.causes import Finding
from ladderkit.diagnosis.code import OwnCode
from ladderkit.diagnosis.interface import interface_problems
from ladderkit.diagnosis.slips import Slip, find_slips
from ladderkit.submission.select import Submission
from ladderkit.submission.sources import Source, Unparsed, parse, used_sources
from ladderkit.text import visible

SLIPS_SHOWN = 3


class Reading:
    def __init__(self, assignment: Assignment, submission: Submission) -> None:
        self._assignment, self._files = assignment, submission.files
        files = assignment.settings.files
        self._asked_for = files.required + files.optional
        self._closure = functools.cache(lambda needs: used_sources(self._files, needs))

    @property
    def sources(self) -> list[Source | Unparsed]:
        """The files that the assignment asks for, and those that they import."""
        return self._closure(self._asked_for)

    @cached_property
    def code(self) -> OwnCode:
        return OwnCode(self._files, {s.name: s.tree for s in self.sources if isinstance(s, Source)})

    @cached_property
    def _stubs(self) -> dict[str, ast.Module]:
        paths = (self._assignment.starter / name for name in self._asked_for)
        sources = (parse(path.name, read_part(path)) for path in paths if path.exists())
        return {source.name: source.tree for source in sources if isinstance(source, Source)}

    @cached_property
    def _interface(self) -> dict[str, Finding]:
        """For each file, the first way in which its classes differ from the starter's."""
        findings: dict[str, Finding] = {}
        for file in self.code.trees.keys() & self._stubs.keys():
            for place, problem in itertools.islice(
                interface_problems(file, self._stubs[file], self.code), 1
            ):
                message = visible(problem, 300) + self.code.quoted(place)
                findings[file] = causes.INTERFACE.found(message, diff="", safe=message)
        return findings

    def interface_finding(self, group: Group) -> Finding | None:
        return next(filter(None, map(self._interface.get, self._files_behind(group))), None)

    def slips(self, group: Group, failed: Collection[str]) -> tuple[Slip, ...]:
        """In the files that a failed group runs, less those whose own groups all pass."""
        own = set(self._files_behind(group))
        narrower = [g for g in self._assignment.settings.groups if set(self._files_behind(g)) < own]
        cleared = {name for g in narrower for name in self._files_behind(g)}
        cleared -= {name for g in narrower if g.name in failed for name in self._files_behind(g)}
        slips = find_slips(self.code, self._stubs.values(), (own - cleared) or own)
        return tuple([slip for slip in slips if slip.is_sure] or slips)[:SLIPS_SHOWN]

    def _files_behind(self, group: Group) -> list[str]:
        needs = group.needs or self._assignment.settings.files.required
        return [source.name for source in self._closure(needs)]
