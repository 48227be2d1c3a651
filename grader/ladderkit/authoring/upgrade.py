"""Bring a course's kit up to this version's stock, and keep what the course has changed."""

import itertools
import tempfile
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path

from ladderkit import __version__
from ladderkit.assignment.kit import ASSIGNMENTS, Assignment, Kit
from ladderkit.assignment.locate import STOCK_KIT
from ladderkit.assignment.settings import parse_settings
from ladderkit.authoring.goldens import read_record, write_cases
from ladderkit.authoring.journal import change_files
from ladderkit.authoring.merge import merge
from ladderkit.authoring.origin import (
    Origin,
    content_digest,
    kit_files,
    origin_from,
    origin_of,
    version_numbers,
)
from ladderkit.errors import KitError
from ladderkit.export.zips import write_files, zipped

_GRADING_CODE = [f"{ASSIGNMENTS}/*/{folder}/*.py" for folder in ("rules", "probes")]


@dataclass(frozen=True)
class Upgraded:
    """A summary of what `upgrade_kit` did."""

    version: str  # the one before
    changed: int = 0  # how many files
    clashes: tuple[str, ...] = ()  # the files that lack some of the stock's changes
    backup: Path | None = None  # a zip of the files that were replaced or removed
    theirs: Path | None = None  # holds the stock's copy of each file that clashed


def upgrade_kit(kit: Kit, say: Callable[[str], None] = lambda _: None) -> Upgraded:
    """Merge this version's stock into a course's kit, and keep a backup of what is replaced.

    Nothing is changed unless the upgraded kit can write all of its goldens.
    """
    if kit.root == STOCK_KIT or (kit.root / "grader/ladderkit").is_dir():
        raise KitError(f"{kit.root} is ladderkit's own kit. Run this in one that `init` made")
    stock = kit_files(Kit(STOCK_KIT))
    old, new = origin_of(kit), origin_from(stock)
    if version_numbers(old.version) > version_numbers(__version__):
        raise KitError(f"the kit is from ladderkit {old.version}, and this is only {__version__}")
    if old.digests == new.digests:
        return Upgraded(old.version)
    before = kit_files(kit)
    # An assignment that the course has deleted is not brought back.
    dropped = set(Kit(STOCK_KIT).names()) - set(kit.names())
    names = {n for n in {*old.digests, *new.digests} if dropped.isdisjoint(n.split("/")[:3])}
    merged, clashes = _merged(names, before, stock, old, new)
    with tempfile.TemporaryDirectory() as scratch:
        draft = Kit(Path(scratch))
        write_files(merged, draft.root)
        try:
            for name in draft.names():
                _renew_cases(draft.assignment(name), kit.assignment(name), say)
        except KitError as error:
            reason = str(error).replace(str(draft.root), str(kit.root))
            raise KitError(f"nothing was changed, because after the upgrade {reason}") from None
        after = kit_files(draft)
    folder = _unused_folder(kit, f"upgrade-from-{old.version}")
    changed = [name for name in {*before, *after} if before.get(name) != after.get(name)]
    wanted = {name: after.get(name) for name in changed} | new.as_files()
    wanted[f"{folder}/replaced.zip"] = zipped({n: before[n] for n in changed if n in before})
    wanted |= {f"{folder}/stock/{name}": stock[name] for name in clashes if name in stock}
    change_files(kit, wanted)
    backup, theirs = kit.root / folder / "replaced.zip", kit.root / folder / "stock"
    return Upgraded(old.version, len(changed), tuple(clashes), backup, theirs)


def _unused_folder(kit: Kit, name: str) -> str:
    """Return the name, numbered if need be so that no earlier backup is written over."""
    names = itertools.chain([name], (f"{name}-{number}" for number in itertools.count(2)))
    return next(name for name in names if not (kit.root / name / "replaced.zip").exists())


def _merged(
    names: set[str],
    course: Mapping[str, bytes],
    stock: Mapping[str, bytes],
    old: Origin,
    new: Origin,
) -> tuple[dict[str, bytes], list[str]]:
    """Return the course's files with the stock's changes, and the names of those that lack some.

    Raises KitError if the course's edits of a rule or a probe cannot be merged.
    """
    files, clashes = dict(course), []
    for name in sorted(names):
        # Digests of the old stock's, the new stock's and the course's file; None if it has none.
        was, now = old.digests.get(name), new.digests.get(name)
        own = content_digest(name, course[name]) if name in course else None
        is_code = any(map(Path(name).match, _GRADING_CODE))
        stays_deleted = own is None and was and not is_code
        if now in (was, own) or stays_deleted:
            continue
        if own in (was, None):  # the course has no edit to keep
            files.pop(name, None)
            if now:
                files[name] = stock[name]
            continue
        is_whole = False
        if name in old.texts and now:
            is_valid = _are_settings if name.endswith("/assignment.toml") else lambda _: True
            text, is_whole = merge(old.texts[name], course[name], stock[name], is_valid)
            if is_whole or not name.endswith(".py"):  # half of a change would break a program
                files[name] = text
        if is_code and not is_whole:
            raise KitError(
                f"nothing was changed, because your edits of {name} cannot be merged. The kit "
                "still works as it is. To upgrade, move that file out, and redo them afterward"
            )
        if not is_whole:
            clashes.append(name)
    # A golden goes with its input, which the course may have deleted.
    orphans = {n for n in files if n.endswith(".out") and f"{n[:-4]}.in" not in files}
    return {name: files[name] for name in files.keys() - orphans}, clashes


def _are_settings(text: bytes) -> bool:
    """Say whether a text is a valid assignment.toml."""
    try:
        parse_settings(text, "assignment.toml")
    except (KitError, ValueError):
        return False
    return True


def _renew_cases(upgraded: Assignment, before: Assignment, say: Callable[[str], None]) -> None:
    """Write the upgraded assignment's goldens, and draw its hidden cases from the kit's own seed.

    A case that the course voided or deleted stays as it is.
    """
    record, hidden = read_record(before), before.folder / "cases/hidden"
    deleted = {name for name in record.cases if not (hidden / f"{name}.in").exists()}
    write_cases(upgraded, record.seed, say, deleted | {void.case for void in before.settings.void})
