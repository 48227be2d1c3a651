"""The contents of assignment.toml. Each field here is a key there."""

import json
import keyword
import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field, is_dataclass, replace
from datetime import datetime
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any, Literal
from zoneinfo import ZoneInfo

from ladderkit.errors import KitError
from ladderkit.limits import MAX_FILE_BYTES, parse_nested, read_file
from ladderkit.records import build
from ladderkit.staff_files import MAX_TOML_BYTES, parse_toml, staff_text
from ladderkit.times import DATE_ORDER_ADVICE, make_clock

_PLAIN_NAME = re.compile(r"\w[\w.-]*")


@dataclass(frozen=True)
class Files:
    """The `[files]` table: which files the student writes, and which they are given."""

    required: tuple[str, ...]  # the student's Python files
    optional: tuple[str, ...] = ()
    provided: tuple[str, ...] = ()  # always replaced by the starter's copy
    data: tuple[str, ...] = ()  # files of data/ that go in the student's zip
    extra: tuple[str, ...] = ()  # patterns for other files of the starter that go in it

    @property
    def code(self) -> tuple[str, ...]:
        """The Python files that the student is asked for, the required ones first."""
        return self.required + self.optional


@dataclass(frozen=True)
class Scoring:
    """The `[scoring]` table: how passed cases turn into points."""

    rule: Literal["all-or-nothing", "by-group", "by-case"]


@dataclass(frozen=True)
class Late:
    """The `[late]` table: the deadline, and what missing it costs."""

    percent: float = 0  # the share of its score that late work loses
    per_day: bool = False  # charge `percent` for each day begun, rather than once
    due: str = ""  # with its offset, unless there is a zone
    max_days: int | None = None  # later work scores 0
    timezone: str = ""  # such as America/Chicago
    max_percent: float = 100  # the most that `percent` can add up to
    slip_budget: int | None = None  # the slip days that a student has for the term
    sections: dict[str, str] = field(default_factory=dict)  # a deadline for each section

    @property
    def zone(self) -> ZoneInfo | None:
        return ZoneInfo(self.timezone) if self.timezone else None

    @property
    def can_cost(self) -> bool:
        """Whether being late can lower a score."""
        return bool(self.percent and self.max_percent) or self.max_days is not None

    def without_zone(self) -> "Late":
        """Return this rule with offsets in its deadlines, for a computer that knows no zones."""
        due = self._read(self.due).isoformat(" ") if self.due else ""
        sections = {name: time.isoformat(" ") for name, time in self.section_deadlines.items()}
        return replace(self, due=due, sections=sections, timezone="")

    @property
    def deadline(self) -> datetime | None:
        """The time that `due` names, or None if it is empty. Raises KitError if it is unclear."""
        return self._read(self.due) if self.due else None

    @property
    def section_deadlines(self) -> dict[str, datetime]:
        """The time that each section's deadline names. Raises KitError if one is unclear."""
        return {name: self._read(text) for name, text in self.sections.items()}

    @property
    def deadlines(self) -> list[datetime]:
        """The class's deadline, if there is one, and then each section's."""
        return list(filter(None, [self.deadline, *self.section_deadlines.values()]))

    def _read(self, deadline: str) -> datetime:
        clock = make_clock(self.timezone or None, deadline, None)
        if clock.zone is None:
            raise KitError(f"{deadline!r} needs late.timezone, or an offset such as -05:00")
        return clock.read(deadline, is_deadline=True)


@dataclass(frozen=True)
class RubricRow:
    """One thing that a marker gives points for in the write-up."""

    title: str
    points: float


@dataclass(frozen=True)
class WriteupRule:
    """The `[writeup]` table: the write-up's file, its points and what it must hold."""

    file: str
    points: float
    fields: tuple[str, ...] = ()  # lines such as "Name: ..."
    sections: tuple[str, ...] = ()  # headings that need text below them
    rubric: tuple[RubricRow, ...] = ()

    @property
    def rows(self) -> tuple[RubricRow, ...]:
        """The rubric's rows, or one row for all of the points if there is no rubric."""
        return self.rubric or (RubricRow("Write-up", self.points),)


@dataclass(frozen=True)
class Limits:
    """The `[limits]` table: the CPU time, memory and output that one case may use."""

    seconds: float = 2
    memory_mb: int = 512
    output_kb: int = 1024
    timeouts_before_skip: int = 3  # after this many, the rest of the group is skipped


@dataclass(frozen=True)
class StyleRule:
    """A style rule whose only setting is its penalty."""

    penalty: float = 0


@dataclass(frozen=True)
class LineRule:
    """The style rule that limits the characters in a line."""

    limit: int
    penalty: float = 0


