"""Decide what becomes of each of a kit's files, from its origin, the course's and the stock's."""

import posixpath
from collections.abc import Collection, Mapping

from ladderkit.assignment.cases import ATTACHMENTS
from ladderkit.assignment.kit import ASSIGNMENTS
from ladderkit.authoring.origin import KitOrigin, content_digest
from ladderkit.authoring.upgrade.lines import merge_lines
from ladderkit.authoring.upgrade.settings import merge_settings
from ladderkit.staff_files import staff_text

Files = Mapping[str, bytes]


def merged_files(
    names: Collection[str], course: Files, stock: Files, old: KitOrigin
) -> tuple[dict[str, bytes], list[str]]:
    """Return the course's files with the stock's changes to `names`, and those that lack some."""
    files, clashes = dict(course), []
    for name in sorted(names):
        # Digests of the old stock's, the new stock's and the course's file; None if it has none.
        was, now, own = old.digests.get(name), _digest(name, stock), _digest(name, course)
        stays_deleted = own is None and was and not _is_grading_code(name)
        if now in (was, own) or stays_deleted:
            continue
        # Goldens are written afresh afterward, and any that the course wrote itself are put back.
        is_golden = _is_a_cases(name) and name.endswith(".out")
        if _is_a_cases(name) and _is_of_the_courses_case(name, course, old):
            if own and now and not is_golden:
                clashes.append(name)
        elif own in (was, None) or is_golden:  # the course has no edit to keep
            files.pop(name, None)
            if now:
                files[name] = stock[name]
        elif name in old.texts and now:
            files[name], is_whole = _merged_text(name, old.texts[name], course[name], stock[name])
            if not is_whole:
                clashes.append(name)
        else:
            clashes.append(name)
    return files, clashes


def _digest(name: str, files: Files) -> str | None:
    return content_digest(name, files[name]) if name in files else None


def _is_grading_code(name: str) -> bool:
    folder = posixpath.dirname(name)
    return name.startswith(ASSIGNMENTS) and folder.endswith(("/rules", "/probes"))


def _is_a_cases(name: str) -> bool:
    return name.startswith(ASSIGNMENTS) and "/cases/" in name


def _is_of_the_courses_case(name: str, course: Files, old: KitOrigin) -> bool:
    """Say whether a file is part of a case whose input the course has added, edited or deleted."""
    inputs = [posixpath.splitext(name)[0] + ending for ending in (".in", *ATTACHMENTS)]
    return any(_digest(part, course) != old.digests.get(part) for part in inputs)


def _merged_text(name: str, origin: bytes, course: bytes, stock: bytes) -> tuple[bytes, bool]:
    """Return a text with the edits of both, and whether it has all of the stock's."""
    merge = merge_settings if name.endswith("/assignment.toml") else merge_lines
    text, is_whole = merge(*(staff_text(content, name) for content in (origin, course, stock)))
    if name.endswith(".py") and not is_whole:  # half of a change would break a program
        return course, False
    return text.encode(), is_whole
