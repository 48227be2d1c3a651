"""Keep another course's kit from rescoring an output folder by accident."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from ladderkit.assignment.kit import ASSIGNMENTS, read_part, with_plain_line_ends
from ladderkit.assignment.locate import INSTALLED_KIT, STOCK_KIT
from ladderkit.course.store.folder import OutFolder
from ladderkit.course.store.keys import KitVersion
from ladderkit.digests import digest
from ladderkit.errors import KitError
from ladderkit.export.zips import read_zip
from ladderkit.records import read_record
from ladderkit.submission.unpack import BROKEN_ZIP

_INSTALLED = "the package's own"


@dataclass(frozen=True)
class LastKit:
    """What a folder remembers of the kit that last graded it, so as to recognise that kit."""

    place: str
    settings: str  # this and the next are digests
    hidden: tuple[str, ...]


def claim_for_kit(out: OutFolder, version: KitVersion, is_named: bool) -> None:
    """Record that this kit grades the folder.

    Raises KitError if another course's kit graded it before, unless the user named this one.
    """
    root, path = version.assignment.kit.root, out.state / "kit.json"
    folder = version.assignment.folder
    parts = [*folder.glob("assignment.toml"), *folder.glob("cases/hidden/*/*")]
    files = {p.relative_to(root).as_posix(): read_part(p) for p in parts if p.is_file()}
    now = _described(_INSTALLED if root == INSTALLED_KIT else str(root), files)
    recorded = read_record(LastKit, path)
    last = recorded or _from_its_zip(out)
    if last and not is_named and not _is_same_course(last, now, root == STOCK_KIT):
        was = f" ({last.place})" if last.place else ""
        raise KitError(
            f"{out.root} was graded with another kit{was}, and this one ({now.place}) could change "
            "its grades. Run this in that kit's folder, or name the kit that you mean with --kit"
        )
    if now != recorded:
        out.save(path, now, durable=True)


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


def _described(place: str, files: Mapping[str, bytes]) -> LastKit:
    files = {name: with_plain_line_ends(content) for name, content in files.items()}
    settings = [data for name, data in files.items() if name.endswith("/assignment.toml")]
    hidden = {
        digest(data, files.get(name.removesuffix(".in") + ".words"))
        for name, data in files.items()
        if "/cases/hidden/" in name and name.endswith(".in")
    }
    return LastKit(place, digest(settings), tuple(sorted(hidden)))


def _from_its_zip(out: OutFolder) -> LastKit | None:
    """Describe the kit that the folder's results name, for a folder with no record of its kit."""
    for result in out.root.glob("results/*.json"):
        try:
            return _described("", read_zip(out.root / out.result_table(result.stem)["kit"]))
        except (*BROKEN_ZIP, KeyError, TypeError):
            continue
    return None
