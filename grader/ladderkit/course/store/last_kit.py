"""Keep another course's kit from rescoring an output folder by accident."""

from collections.abc import Mapping
from pathlib import Path

from ladderkit.assignment.kit import Assignment, read_part, with_plain_line_ends
from ladderkit.assignment.locate import INSTALLED_KIT
from ladderkit.course.store.record import LastKit
from ladderkit.digests import digest
from ladderkit.errors import KitError

_INSTALLED = "the package's own"


def claim_for_kit(
    last: LastKit | None, assignment: Assignment, is_named: bool, out: Path
) -> LastKit:
    """Return what the folder should remember of the kit that is to grade it.

    Raises KitError if another kit graded it before, unless the user named this one.
    """
    root, folder = assignment.kit.root, assignment.folder
    parts = [*folder.glob("assignment.toml"), *folder.glob("cases/hidden/*/*")]
    files = {p.relative_to(root).as_posix(): read_part(p) for p in parts if p.is_file()}
    now = described(_INSTALLED if root == INSTALLED_KIT else str(root), files)
    if last and not is_named and not _is_the_same(last, now):
        which = f"was graded with another kit ({last.place})"
        if not last.place:  # the first release did not record it
            which = "may have been graded with another kit"
        raise KitError(
            f"{out} {which}, and this one ({now.place}) could change its grades. Run this in that "
            "kit's folder, or name the kit that you mean with --kit. A kit that has moved and "
            "changed has to be named once"
        )
    return now


def _is_the_same(last: LastKit, now: LastKit) -> bool:
    """Say whether a kit is in the last one's place, or has its very settings and hidden cases."""
    return last.place == now.place or (last.settings, last.hidden) == (now.settings, now.hidden)


def described(place: str, files: Mapping[str, bytes]) -> LastKit:
    """Return what is remembered of a kit that lies in this place and has these files."""
    files = {name: with_plain_line_ends(content) for name, content in files.items()}
    settings = [data for name, data in files.items() if name.endswith("/assignment.toml")]
    hidden = {
        digest(data, files.get(name.removesuffix(".in") + ".words"))
        for name, data in files.items()
        if "/cases/hidden/" in name and name.endswith(".in")
    }
    return LastKit(place, digest(settings), tuple(sorted(hidden)))
