"""Bring a course's kit up to this version's stock, and keep what the course has changed."""

import itertools
import shutil
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from ladderkit import __version__
from ladderkit.assignment.cases import ATTACHMENTS, Case, case_path
from ladderkit.assignment.kit import ASSIGNMENTS, Assignment, Kit, read_part, version_numbers
from ladderkit.assignment.locate import STOCK_KIT, is_stock
from ladderkit.authoring.goldens import read_seed_record, with_other_goldens, write_cases
from ladderkit.authoring.journal import change_files
from ladderkit.authoring.origin import kit_files, origin_from, origin_of
from ladderkit.authoring.unused_settings import unused_settings
from ladderkit.authoring.upgrade.files import Files, merged_files
from ladderkit.authoring.upgrade.gone_names import gone_names
from ladderkit.authoring.upgrade.settings import switched_off
from ladderkit.errors import KitError
from ladderkit.export.zips import write_files, zipped
from ladderkit.judge.hooks import load_rules
from ladderkit.staff_files import staff_text

Say = Callable[[str], None]


@dataclass(frozen=True)
class Upgraded:
    """A summary of what `upgrade_kit` did."""

    version: str  # the one before
    changed: int = 0  # how many files, apart from the record of the origin
    clashes: tuple[str, ...] = ()  # the files that lack some of the stock's changes
    notes: tuple[str, ...] = ()  # on what else of the course's needs a look
    backup: Path | None = None  # a zip of the files that were replaced or removed
    theirs: Path | None = None  # holds the stock's copy of each file that clashed


def upgrade_kit(kit: Kit, say: Say = lambda _: None) -> Upgraded:
    """Merge this version's stock into a course's kit, and keep a backup of what is replaced.

    The upgrade is first made in a scratch folder. Nothing is changed unless it opens there.
    """
    if is_stock(kit):
        raise KitError(f"{kit.root} is ladderkit's own kit. Run this in one that `init` made")
    stock = kit_files(Kit(STOCK_KIT))
    old, new = origin_of(kit), origin_from(stock)
    if version_numbers(old.version) > version_numbers(__version__):
        raise KitError(f"the kit is from ladderkit {old.version}, and this is only {__version__}")
    if (old.version, old.digests) == (new.version, new.digests):
        change_files(kit, new.as_files())  # in case VERSION alone is wrong
        return Upgraded(old.version)
    for name in kit.names():
        Assignment(kit, name)  # so that settings which cannot be read are reported as they stand
    before = kit_files(kit)
    # An assignment that the course has deleted is not brought back.
    dropped = set(Kit(STOCK_KIT).names()) - set(kit.names())
    names = {n for n in {*old.digests, *new.digests} if dropped.isdisjoint(n.split("/")[:3])}
    merged, clashes = merged_files(names, before, stock, old)
    with tempfile.TemporaryDirectory() as scratch:
        try:
            after, notes = _completed(merged, before, Path(scratch).resolve(), say)
        except KitError as error:
            raise _refusal(error, Path(scratch).resolve(), kit, clashes) from None
    folder = _unused_folder(kit, f"upgrade-from-{old.version}")
    changed = [name for name in {*before, *after} if before.get(name) != after.get(name)]
    wanted = {name: after.get(name) for name in changed} | new.as_files()
    wanted[f"{folder}/replaced.zip"] = zipped({n: before[n] for n in changed if n in before})
    wanted |= {f"{folder}/stock/{name}": stock[name] for name in clashes if name in stock}
    change_files(kit, wanted)
    backup, theirs = kit.root / folder / "replaced.zip", kit.root / folder / "stock"
    return Upgraded(old.version, len(changed), tuple(clashes), tuple(notes), backup, theirs)


def _unused_folder(kit: Kit, name: str) -> str:
    """Return the name, numbered if need be so that no earlier backup is written over."""
    names = itertools.chain([name], (f"{name}-{number}" for number in itertools.count(2)))
    return next(name for name in names if not (kit.root / name).exists())


