"""A kit on disk, and the assignments in it."""

import importlib
import re
import sys
import traceback
from functools import cached_property
from pathlib import Path
from types import ModuleType

from ladderkit.assignment.settings import read_settings
from ladderkit.digests import sha256_prefix
from ladderkit.errors import GraderError, KitError
from ladderkit.limits import read_file
from ladderkit.text import unicode_text

ASSIGNMENTS = "grader/assignments"
JOURNAL = ".unfinished-change.zip"  # there only while the kit's files are being changed
VERSION = "VERSION"  # the file that names the release which made a kit, or last upgraded it
OLDEST_THAT_OPENS = "1.2.0"


class Kit:
    """A folder laid out like the repository. Exports are kits with parts left out."""

    def __init__(self, root: Path) -> None:
        self.root = root.resolve()
        self.data = self.root / "data"

    def names(self) -> list[str]:
        """Return the names of the kit's assignments, sorted."""
        found = (self.root / ASSIGNMENTS).glob("*/assignment.*")
        return sorted({path.parent.name for path in found})

    def assignment(self, name: str) -> "Assignment":
        """Open an assignment. Raises KitError if it is unknown, or the kit cannot be used."""
        if (self.root / JOURNAL).exists():
            raise KitError(
                f"`upgrade` or `cases` was cut short while it changed {self.root}. "
                "Run it again to finish, or run `ladderkit upgrade --undo`"
            )
        if self._needs_upgrading():
            raise KitError(f"{self.root} is from an older ladderkit: run `ladderkit upgrade` in it")
        if name not in self.names():
            raise KitError(f"no assignment is named {name!r}; choose {' or '.join(self.names())}")
        return Assignment(self, name)

    def _needs_upgrading(self) -> bool:
        if not (self.root / VERSION).is_file():  # the first release wrote none, and had these
            return any(self.root.glob(f"{ASSIGNMENTS}/*/rules/draw.py"))
        made_by = unicode_text(read_part(self.root / VERSION))
        is_ours = made_by.startswith("ladderkit ")
        return is_ours and version_numbers(made_by) < version_numbers(OLDEST_THAT_OPENS)


def version_numbers(text: str) -> list[int]:
    """Return the numbers in a version's text, by which versions can be compared."""
    return [int(number) for number in re.findall(r"[0-9]{1,9}", text)]


class Assignment:
    """One assignment of a kit: its folders, its settings and its rules."""

    def __init__(self, kit: Kit, name: str) -> None:
        self.kit = kit
        self.name = name
        self.folder = kit.root / ASSIGNMENTS / name
        self.starter = kit.root / "starter" / name
        self.solution = kit.root / "solution" / name
        source, compiled = self.folder / "assignment.toml", self.folder / "assignment.json"
        self.as_written = read_settings(source if source.exists() else compiled)
        inputs = self.folder.glob("cases/*/*/*.in") if self.as_written.void else ()
        case_names = [f"{path.parent.name}/{path.stem}" for path in inputs]
        # Unlike `as_written`, these leave out the groups that are not enabled.
        self.settings = self.as_written.with_voids_spelt_out(case_names).in_force()
        self.disabled = {group.name for group in self.as_written.groups if not group.enabled}
        self.dropped_files = {*self.as_written.files.optional} - {*self.settings.files.optional}

    @cached_property
    def support_files(self) -> dict[str, bytes]:
        """The provided files and probes, by their place in the folder where cases run."""
        provided = {name: read_part(self.starter / name) for name in self.settings.files.provided}
        probes = sorted((self.folder / "probes").glob("*.py"))
        return provided | {f"probes/{path.name}": read_part(path) for path in probes}

    def has_rules(self, module: str) -> bool:
        """Say whether the assignment's `rules` folder has a module of this name."""
        return (self.folder / "rules" / f"{module}.py").exists()

    def rules(self, module: str) -> ModuleType:
        """Import a module of the assignment's `rules` folder. Raises GraderError if it cannot."""
        if not self.has_rules(module):
            raise GraderError(f"{self.folder / 'rules' / module}.py is missing")
        # Named for its folder, so that two kits can be open at once.
        package = "_rules_" + sha256_prefix(bytes(self.folder), 12)
        if package not in sys.modules:
            sys.modules[package] = ModuleType(package)
            sys.modules[package].__path__ = [str(self.folder / "rules")]
        try:
            return importlib.import_module(f"{package}.{module}")
        except Exception as error:
            where = place_in_rules(error) or f"{self.folder / 'rules' / module}.py"
            raise GraderError(f"{where} does not load: {type(error).__name__}: {error}") from None


def place_in_rules(error: BaseException) -> str:
    """Return the last file and line of any `rules` folder that an error passed through, or ""."""
    frames = traceback.extract_tb(error.__traceback__)
    own = [f for f in frames if Path(f.filename).match(f"{ASSIGNMENTS}/*/rules/*.py")]
    return f"{own[-1].filename} line {own[-1].lineno}" if own else ""


def with_plain_line_ends(content: bytes) -> bytes:
    """Turn the line ends of Windows into plain ones. Like Git, this leaves binary files alone."""
    return content if b"\0" in content else content.replace(b"\r\n", b"\n")


def read_part(path: Path) -> bytes:
    """Return a file of the kit, with plain line ends.

    Raises GraderError if it cannot be read, since that is never a student's fault.
    """
    try:
        return with_plain_line_ends(read_file(path))
    except OSError as error:
        # Git holds no copy of Knuth's list, which is fetched when the package is built.
        advice = (
            ". Run `make install` in ladderkit's repository" if path.name == "knuth.dat" else ""
        )
        raise GraderError(f"the kit is incomplete: {path}: {error.strerror}{advice}") from None
    except KitError as error:
        raise GraderError(str(error)) from None