@dataclass(frozen=True)
class FunctionRule:
    """The style rule that limits the lines of code in a function."""

    limit: int
    step: int = 5  # the penalty is charged again for each `step` lines over
    penalty: float = 0


@dataclass(frozen=True)
class BannedRule:
    """The style rule that forbids some of Python's names."""

    names: tuple[str, ...]  # modules, built-ins and methods
    penalty: float = 0


@dataclass(frozen=True)
class Style:
    """The `[style]` table. A rule that is absent is not checked."""

    docstring: StyleRule | None = None
    magic_value: StyleRule | None = None
    line_length: LineRule | None = None
    function_length: FunctionRule | None = None
    max_penalty: float | None = None
    banned: BannedRule | None = None

    @property
    def rules(self) -> dict[str, StyleRule | LineRule | FunctionRule | BannedRule]:
        """The rules that are checked, by the name that their findings have."""
        named = {name.replace("_", "-"): rule for name, rule in vars(self).items()}
        return {name: rule for name, rule in named.items() if is_dataclass(type(rule))}


@dataclass(frozen=True)
class SpecialCase:
    """The settings in which some cases differ from the rest of their group."""

    program: str | None = None
    args: tuple[str, ...] | None = None
    check: str | None = None


@dataclass(frozen=True)
class Group:
    """A set of cases that test one thing, and share their points and settings."""

    name: str
    title: str
    points: float
    program: str  # a student's or provided file, or probes/NAME.py
    args: tuple[str, ...] = ()
    milestone: int = 1
    check: str = ""  # a name in rules/checks.py, consulted when the diff differs
    extra_credit: bool = False
    needs: tuple[str, ...] = ()  # the student's files that it tests; by default, the required ones
    seconds: float | None = None
    slow_cases: dict[str, float] = field(default_factory=dict)  # name pattern -> seconds
    words: str = ""  # a file of data/, for cases that have no NAME.words
    search: bool = False  # look for a small counterexample when this group fails
    special_cases: dict[str, SpecialCase] = field(default_factory=dict)  # by name pattern
    discuss: str = ""  # what the write-up must discuss, or a marker takes these points back
    enabled: bool = True

    def for_case(self, name: str) -> "Group":
        """Return the group with the settings of the first special case that matches `name`."""
        for pattern, special in self.special_cases.items():
            if fnmatchcase(name, pattern):
                return replace(self, **{k: v for k, v in vars(special).items() if v is not None})
        return self


@dataclass(frozen=True)
class Void:
    """A case that is no longer run or scored, and the reason that students are shown."""

    case: str  # a name, or a pattern such as `puzzles/ties-*`
    reason: str


@dataclass(frozen=True)
class Settings:
    """The whole of one assignment.toml."""

    format: Literal[1]
    title: str
    milestones: tuple[str, ...]
    files: Files
    scoring: Scoring
    groups: tuple[Group, ...]
    late: Late = Late()
    writeup: WriteupRule | None = None
    limits: Limits = Limits()
    style: Style = Style()
    void: tuple[Void, ...] = ()

    @property
    def max_score(self) -> float:
        """The points of the groups and the write-up together, without extra credit."""
        cases = sum(group.points for group in self.groups if not group.extra_credit)
        return round(cases + (self.writeup.points if self.writeup else 0), 2)

    @property
    def student_files(self) -> tuple[str, ...]:
        """Every file that the student is asked for, the write-up last."""
        writeup = (self.writeup.file,) if self.writeup else ()
        return self.files.code + writeup

    def needed_by(self, group: Group) -> tuple[str, ...]:
        """Return the student's files that a group tests, which are the required ones by default."""
        return group.needs or self.files.required

    def group(self, name: str) -> Group:
        """Return the group with this name, which must exist."""
        return next(group for group in self.groups if group.name == name)

    def with_voids_spelt_out(self, case_names: Collection[str]) -> "Settings":
        """Return these settings with a void for each case that a void's pattern matches."""
        reasons: dict[str, str] = {}
        for void in self.void:
            matches = [n for n in sorted(case_names) if n == void.case or fnmatchcase(n, void.case)]
            for name in matches or [void.case]:  # one that matches nothing is reported later
                reasons.setdefault(name, void.reason)
        return replace(self, void=tuple(Void(*pair) for pair in reasons.items()))

    def in_force(self) -> "Settings":
        """Return these settings without the groups that are not enabled.

        Their voids go too, and so do the optional files that only they need.
        """
        groups = tuple(group for group in self.groups if group.enabled)
        off = [group for group in self.groups if not group.enabled]
        unused = _files_of(off) - _files_of(groups)
        optional = tuple(name for name in self.files.optional if name not in unused)
        names = {group.name for group in off}
        void = tuple(void for void in self.void if void.case.partition("/")[0] not in names)
        return replace(self, groups=groups, files=replace(self.files, optional=optional), void=void)


