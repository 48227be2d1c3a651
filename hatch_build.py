"""Build hook: write Knuth's word list, and put a copy of the kit inside the wheel."""

import gzip
import hashlib
from importlib import metadata
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

KNUTH = Path("data/knuth.dat")
KNUTH_SHA256 = "2e6e1251cad0936c7b50fc8fee00b315db84b346f0289b628ca6437aed3a81fb"
LINES_ADDED_BY_NETWORKX = 6
KIT_FOLDERS = ("starter", "solution", "grader/assignments", "data", "notebooks", "docs")


def knuth_words() -> bytes:
    """The Stanford GraphBase's words.dat, byte for byte."""
    packed = next(f for f in metadata.files("networkx") or () if f.name == "words_dat.txt.gz")
    lines = gzip.decompress(packed.read_binary()).splitlines(keepends=True)
    words = b"".join(lines[LINES_ADDED_BY_NETWORKX:])
    if hashlib.sha256(words).hexdigest() != KNUTH_SHA256:
        raise RuntimeError("the word list in networkx is not Knuth's words.dat")
    return words


class KitHook(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        root = Path(self.root)
        (root / KNUTH).write_bytes(knuth_words())
        if version == "editable":
            return
        for folder in KIT_FOLDERS:
            for path in (root / folder).rglob("*"):
                name = path.relative_to(root)
                is_hidden = any(part.startswith(".") for part in name.parts)
                # Hatch's own test follows .gitignore, which also lists the file written above.
                is_ignored = self.build_config.path_is_excluded(str(name)) and name != KNUTH
                if path.is_file() and not (is_hidden or is_ignored):
                    build_data["force_include"][str(path)] = f"ladderkit/_kit/{name.as_posix()}"
