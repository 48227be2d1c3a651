"""Find the settings of assignment.toml that would do nothing."""

from collections.abc import Iterator
from fnmatch import fnmatchcase
from typing import NamedTuple

from ladderkit.assignment.kit import Assignment
from ladderkit.export.manifest import files_under

Key = tuple[str, ...]  # the way to a setting. In a list, an item goes by its name or its text.


class UnusedSetting(NamedTuple):
    """A setting that cannot take effect, and a sentence that says why."""

    key: Key
    why: str

    @property
    def name(self) -> str:
        return ".".join(self.key)


def unused_settings(assignment: Assignment) -> Iterator[UnusedSetting]:
    """Yield each setting that cannot take effect."""
    settings = assignment.settings
    late, style = settings.late, settings.style
    for group in settings.groups:
        if group.search and not assignment.has_rules("trials"):
            why = f"group {group.name!r}: search = true does nothing without rules/trials.py"
            yield UnusedSetting(("groups", group.name, "search"), why)
        if group.discuss and not settings.writeup:
            why = f"group {group.name!r}: discuss does nothing without a [writeup]"
            yield UnusedSetting(("groups", group.name, "discuss"), why)
    if late.per_day and not late.percent:
        yield UnusedSetting(("late", "per_day"), "late.per_day does nothing without late.percent")
    if late.max_percent < 100 and not late.percent:
        why = "late.max_percent does nothing without late.percent"
        yield UnusedSetting(("late", "max_percent"), why)
    if style.max_penalty is not None and not style.rules:
        why = "style.max_penalty does nothing without a style rule"
        yield UnusedSetting(("style", "max_penalty"), why)
    if style.max_penalty is not None and settings.scoring.rule == "all-or-nothing":
        why = "style.max_penalty does nothing under all-or-nothing, where any finding scores 0"
        yield UnusedSetting(("style", "max_penalty"), why)
    for pattern in settings.files.extra:
        if not any(fnmatchcase(name, pattern) for name, _ in files_under(assignment.starter)):
            why = f"files.extra has {pattern!r}, which matches no file of the starter"
            yield UnusedSetting(("files", "extra", pattern), why)


def unused_patterns(assignment: Assignment) -> Iterator[str]:
    """Yield a sentence on each pattern in `slow_cases` or `special_cases` that matches no case.

    This is apart from `unused_settings` because a course may have deleted those cases on purpose.
    """
    for group in assignment.settings.groups:
        names = [path.stem for path in assignment.folder.glob(f"cases/*/{group.name}/*.in")]
        for key in ("slow_cases", "special_cases"):
            for pattern in getattr(group, key):
                if not any(fnmatchcase(name, pattern) for name in names):
                    yield f"group {group.name!r}: {key} has {pattern!r}, which matches no case"