def _files_of(groups: Iterable[Group]) -> set[str]:
    """Return the files that these groups run or name under `needs`."""
    return {name for group in groups for name in (group.program, *group.needs)}


def read_settings(path: Path) -> Settings:
    """Read assignment.toml, or the assignment.json that exports carry in its place."""
    content = read_file(path, MAX_TOML_BYTES if path.suffix == ".toml" else MAX_FILE_BYTES)
    try:
        if path.suffix == ".toml":
            return checked_settings(parse_toml(staff_text(content, path.name)))
        return checked_settings(parse_nested(json.loads, content))
    except (KitError, ValueError) as error:
        raise KitError(f"{path}: {error}") from None


def checked_settings(tables: Any) -> Settings:
    """Return the settings that these tables hold. Raises KitError on the first problem."""
    settings = build(Settings, tables)
    if problem := next(_problems(settings), None):
        raise KitError(problem)
    return settings


def _problems(settings: Settings) -> Iterator[str]:
    """Yield a message for each setting that has the right type but makes no sense."""
    names = [group.name for group in settings.groups]
    for name in (*names, *settings.student_files, *settings.files.provided, *settings.files.data):
        if not _PLAIN_NAME.fullmatch(name):
            yield f"{name!r} is not a plain file or group name"
    if all(group.extra_credit or not group.enabled for group in settings.groups):
        yield "at least one group must be required and enabled"
    for group in settings.groups:
        if names.count(group.name) > 1:
            yield f"two groups are named {group.name!r}"
        for problem in _group_problems(group, settings):
            yield f"group {group.name!r}: {problem}"
    yield from _late_problems(settings.late)
    if settings.writeup:
        yield from _writeup_problems(settings.writeup)
    for name, limit in vars(settings.limits).items():
        if limit <= 0:
            yield f"limits.{name} must be above 0"
    yield from _style_problems(settings.style)
    for void in settings.void:
        if not void.reason.strip():
            yield f"void {void.case!r} needs a reason"


def _style_problems(style: Style) -> Iterator[str]:
    if (style.max_penalty or 0) < 0:
        yield "style.max_penalty cannot be negative"
    for name, rule in style.rules.items():
        for key, value in vars(rule).items():
            if key != "names" and (value < 0 or (value == 0 and key != "penalty")):
                yield f"style.{name.replace('-', '_')}.{key} cannot be {value}"
    if style.banned:
        yield from _banned_problems(style.banned)


def _banned_problems(banned: BannedRule) -> Iterator[str]:
    if not banned.names:
        yield "style.banned.names is empty, so it would do nothing"
    for name in banned.names:
        parts = name.removeprefix(".").split(".")
        if keyword.iskeyword(name) or not all(part.isidentifier() for part in parts):
            yield f"style.banned.names has {name!r}, but takes names such as heapq or list.sort"


def _late_problems(late: Late) -> Iterator[str]:
    for key in ("percent", "max_percent"):
        if not 0 <= getattr(late, key) <= 100:
            yield f"late.{key} must be from 0 to 100"
    for key in ("max_days", "slip_budget"):
        if (getattr(late, key) or 0) < 0:
            yield f"late.{key} cannot be negative"
    try:
        make_clock(late.timezone or None, None, None)
    except KitError as error:
        yield f"late.timezone: {error}"
    parts = {"due": replace(late, sections={}), "sections": replace(late, due="")}
    for key, part in parts.items():
        try:
            part.without_zone()
        except KitError as error:
            yield f"late.{key}: {error}".removesuffix(DATE_ORDER_ADVICE)


def _writeup_problems(writeup: WriteupRule) -> Iterator[str]:
    if any(row.points < 0 for row in writeup.rows):
        yield "the write-up's points cannot be negative"
    if (total := round(sum(row.points for row in writeup.rows), 2)) != round(writeup.points, 2):
        yield f"writeup.rubric adds up to {total:g}, but writeup.points is {writeup.points:g}"
    titles = {" ".join(row.title.casefold().split()) for row in writeup.rows}
    if "" in titles or len(titles) < len(writeup.rows):
        yield "each row of writeup.rubric needs a title of its own"


def _group_problems(group: Group, settings: Settings) -> Iterator[str]:
    if group.points < 0:
        yield "points cannot be negative"
    if not 1 <= group.milestone <= len(settings.milestones):
        yield f"milestone must be from 1 to {len(settings.milestones)}"
    if any(s is not None and s <= 0 for s in (group.seconds, *group.slow_cases.values())):
        yield "seconds must be above 0"
    for name in group.needs:
        if name not in settings.student_files:
            yield f"it needs {name!r}, which is not under [files]"
