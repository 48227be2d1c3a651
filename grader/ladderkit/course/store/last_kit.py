"""Keep another course's kit from rescoring an output folder by accident."""

from collections.abc import Mapping
from pathlib import Path

from ladderkit.assignment.kit import ASSIGNMENTS, Assignment, read_part, with_plain_line_ends
from ladderkit.assignment.locate import INSTALLED_KIT, STOCK_KIT
from ladderkit.course.store.record import LastKit
from ladderkit.digests import digest
from ladderkit.errors import KitError

_INSTALLED = "the package's own"


def claim_for_kit(
    last: LastKit | None, assignment: Assignment, is_named: bool, out: Path
) -> LastKit:
    """Return what the folder should remember of the kit that is to grade it.

    Raises KitError if another course's kit graded it before, unless the user named this one.
    """
    root, folder = assignment.kit.root, assignment.folder
    parts = [*folder.glob("assignment.toml"), *folder.glob("cases/hidden/*/*")]
    files = {p.relative_to(root).as_posix(): read_part(p) for p in parts if p.is_file()}
    now = described(_INSTALLED if root == INSTALLED_KIT else str(root), files)
    if last and not is_named and not _is_same_course(last, now, root == STOCK_KIT):
        was = f" ({last.place})" if last.place else ""
        raise KitError(
            f"{out} was graded with another kit{was}, and this one ({now.place}) could change "
            "its grades. Run this in that kit's folder, or name the kit that you mean with --kit"
        )
    return now


def _is_same_course(last: LastKit, now: LastKit, is_stock: bool) -> bool:
    """Say whether two kits are one course's.

    They are if they have the same place, or the same settings and hidden cases. So is a kit that
    has moved and been edited, if it keeps over two thirds of the hidden cases and is not the stock
    kit.
    """
    if last.place == now.place or (last.settings, last.hidden) == (now.settings, now.hidden):
        return True
    shared = len(set(last.hidden) & set(now.hidden))
    is_still_there = bool(last.place) and Path(last.place, ASSIGNMENTS).is_dir()
    return 3 * shared > 2 * len(last.hidden) and not (is_stock or is_still_there)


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
