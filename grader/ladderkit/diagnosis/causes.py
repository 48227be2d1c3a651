"""Define the general causes of a failed case. An assignment adds its own in rules/checks.py."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from ladderkit.assignment.cases import Case
from ladderkit.text import first_difference, output_lines, visible

# What code may know of a cause. Its summary and hint are for people, and can be reworded freely.
Trait = Literal[
    "says-no-path",  # the only one that a score depends on
    "says-a-path",  # where there is none
    "bad-step",  # the path has a step that the puzzle does not allow
    "endless",  # a loop never ends, whichever limit stopped it
    "waiting",  # it was idle, so a faster computer would not help
    "plain",  # a smaller puzzle would show it no better
    "not-begun",  # the student has not started on this part
    "untried",  # the failure says nothing about the case
    "never-searched",  # the program stopped before it could search
    "surroundings",  # a file, an import or a refusal is at fault, and not a class
]


@dataclass(frozen=True)
class Cause:
    """A kind of failure. Its text is fixed, so that it is safe to show for a hidden case."""

    name: str
    summary: str
    hint: str = ""  # where to look, never the fix; it takes the place of what a recording suggests
    traits: tuple[Trait, ...] = ()

    def found(self, message: str, diff: str | None = None, safe: str = "") -> "Finding":
        """Return a finding of this cause, with the details of one run."""
        return Finding(self, message, diff, safe)


@dataclass(frozen=True)
class Finding:
    """The cause of one failed run, with its details."""

    cause: Cause
    message: str  # may quote the input and the output
    diff: str | None = None  # in place of the diff of the whole output
    safe: str = ""  # a place in the student's own code, which may be shown for a hidden case
    explanation: "Finding | None" = None  # told in place of this finding, but never scored
    quoted: str = ""  # the line of output that it is about

    def explained_by(self, explanation: "Finding | None") -> "Finding":
        """Return the finding with a more helpful one, if given, to tell. The score is the same."""
        return replace(self, explanation=explanation or self.explanation)


@dataclass(frozen=True)
class WrongOutput:
    """Output that differs from its golden."""

    case: Case
    lines: list[str]
    rerun: Callable[[str], list[str] | None]  # the output for another input; None if it fails
    stderr: str = ""  # where a probe notes what else it saw

    @property
    def expected(self) -> list[str]:
        """The lines of the golden."""
        return output_lines(self.case.expected)


@dataclass(frozen=True)
class Remark:
    """Something that costs no points, but that the student and the marker should know."""

    note: str  # for the student
    flag: str  # for the marker


class Accepted:
    """What a check returns for an output that is right although it differs from the golden."""


ACCEPTED = Accepted()

# None leaves the output wrong, and the explanation to the general diagnosis.
Check = Callable[[WrongOutput], Finding | Accepted | None]

MISSING_FILE = Cause(
    "missing-file",
    "a file is missing",
    "Compare your file names with the handout's, and check that each was handed in.",
    traits=("not-begun", "untried", "never-searched"),
)
NOT_WRITTEN = Cause(
    "not-written",
    "not written yet",
    "Its docstring says what it must do. Replace the line that raises NotImplementedError.",
    traits=("not-begun", "untried", "never-searched"),
)
IMPORT_ERROR = Cause(
    "import-error",
    "a file does not import",
    "Nothing in a file can be tested until Python can load it. Only the standard library and "
    "your own files can be imported, and code outside any function runs on import.",
    traits=("untried", "never-searched", "surroundings"),
)
CRASH = Cause("crash", "the program crashed")
NO_SUCH_FILE = Cause(
    "no-such-file",
    "the program opens a file that is not there during grading",
    "Cases run in a folder without data/, cases/ and tests/. Use only the path or stream that "
    "you are given, and look for trial code left outside any function.",
    traits=("never-searched", "surroundings"),
)
END_OF_INPUT = Cause("end-of-input", "the program asks for input that is not there")
EXIT_STATUS = Cause(
    "exit-status",
    "the program ended with an error status",
    "Every answer is a normal end, even that there is no path. Look at your calls of exit.",
)
REFUSED = Cause(
    "refused",
    "the program tried something that grading does not allow",
    "A graded program can read its own files and the given word list. It cannot read other "
    "files, write files, use the network, send signals or start programs.",
    traits=("never-searched", "surroundings"),
)
_COSTS = "Compare what each function does with the Cost line of its docstring."
TOO_SLOW = Cause("too-slow", "too slow", _COSTS, traits=("plain",))
ENDLESS_LOOP = Cause("too-slow", "a loop never ends", traits=("endless",))
STALE_STATE = Cause("stale-state", "right alone, but wrong after an earlier call")
INTERFACE = Cause(
    "interface", "a class does not fit the way it is called", traits=("never-searched",)
)
NOT_CODE = Cause(
    "import-error",
    "a file holds something that is not Python",
    traits=("untried", "never-searched"),
)
LEFT_IN = Cause(
    "left-in", "a line for trying things out is still there", traits=("never-searched",)
)
ENDED_EARLY = Cause("ended-early", "your code ended the whole program", traits=("plain",))
BLOCKED = Cause(
    "blocked",
    "the program sat waiting",
    "It was stopped while doing no work. Look for a sleep, or a wait for something to arrive.",
    traits=("plain", "waiting"),
)
OUT_OF_MEMORY = Cause("out-of-memory", "the program used too much memory", _COSTS, ("plain",))
ENDLESS_GROWTH = Cause(
    "out-of-memory", "a loop never ends, and fills the memory", traits=("endless",)
)
FLOOD = Cause("flood", "the program printed far too much", traits=("endless",))
NOT_TEXT = Cause("not-text", "the output is not text", traits=("plain",))
INVISIBLE = Cause(
    "invisible-characters",
    "the output differs only in spacing or invisible characters",
    traits=("plain",),
)
STRAY_OUTPUT = Cause(
    "stray-output",
    "there is extra output",
    "Everything on standard output is compared. Send debugging lines to standard error, "
    "which is not: print(..., file=sys.stderr).",
    traits=("plain",),
)
PRINTS_AN_OBJECT = Cause(
    "wrong-format", "an object or a collection is printed, rather than a word", traits=("plain",)
)
NO_OUTPUT = Cause("no-output", "nothing was printed")
WRONG_OUTPUT = Cause("wrong-output", "the output is not what was expected")
SKIPPED = Cause(
    "skipped",
    "not run, because its group had already failed",
    traits=("untried",),
)
VOIDED = Cause("voided", "voided by the instructor", "It does not count for or against anyone.")


def stray_line(lines: Sequence[str], at: int) -> Finding:
    """Return the finding that the line at this index of the output is extra."""
    message = f'Line {at + 1} of the output is extra: "{visible(lines[at])}"'
    return Finding(STRAY_OUTPUT, message, quoted=lines[at])


def plain_difference(expected: Sequence[str], actual: Sequence[str]) -> Finding:
    """Return a finding on the first line that differs, for when nothing better can be said."""
    if not actual:
        return NO_OUTPUT.found("The program ended without printing anything.")
    at = first_difference(expected, actual)
    remaining = iter(actual)  # `in` uses it up, so the expected lines must come in their order
    if all(line in remaining for line in expected):
        return stray_line(actual, at)
    got = f'is "{visible(actual[at])}"' if at < len(actual) else "is missing"
    return WRONG_OUTPUT.found(f'Line {at + 1} {got}, but "{visible(expected[at])}" was expected.')
