"""Give no grade to work that fails only because the grader's Python is not the student's."""

import sys
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from ladderkit.diagnosis.code import OwnCode
from ladderkit.diagnosis.stderr import StackFrame, last_traceback
from ladderkit.errors import PlatformGap
from ladderkit.pythons import library, systems
from ladderkit.pythons.syntax import NEWEST, Version, newer_syntax
from ladderkit.submission.own_check import OwnCheck
from ladderkit.submission.sources import Source, Unparsed
from ladderkit.text import visible

_OF_A_MISSING_NAME = ("AttributeError", "ImportError", "ModuleNotFoundError", "NameError")


class OtherPython(PlatformGap):
    """Raised for work that may be right on another Python. Its message reveals no hidden case."""

    def __init__(self, problem: str, here: Version, wanted: str) -> None:
        self.problem, self.here = problem, _shown(here)
        super().__init__(
            f"{problem}, and the grader has Python {self.here}. Install ladderkit on Python "
            f"{wanted} and grade again, or put a mended file in fixes/"
        )


class OtherComputer(PlatformGap):
    """Raised for work that may be right on another system, or on another build of Python."""

    def __init__(self, problem: str) -> None:
        self.problem = problem
        super().__init__(f"{problem}. Read the work, and put a mended file in fixes/")


@dataclass(frozen=True)
class Failure:
    """A case that gave a wrong answer or crashed."""

    stderr: str
    public_name: str = ""  # empty for a hidden case, as the key is
    public_key: str = ""  # as `OwnCheck.passed` would list it


def _shown(version: Version) -> str:
    return f"{version[0]}.{version[1]}"


def require_known_syntax(
    sources: Iterable[Source | Unparsed], runs_on: Version, own: OwnCheck | None
) -> None:
    """Raise OtherPython for a file that only another Python can read.

    Two Pythons must read each file: this one, to check its style, and the one that runs it.
    """
    here = min(runs_on, sys.version_info[:2])
    for source in sources:
        if isinstance(source, Source) and here == sys.version_info[:2]:
            continue
        if found := newer_syntax(source.text, here):
            since, what = _shown(found.since), visible(found.what, 100)
            problem = f"{source.name} line {found.line} has syntax ({what}) that is new in {since}"
            raise OtherPython(problem, here, f"{since} or later")
        if not own or own.python == _shown(here):
            continue
        if isinstance(source, Unparsed) and source.name in own.parsed:
            problem = f"{source.name} line {source.line} could be read by Python {own.python}"
            raise OtherPython(problem, here, own.python)


def require_same_library(
    failures: Sequence[Failure], code: OwnCode, here: Version, own: OwnCheck | None
) -> None:
    """Raise OtherPython or OtherComputer if a failure may not happen on the student's own."""
    for failure in failures:
        frames, error = last_traceback(failure.stderr)
        place = next(reversed(code.own(frames)), None)
        if frames and (lacking := library.named_in_error(error, code, here)):
            raise _lacks(lacking, place, here)
        if frames and (part := systems.lacking_here(frames, error, code)):
            raise OtherComputer(f"{_at(place)} needs {part}, which the grader's computer lacks")
        if own:
            _require_same_as_own_check(failure, error, place, here, own)
    if failures and (hidden := library.hidden_by_a_handler(code, here)):
        raise _lacks(*hidden, here)


def _require_same_as_own_check(
    failure: Failure, error: str, place: StackFrame | None, here: Version, own: OwnCheck
) -> None:
    """Raise if the student's own check passed this case, or ran on a Python that we do not know."""
    if failure.public_key in own.passed and own.python == _shown(here):
        crash = f" ({visible(error, 100)} at {_at(place)})" if place else ""
        raise OtherComputer(
            f"it fails {failure.public_name}{crash}, which it passed on the student's computer"
        )
    if failure.public_key in own.passed:
        problem = f"it fails {failure.public_name}, which it passed on Python {own.python}"
        raise OtherPython(problem, here, own.python)
    is_unlisted = library.read_version(own.python) > max(NEWEST, here)
    if is_unlisted and error.startswith(_OF_A_MISSING_NAME):
        problem = f"{_at(place)} uses a name that may be new in Python {own.python}"
        raise OtherPython(problem, here, own.python)


def _at(place: StackFrame | None) -> str:
    return f"{place.file} line {place.line}" if place else "it"


def _lacks(lacking: library.LibraryName, place: StackFrame | None, here: Version) -> OtherPython:
    uses = f"{_at(place)} uses {lacking.as_written}"
    if lacking.first > here:
        since = _shown(lacking.first)
        return OtherPython(f"{uses}, which is new in {since}", here, f"{since} or later")
    last = _shown(lacking.last)
    return OtherPython(f"{uses}, which was removed after {last}", here, last)
