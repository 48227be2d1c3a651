"""Records the stock files that a course's kit began from, so that its own edits can be found."""

import contextlib
import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from ladderkit import __version__
from ladderkit.assignment.kit import ASSIGNMENTS, VERSION, Kit, read_part
from ladderkit.assignment.locate import STOCK_KIT, is_stock
from ladderkit.authoring.goldens import SEED_RECORD
from ladderkit.digests import digest
from ladderkit.errors import KitError
from ladderkit.export.manifest import files_under
from ladderkit.export.zips import read_zip, zipped
from ladderkit.submission.unpack import BROKEN_ZIP

FOLDERS = ("starter", "solution", ASSIGNMENTS, "data", "notebooks", "docs")
ORIGIN = ".origin.zip"

_TEMPLATES = Path(__file__).with_name("templates")
# The files at a kit's root, and the template that each is made from.
_ROOT_FILES = {
    "README.md": "README.md",
    ".gitignore": "gitignore.txt",
    ".gitattributes": "gitattributes.txt",
}
_FIRST_RELEASE = _TEMPLATES / "origin-1.0.0.zip"  # its kits recorded no origin
_DIGESTS = "digests.json"
_TEXTS = (".py", ".md", ".toml", ".ini", ".gitignore", ".gitattributes")


@dataclass(frozen=True)
class KitOrigin:
    """The stock files that a kit began from, or was last upgraded to."""

    version: str
    digests: Mapping[str, str]  # of every file
    texts: Mapping[str, bytes]  # of those whose edits can be merged

    def as_files(self) -> dict[str, bytes]:
        """Return the two files in which a kit records this origin, by name."""
        line = f"ladderkit {self.version}\n".encode()
        inside = {**self.texts, VERSION: line, _DIGESTS: json.dumps(self.digests).encode()}
        return {VERSION: line, ORIGIN: zipped(inside)}


def kit_files(kit: Kit) -> dict[str, bytes]:
    """Return the content of every file that a copy of the kit needs, by its path in the kit.

    For the stock kit, the README and Git's files come from templates, not from its own root.
    """
    paths = {f"{top}/{name}": path for top in FOLDERS for name, path in files_under(kit.root / top)}
    paths |= {name: kit.root / name for name in _ROOT_FILES if (kit.root / name).is_file()}
    files = {name: read_part(path) for name, path in paths.items()}
    if is_stock(kit):
        files |= {name: read_part(_TEMPLATES / source) for name, source in _ROOT_FILES.items()}
    return files


def is_drawn(name: str) -> bool:
    """Say whether a file is a hidden case or the seed's record, which differ in every course."""
    return "/cases/hidden/" in name or name.endswith(SEED_RECORD)


def content_digest(name: str, content: bytes) -> str:
    """Return a digest of a file that ignores line ends and a notebook's outputs.

    Git may change line ends, and Jupyter saves outputs, without anyone having made an edit.
    """
    if name.endswith(".ipynb"):
        try:
            return digest(["".join(cell["source"]) for cell in json.loads(content)["cells"]])
        except (ValueError, KeyError, TypeError, RecursionError):
            pass
    return digest(content.replace(b"\r\n", b"\n"))


def origin_from(files: Mapping[str, bytes]) -> KitOrigin:
    """Return the origin that these stock files make, leaving out the hidden cases."""
    stock = {name: content for name, content in files.items() if not is_drawn(name)}
    digests = {name: content_digest(name, content) for name, content in sorted(stock.items())}
    texts = {name: content for name, content in stock.items() if name.endswith(_TEXTS)}
    return KitOrigin(__version__, digests, texts)


def origin_of(kit: Kit) -> KitOrigin:
    """Return the origin that a kit records. Raises KitError if that is missing or damaged.

    The stock kit is its own origin. A kit with neither file of the record is from version 1.0.0.
    """
    if is_stock(kit):
        return origin_from(kit_files(kit))
    has_record = any((kit.root / name).exists() for name in (VERSION, ORIGIN))
    path = kit.root / ORIGIN if has_record else _FIRST_RELEASE
    try:
        texts = read_zip(path)
        version = texts.pop(VERSION).decode().split()[-1]
        return KitOrigin(version, json.loads(texts.pop(_DIGESTS)), texts)
    except (*BROKEN_ZIP, KeyError):
        raise KitError(
            f"{path} is missing or damaged, so your edits cannot be told from the stock. Copy it "
            "from any kit whose VERSION is the same"
        ) from None


def stock_text(kit: Kit, name: str) -> str:
    """Return today's stock text of a file, followed by its text before the course edited it.

    Either is left out if it cannot be found. For the stock kit itself, the result is "".
    """
    if is_stock(kit):
        return ""
    texts = [read_part(STOCK_KIT / name)] if (STOCK_KIT / name).is_file() else []
    with contextlib.suppress(KitError):
        texts.append(origin_of(kit).texts.get(name, b""))
    return b"\n".join(texts).decode() + "\n"
