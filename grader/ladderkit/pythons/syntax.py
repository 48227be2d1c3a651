"""Tell syntax that a newer Python accepts from syntax that no Python does, by asking ruff."""

import json
import re
import subprocess
from dataclasses import dataclass

from ladderkit.errors import GraderError

Version = tuple[int, int]

NEWEST = (3, 15)  # the newest Python whose syntax and library are known
_SECONDS = 60
_VERSIONS = re.compile(r" on Python 3\.\d+.*")  # how ruff ends its words on such syntax


@dataclass(frozen=True)
class NewerSyntax:
    """A line that needs a newer Python, the first version that has it, and what it uses."""

    line: int
    since: Version
    what: str


def newer_syntax(text: str, python: Version) -> NewerSyntax | None:
    """Return the newest syntax in the text that `python` lacks.

    Return None if there is none, or if the text also has a real error. Raises GraderError if ruff
    cannot be run, since the work must then get no score.
    """
    if python >= NEWEST or _first_error(text, NEWEST):
        return None
    for minor in reversed(range(python[1], NEWEST[1])):
        if error := _first_error(text, (3, minor)):
            line, message = error
            what = _VERSIONS.sub("", message).removeprefix("Cannot use ").removeprefix("Cannot ")
            return NewerSyntax(line, (3, minor + 1), what)
    return None


def _first_error(text: str, python: Version) -> tuple[int, str] | None:
    """Return the line and the words of the first syntax error under this Python, if any."""
    # Syntax errors are always reported. E902 is a rule that cannot fire, which turns the rest off.
    flags = "--isolated --no-cache --ignore-noqa --exit-zero --select E902 --output-format json"
    try:
        from ruff import find_ruff_bin

        command = [
            find_ruff_bin(),
            "check",
            *flags.split(),
            f"--target-version=py3{python[1]}",
            "-",
        ]
        done = subprocess.run(
            command, input=text.encode(), capture_output=True, check=True, timeout=_SECONDS
        )
        errors = json.loads(done.stdout)
    except (ImportError, OSError, ValueError, subprocess.SubprocessError) as error:
        raise GraderError(
            f"ruff, which tells newer syntax from a mistake, fails: {error}"
        ) from None
    return (errors[0]["location"]["row"], errors[0]["message"]) if errors else None
