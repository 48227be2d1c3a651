"""The options that an output folder remembers, as they were typed."""

import json
import os
from collections.abc import Collection, Mapping
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Any, Literal

from ladderkit.course.store.folder import OutFolder
from ladderkit.records import build

_FILE = "options.json"
_PATHS = ("roster", "prior", "earlier")


@dataclass(frozen=True)
class Options:
    """Empty means the default."""

    roster: tuple[str, ...] = ()
    due: str = ""
    timezone: str = ""
    grace: str = ""
    date_order: Literal["", "dmy", "mdy"] = ""
    attempt: Literal["", "latest", "best"] = ""
    prior: tuple[str, ...] = ()
    earlier: tuple[str, ...] = ()
    canvas_column: str = ""
    markers: str = ""
    zero_missing: bool = False
    isolation: Literal["", "kernel", "wasm"] = ""  # going without it is never remembered

    def flags(self) -> list[str]:
        """As words of a command."""
        words: list[str] = []
        for name, value in vars(self).items():
            flag = f"--{name.replace('_', '-')}"
            for each in filter(None, value if isinstance(value, tuple) else [value]):
                words += [flag] if each is True else [flag, each]
        return words

    def updated(self, given: Mapping[str, Any], forget: Collection[str]) -> "Options":
        """These options, less those to forget. One that is given replaces the stored one."""
        names = (name.replace("-", "_") for name in forget if name in NAMES)
        return replace(self, **{name: getattr(Options(), name) for name in names} | dict(given))


NAMES = [field.name.replace("_", "-") for field in fields(Options)]


def stored_options(out: OutFolder) -> Options | None:
    if (stored := out.read_either(_FILE)) is None:
        return None
    options = build(Options, stored)
    places: Any = {
        name: tuple(str((out.root / path).resolve()) for path in getattr(options, name))
        for name in _PATHS
    }
    return replace(options, **places)


def remember(options: Options, out: OutFolder) -> None:
    places: Any = {n: tuple(place_of(Path(p), out) for p in getattr(options, n)) for n in _PATHS}
    out.write_twice(_FILE, json.dumps(vars(replace(options, **places))))


def place_of(path: Path, out: OutFolder) -> str:
    """A path as the folder stores it: from the folder if it is near, so that both can move."""
    path, root = path.resolve(), out.root.resolve()
    is_near = path.is_relative_to(root.parent)
    return Path(os.path.relpath(path, root)).as_posix() if is_near else str(path)