def _refusal(error: KitError, scratch: Path, kit: Kit, clashes: list[str]) -> KitError:
    """Return the error that says why nothing was changed, with the paths of the real kit."""
    reason = str(error)
    for copy in ("before", "after"):
        reason = reason.replace(str(scratch / copy), str(kit.root))
    if code := [n for n in clashes if n.startswith(ASSIGNMENTS) and n.endswith(".py")]:
        reason += (
            f". Your edits of {', '.join(code)} could not be merged. You can move that out of the "
            "kit, upgrade, and then redo them"
        )
    return KitError(f"nothing was changed, because after the upgrade {reason}")


def _completed(merged: Files, before: Files, scratch: Path, say: Say) -> tuple[Files, list[str]]:
    """Return the kit with its cases renewed, and notes. Raises KitError if it cannot open."""
    earlier, draft = Kit(scratch / "before"), Kit(scratch / "after")
    # The earlier rules may not load, and running the earlier reference needs none.
    write_files({n: text for n, text in before.items() if "/rules/" not in n}, earlier.root)
    write_files(merged, draft.root)
    notes: list[str] = []
    for name in draft.names():
        notes += _switch_off_unused_settings(draft, name)
        if gone := list(gone_names(Assignment(draft, name))):
            more = f" ({len(gone) - 3} more)" if len(gone) > 3 else ""
            raise KitError(f"{'; '.join(gone[:3])}{more}. CHANGELOG.md has the new names")
        load_rules(Assignment(draft, name))
    # The course's own assignments are left as they are.
    for name in sorted({*draft.names()} & {*Kit(STOCK_KIT).names()}):
        notes += _renew_cases(Assignment(draft, name), Assignment(earlier, name), say)
    return kit_files(draft), notes


def _switch_off_unused_settings(draft: Kit, name: str) -> Iterator[str]:
    """Turn each setting that would stop the assignment from opening into a comment, and say so."""
    file = f"{ASSIGNMENTS}/{name}/assignment.toml"
    while unused := next(unused_settings(Assignment(draft, name)), None):
        text = switched_off(staff_text(read_part(draft.root / file), file), unused)
        write_files({file: text.encode()}, draft.root)
        yield f"{file}: {unused.why}, so it is now a comment."


def _renew_cases(upgraded: Assignment, before: Assignment, say: Say) -> Iterator[str]:
    """Write the upgraded assignment's goldens, and draw its hidden cases from the kit's own seed.

    A case that the course voided or deleted stays as it is. So does one whose golden the course
    wrote itself, and a note on each of those is yielded.
    """
    groups = {group.name for group in upgraded.as_written.groups}
    for path in list(upgraded.folder.glob("cases/public/*/*")):
        is_new = not (before.folder / path.relative_to(upgraded.folder)).exists()
        if is_new and path.parent.name not in groups:  # the course has deleted that group
            path.unlink()
    by_hand = with_other_goldens(before)
    record, hidden = read_seed_record(before), before.folder / "cases/hidden"
    spared = {name for name in record.cases if not (hidden / f"{name}.in").exists()}
    spared |= {void.case for void in before.settings.void} | {case.name for case in by_hand}
    write_cases(upgraded, record.seed, say, spared)
    for case in by_hand:
        _put_back(case, before, upgraded)
        golden = case_path(before, case, ".out").relative_to(before.kit.root).as_posix()
        yield f"{golden} is not what your reference printed, and was kept."


def _put_back(case: Case, before: Assignment, upgraded: Assignment) -> None:
    """Give a case the files that it had before the upgrade."""
    for ending in (".in", ".out", *ATTACHMENTS):
        source, target = (case_path(kit, case, ending) for kit in (before, upgraded))
        target.unlink(missing_ok=True)
        if source.exists():
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(source, target)
