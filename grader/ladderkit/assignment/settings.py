"""The contents of assignment.toml. Each field here is a key there."""

import contextlib
import json
import keyword
import re
import sys
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field, is_dataclass, replace
from datetime import datetime, time
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any, Literal
from zoneinfo import ZoneInfo

from ladderkit.errors import KitError
from ladderkit.records import build
from ladderkit.text import plain_text, unicode_text

_PLAIN_NAME = re.compile(r"\w[\w.-]*")


@dataclass(frozen=True)
class Files:
    required: tuple[str, ...]  # the student's Python files
    optional: tuple[str, ...] = ()
    provided: tuple[str, ...] = ()  # always replaced by the starter's copy
    data: tuple[str, ...] = ()  # files of data/ that go in the student's zip
    extra: tuple[str, ...] = ()  # patterns for other files of the starter that go in it


@dataclass(frozen=True)
class Scoring:
    rule: Literal["all-or-nothing", "by-group", "by-case"]


@dataclass(frozen=True)
class Late:
    percent: float = 0
    per_day: bool = False
    due: str = ""  # with its offset, unless there is a zone
    max_days: int | None = None  # later work scores 0
    timezone: str = ""  # such as America/Chicago
    max_percent: float = 100  # the most that `percent` can add up to
    slip_budget: int | None = None  # the slip days that a student has for the term

    @property
    def zone(self) -> ZoneInfo | None:
        return ZoneInfo(self.timezone) if self.timezone else None

    @property
    def can_cost(self) -> bool:
        """Can being late lower a score?"""
        return bool(self.percent and self.max_percent) or self.max_days is not None

    def without_zone(self) -> "Late":
        """The same rule with an offset in its deadline, for a computer that knows no zones."""
        deadline = self.deadline
        return replace(self, due=deadline.isoformat(" ") if deadline else "", timezone="")

    @property
    def deadline(self) -> datetime | None:
        """Raises ValueError if `due` is not a time."""
        plain = re.sub(r" (?=[-+])", "", self.due.replace("Z", "+00:00"))
        if not plain:
            return None
        moment = datetime.fromisoformat(plain)
        if self.zone and re.fullmatch(r"[-\d]+", plain):  # a date alone lasts to its end
            moment = datetime.combine(moment, time.max)
        return moment if moment.tzinfo else moment.replace(tzinfo=self.zone)


@dataclass(frozen=True)
class RubricRow:
    title: str
    points: float


@dataclass(frozen=True)
class WriteupRule:
    file: str
    points: float
    fields: tuple[str, ...] = ()  # lines such as "Name: ..."
    sections: tuple[str, ...] = ()  # headings that need text below them
    rubric: tuple[RubricRow, ...] = ()

    @property
    def rows(self) -> tuple[RubricRow, ...]:
        return self.rubric or (RubricRow("Write-up", self.points),)


@dataclass(frozen=True)
class Limits:
    seconds: float = 2
    memory_mb: int = 512
    output_kb: int = 1024
    timeouts_before_skip: int = 3


@dataclass(frozen=True)
class StyleRule:
    penalty: float = 0


@dataclass(frozen=True)
class LineRule:
    limit: int
    penalty: float = 0


@dataclass(frozen=True)
class FunctionRule:
    limit: int
    step: int = 5  # the penalty is charged again for each `step` lines over
    penalty: float = 0


@dataclass(frozen=True)
class BannedRule:
    names: tuple[str, ...]  # modules, built-ins and methods
    penalty: float = 0


@dataclass(frozen=True)
class Style:
    """A rule that is absent is not checked."""

    docstring: StyleRule | None = None
    magic_value: StyleRule | None = None
    line_length: LineRule | None = None
    function_length: FunctionRule | None = None
    max_penalty: float | None = None
    banned: BannedRule | None = None

    @property
    def rules(self) -> dict[str, StyleRule | LineRule | FunctionRule | BannedRule]:
        """Those that are checked, by the name that their findings have."""
        named = {name.replace("_", "-"): rule for name, rule in vars(self).items()}
        return {name: rule for name, rule in named.items() if is_dataclass(type(rule))}


@dataclass(frozen=True)
class SpecialCase:
    """What differs from the rest of the group."""

    program: str | None = None
    args: tuple[str, ...] | None = None
    check: str | None = None


@dataclass(frozen=True)
class Group:
    name: str
    title: str
    points: float
    program: str  # a student's or provided file, or probes/NAME.py
    args: tuple[str, ...] = ()
    milestone: int = 1
    check: str = ""  # a name in rules/checks.py, consulted when the diff differs
    extra_credit: bool = False
    needs: tuple[str, ...] = ()  # by default, every required file
    seconds: float | None = None
    slow_cases: dict[str, float] = field(default_factory=dict)  # name pattern -> seconds
    words: str = ""  # a file of data/, for cases that have no NAME.words
    search: bool = False  # look for a small counterexample when this group fails
    special_cases: dict[str, SpecialCase] = field(default_factory=dict)  # by name pattern
    discuss: str = ""  # what the write-up must discuss, or a marker takes these points back
    enabled: bool = True

    def for_case(self, name: str) -> "Group":
        """The group as one of its cases sees it."""
        for pattern, special in self.special_cases.items():
            if fnmatchcase(name, pattern):
                return replace(self, **{k: v for k, v in vars(special).items() if v is not None})
        return self


