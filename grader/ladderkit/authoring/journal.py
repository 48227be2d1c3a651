"""Change many files of a kit so that, if it is cut short, the change can be finished or undone.

The journal is a zip of every such file as it was and as it will be. It is written whole before
anything else, and removed last. Each file is replaced in one step, so it is always one of the two.
"""

import contextlib
from collections.abc import Mapping
from pathlib import Path

from ladderkit.assignment.kit import JOURNAL, Kit, with_plain_line_ends
from ladderkit.errors import KitError
from ladderkit.export.zips import read_zip, write_whole, write_zip
from ladderkit.submission.unpack import BROKEN_ZIP

_BEFORE, _AFTER = "before/", "after/"


def change_files(kit: Kit, wanted: Mapping[str, bytes | None]) -> list[str]:
    """Give each file its content, or remove it for None. Return the names of those that change."""
    before = {name: _content(kit.root / name) for name in wanted}
    changed = [name for name in wanted if not _is_same(before[name], wanted[name])]
    if changed:
        entries = {_BEFORE + name: before[name] for name in changed}
        entries |= {_AFTER + name: wanted[name] for name in changed}
        write_zip({k: v for k, v in entries.items() if v is not None}, kit.root / JOURNAL)
        finish(kit)
    return changed


def is_unfinished(kit: Kit) -> bool:
    """Say whether a change to the kit was cut short, and has left its journal behind."""
    return (kit.root / JOURNAL).exists()


def finish(kit: Kit) -> list[str]:
    """Make the rest of the change. Return the files that were edited meanwhile, which are kept."""
    return _move(kit, _BEFORE, _AFTER)


def undo(kit: Kit) -> list[str]:
    """Put every file back. Return those that were edited meanwhile, which are kept."""
    return _move(kit, _AFTER, _BEFORE)


def _move(kit: Kit, source: str, goal: str) -> list[str]:
    """Take each file from one side of the journal to the other, and then remove the journal.

    Return the names of the files that match neither side, which are left as they are.
    """
    try:
        entries = read_zip(kit.root / JOURNAL)
    except BROKEN_ZIP as error:
        raise KitError(f"{kit.root / JOURNAL} is damaged ({error}): restore the kit") from None
    names = sorted({name.partition("/")[2] for name in entries})
    edited = []
    # Removals come first, to make room on a full disk.
    for name in sorted(names, key=lambda name: goal + name in entries):
        now, content = _content(kit.root / name), entries.get(goal + name)
        if _is_same(now, entries.get(source + name)):
            _put(content, kit.root / name, kit.root)
        elif not _is_same(now, content):
            edited.append(name)
    (kit.root / JOURNAL).unlink()
    return edited


def _put(content: bytes | None, path: Path, root: Path) -> None:
    """Write a file, or for None remove it and any folders below the root that this leaves empty."""
    if content is not None:
        write_whole(content, path)
        return
    path.unlink()
    with contextlib.suppress(OSError):  # at the first folder that is not empty
        for folder in path.relative_to(root).parents[:-1]:
            (root / folder).rmdir()


def _content(path: Path) -> bytes | None:
    return path.read_bytes() if path.is_file() else None


def _is_same(one: bytes | None, other: bytes | None) -> bool:
    """Say whether two contents differ in line ends at most. None stands for a missing file."""
    if one is None or other is None:
        return one is other
    return with_plain_line_ends(one) == with_plain_line_ends(other)
