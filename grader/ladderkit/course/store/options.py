"""The options that an output folder remembers, as they were typed."""

import contextlib
import csv
import html
import os
import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Any, Literal

from ladderkit.course.store.folder import OutFolder

_PATHS = ("roster", "prior")
_DEADLINE = re.compile(
    r"<li>due ([-+:\d ]+?)(?:, with a grace of (?:(\d+) days?, )?(\d+):(\d+):([\d.]+))?"
    r" \((?:times are in ([A-Za-z]+/[^)]+))?"
)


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
    canvas_column: str = ""
    markers: str = ""
    isolation: Literal["", "kernel", "wasm"] = ""  # going without it is never remembered

    def flags(self) -> list[str]:
        """As words of a command."""
        return [
            word
            for name, value in vars(self).items()
            for each in filter(None, value if isinstance(value, tuple) else [value])
            for word in (f"--{name.replace('_', '-')}", each)
        ]


NAMES = [field.name.replace("_", "-") for field in fields(Options)]


def remembered(out: OutFolder, given: Mapping[str, Any], forget: Collection[str]) -> Options:
    """The stored options, less those to forget. One that is given replaces the stored one."""
    stored = out.load(out.state / "options.json", Options) or _from_the_report(out)
    usual = {name: getattr(Options(), name) for name in (n.replace("-", "_") for n in forget)}
    options = replace(stored, **usual)
    places: Any = {
        n: tuple(str((out.root / p).resolve()) for p in getattr(options, n)) for n in _PATHS
    }
    return replace(options, **places | dict(given))


def remember(options: Options, out: OutFolder) -> None:
    """Paths near the folder are stored from it, so that a course's files can move together."""
    root = out.root.resolve()

    def stored(path: Path) -> str:
        is_near = path.is_relative_to(root.parent)
        return Path(os.path.relpath(path, root)).as_posix() if is_near else str(path)

    places: Any = {n: tuple(stored(Path(p).resolve()) for p in getattr(options, n)) for n in _PATHS}
    out.save(out.state / "options.json", replace(options, **places), durable=True)


def _from_the_report(out: OutFolder) -> Options:
    """For a folder from before options were stored, those that its files show."""
    options = Options()
    with contextlib.suppress(OSError, ValueError, StopIteration, IndexError):
        report = html.unescape(out.report.read_text("utf-8"))
        if said := _DEADLINE.search(report.partition('id="scores"')[0]):
            days, hours, minutes, seconds = (float(part or 0) for part in said.groups()[1:5])
            grace = (days * 24 + hours) * 60 + minutes + seconds / 60
            options = Options(
                due=said[1], timezone=said[6] or "", grace=f"{grace:g}m" * (grace > 0)
            )
        if "it is the best after penalties</li>" in report:
            options = replace(options, attempt="best")
        column = next(csv.reader((out.root / "canvas.csv").read_text("utf-8").splitlines()))[-1]
        if f"<h1>{column}: " not in report:
            options = replace(options, canvas_column=column)
    return options
