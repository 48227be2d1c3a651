"""Find the settings of assignment.toml that would do nothing."""

from collections.abc import Iterator
from fnmatch import fnmatchcase

from ladderkit.assignment.kit import Assignment
from ladderkit.export.manifest import files_under


def idle_settings(assignment: Assignment) -> Iterator[str]:
    """Yield a sentence on each setting that cannot take effect."""
    settings = assignment.settings
    late, style = settings.late, settings.style
    for group in settings.groups:
        if group.search and not assignment.has_rules("trials"):
            yield f"group {group.name!r}: search = true does nothing without rules/trials.py"
        if group.discuss and not settings.writeup:
            yield f"group {group.name!r}: discuss does nothing without a [writeup]"
    if late.per_day and not late.percent:
        yield "late.per_day does nothing without late.percent"
    if late.max_percent < 100 and not late.percent:
        yield "late.max_percent does nothing without late.percent"
    if style.max_penalty is not None and not style.rules:
        yield "style.max_penalty does nothing without a style rule"
    if style.max_penalty is not None and settings.scoring.rule == "all-or-nothing":
        yield "style.max_penalty does nothing under all-or-nothing, where any finding scores 0"
    for pattern in settings.files.extra:
        if not any(fnmatchcase(name, pattern) for name, _ in files_under(assignment.starter)):
            yield f"files.extra has {pattern!r}, which matches no file of the starter"


def idle_patterns(assignment: Assignment) -> Iterator[str]:
    """Yield a sentence on each pattern in `slow_cases` or `special_cases` that matches no case.

    This is apart from `idle_settings` because a course may have deleted those cases on purpose.
    """
    for group in assignment.settings.groups:
        names = [path.stem for path in assignment.folder.glob(f"cases/*/{group.name}/*.in")]
        for key in ("slow_cases", "special_cases"):
            for pattern in getattr(group, key):
                if not any(fnmatchcase(name, pattern) for name in names):
                    yield f"group {group.name!r}: {key} has {pattern!r}, which matches no case"
