"""The options that an output folder remembers, as they were typed."""

import os
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import Any, Literal

from ladderkit.course.store.folder import OutFolder

_PATHS = ("roster", "prior", "earlier")


def _option(default: Any, metavar: str | None, description: str) -> Any:
    """Declare an option of `ladderkit grade`, with its words for --help."""
    return field(default=default, metadata={"metavar": metavar, "help": description})


@dataclass(frozen=True)
class Options:
    """The options of `ladderkit grade` that a folder remembers. Empty means the default."""

    roster: tuple[str, ...] = _option((), "CSV", "Read beside DIR/roster.csv.")
    due: str = _option("", "TIME", "The deadline, such as '2026-03-14 23:59'.")
    timezone: str = _option("", "ZONE", "Of times that name none: America/Chicago.")
    grace: str = _option("", "SPAN", "Added to every deadline: 15m, 2h.")
    date_order: Literal["", "dmy", "mdy"] = _option("", None, "How to read 03/04/2026.")
    attempt: Literal["", "latest", "best"] = _option(
        "", None, "Which attempt counts. Without this, you are asked if an earlier one scores more."
    )
    prior: tuple[str, ...] = _option((), "DIR", "An earlier term's submissions, to compare with.")
    earlier: tuple[str, ...] = _option(
        (), "OUT", "Another assignment's output folder, for slip days."
    )
    canvas_column: str = _option("", "TITLE", "Its title in the course system's gradebook.")
    markers: str = _option("", "A,B,C", "Deal out the write-ups that have no marker.")
    zero_missing: bool = _option(False, None, "Export 0 for those who handed in nothing.")
    # Other commands share this option. Going without isolation is never remembered.
    isolation: Literal["", "kernel", "wasm"] = ""

    def flags(self) -> list[str]:
        """Return the options that are set, as the words of a command line."""
        words: list[str] = []
        for name, value in vars(self).items():
            flag = f"--{name.replace('_', '-')}"
            for each in filter(None, value if isinstance(value, tuple) else [value]):
                words += [flag] if each is True else [flag, each]
        return words

    def updated(self, given: Mapping[str, Any], forget: Collection[str]) -> "Options":
        """Return these options with those in `forget` cleared, and then those in `given` set."""
        names = (name.replace("-", "_") for name in forget if name in NAMES)
        defaults = {name: getattr(Options(), name) for name in names}
        return replace(self, **(defaults | dict(given)))


NAMES = [option.name.replace("_", "-") for option in fields(Options)]


def with_full_paths(stored: Options, out: OutFolder) -> Options:
    """Return options as the folder stores them, with each path made absolute."""
    return _with_paths(stored, lambda path: str((out.root / path).resolve()))


def as_stored(options: Options, out: OutFolder) -> Options:
    """Return options with each path as the folder stores it."""
    return _with_paths(options, lambda path: place_of(Path(path), out))


def _with_paths(options: Options, convert: Callable[[str], str]) -> Options:
    places: Any = {name: tuple(map(convert, getattr(options, name))) for name in _PATHS}
    return replace(options, **places)


def place_of(path: Path, out: OutFolder) -> str:
    """Return a path as the folder stores it.

    A path under the folder's parent is made relative to the folder, so that both can move.
    """
    path, root = path.resolve(), out.root.resolve()
    is_near = path.is_relative_to(root.parent)
    return Path(os.path.relpath(path, root)).as_posix() if is_near else str(path)