@dataclass(frozen=True)
class Void:
    case: str  # a name, or a pattern such as `puzzles/ties-*`
    reason: str


@dataclass(frozen=True)
class Settings:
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
        cases = sum(group.points for group in self.groups if not group.extra_credit)
        return round(cases + (self.writeup.points if self.writeup else 0), 2)

    @property
    def student_files(self) -> tuple[str, ...]:
        """Every file that the student is asked for, the write-up last."""
        writeup = (self.writeup.file,) if self.writeup else ()
        return self.files.required + self.files.optional + writeup

    def group(self, name: str) -> Group:
        return next(group for group in self.groups if group.name == name)

    def with_voids_spelt_out(self, case_names: Collection[str]) -> "Settings":
        """These settings, with a void for each case that a pattern matches."""
        reasons: dict[str, str] = {}
        for void in self.void:
            matches = [n for n in sorted(case_names) if n == void.case or fnmatchcase(n, void.case)]
            for name in matches or [void.case]:  # one that matches nothing is reported later
                reasons.setdefault(name, void.reason)
        return replace(self, void=tuple(Void(*pair) for pair in reasons.items()))

    def in_force(self) -> "Settings":
        """Without the groups that are not enabled, their voids, and files that only they need."""
        groups = tuple(group for group in self.groups if group.enabled)
        off = [group for group in self.groups if not group.enabled]
        unused = _files_of(off) - _files_of(groups)
        optional = tuple(name for name in self.files.optional if name not in unused)
        names = {group.name for group in off}
        void = tuple(void for void in self.void if void.case.partition("/")[0] not in names)
        return replace(self, groups=groups, files=replace(self.files, optional=optional), void=void)


def _files_of(groups: Iterable[Group]) -> set[str]:
    return {name for group in groups for name in (group.program, *group.needs)}


def read_settings(path: Path) -> Settings:
    """Read assignment.toml, or the assignment.json that exports carry in its place."""
    try:
        return parse_settings(path.read_bytes(), path.name)
    except (KitError, OSError, ValueError) as error:
        raise KitError(f"{path}: {error}") from None


def parse_settings(content: bytes, name: str) -> Settings:
    settings = build(Settings, _parse(plain_text(unicode_text(content), name), Path(name).suffix))
    for problem in _problems(settings):
        raise KitError(problem)
    return settings


def _parse(text: str, suffix: str) -> Any:
    if suffix == ".json":
        return json.loads(text)
    if sys.version_info >= (3, 11):
        import tomllib

        # A date may be written without quotes.
        return json.loads(json.dumps(tomllib.loads(text), default=str))
    raise KitError("reading TOML needs Python 3.11 or later")


def _problems(settings: Settings) -> Iterator[str]:
    names = [group.name for group in settings.groups]
    for name in (*names, *settings.student_files, *settings.files.provided, *settings.files.data):
        if not _PLAIN_NAME.fullmatch(name):
            yield f"{name!r} is not a plain file or group name"
    if all(group.extra_credit or not group.enabled for group in settings.groups):
        yield "at least one group must be required and enabled"
    for group in settings.groups:
        if names.count(group.name) > 1:
            yield f"two groups are named {group.name!r}"
        yield from (f"group {group.name!r}: {p}" for p in _group_problems(group, settings))
    yield from _late_problems(settings.late)
    yield from _writeup_problems(settings.writeup) if settings.writeup else ()
    yield from (f"limits.{k} must be above 0" for k, v in vars(settings.limits).items() if v <= 0)
    yield from _style_problems(settings.style)
    yield from (f"void {v.case!r} needs a reason" for v in settings.void if not v.reason.strip())


def _style_problems(style: Style) -> Iterator[str]:
    if (style.max_penalty or 0) < 0:
        yield "style.max_penalty cannot be negative"
    for name, rule in style.rules.items():
        for key, value in vars(rule).items():
            if key != "names" and (value < 0 or (value == 0 and key != "penalty")):
                yield f"style.{name.replace('-', '_')}.{key} cannot be {value}"
    if style.banned and not style.banned.names:
        yield "style.banned.names is empty, so it would do nothing"
    for name in style.banned.names if style.banned else ():
        if keyword.iskeyword(name) or not all(
            map(str.isidentifier, name.removeprefix(".").split("."))
        ):
            yield f"style.banned.names has {name!r}, but takes names such as heapq or list.sort"


def _late_problems(late: Late) -> Iterator[str]:
    for key in ("percent", "max_percent"):
        if not 0 <= getattr(late, key) <= 100:
            yield f"late.{key} must be from 0 to 100"
    for key in ("max_days", "slip_budget"):
        if (getattr(late, key) or 0) < 0:
            yield f"late.{key} cannot be negative"
    try:
        zone = late.zone
    except (KeyError, ValueError, OSError):
        yield f"late.timezone must be a zone like America/Chicago, not {late.timezone!r}"
        return
    with contextlib.suppress(ValueError):
        if (deadline := late.deadline) is None:
            return
        if deadline.tzinfo:
            if deadline.utcoffset() != deadline.replace(fold=1).utcoffset():
                yield f"the clocks of {zone} change at late.due: add its offset, such as -05:00"
            return
    yield (
        "late.due must be a time with its offset, like 2026-03-14 23:59-05:00, or a time in "
        f"late.timezone, not {late.due!r}"
    )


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
