"""All that an assignment's own rules/ folder imports. docs/rules.md says what it must define.

A check is given output that differs from the golden, and accepts it or says what is wrong:

>>> LOUD = Cause("loud", "the answer is in capitals", "Look for a call of upper.")
>>> def check_case(output: WrongOutput) -> Finding | Accepted | None:
...     if [line.lower() for line in output.lines] == output.expected:
...         return LOUD.found(f"It printed {visible(output.lines[0])}.")
...     return ACCEPTED if sorted(output.lines) == sorted(output.expected) else None
>>> case = Case("words/one", Group("words", "Words", 1, "main.py"), b"", b"cat\\n")
>>> check_case(WrongOutput(case, ["CAT"], rerun=lambda text: None)).message
'It printed CAT.'

A probe prints `QUESTION -> ANSWER`. An answer that begins `!TAG` names a kind of fault:

>>> case = Case("words/two", case.group, b"", b"front -> 1\\n")
>>> seen = probe_lines.first_mismatch(WrongOutput(case, ["front -> !type a str"], print))
>>> seen.question, seen.tag, seen.got
('front', 'type', 'a str')

A recipe makes a hidden case from random choices, which are the same for a seed everywhere:

>>> def three_words(rng: StableRandom, lists: WordLists) -> CaseFiles:
...     return {".in": as_lines(rng.word("abc", 2) for _ in range(3))}
>>> list(numbered("words/three", 2, three_words))
['words/three-01', 'words/three-02']
"""

# ruff: noqa: F401
import importlib.util
from collections.abc import Iterable

from ladderkit.assignment.cases import WORDS, Case
from ladderkit.assignment.settings import Group
from ladderkit.diagnosis import path_faults, probe_lines
from ladderkit.diagnosis.causes import (
    ACCEPTED,
    NO_OUTPUT,
    STALE_STATE,
    Accepted,
    Cause,
    Check,
    Finding,
    Remark,
    WrongOutput,
    stray_line,
)
from ladderkit.diagnosis.crash_kinds import ErrorKind
from ladderkit.diagnosis.path_faults import Question
from ladderkit.diagnosis.probe_lines import Mismatch
from ladderkit.diagnosis.stderr import last_traceback, notes_of
from ladderkit.errors import KitError
from ladderkit.judge.counterexample import QUICK_SECONDS
from ladderkit.judge.hooks import Calls, CaseFiles, Recipe, Task, Trial
from ladderkit.judge.results import Boxes, Drawing
from ladderkit.judge.workbench import Workbench
from ladderkit.recording.events import Event, Recording, Thing
from ladderkit.recording.values import describe, word_of
from ladderkit.running.runner import Job
from ladderkit.stable_random import StableRandom
from ladderkit.submission.sources import Source
from ladderkit.text import (
    counted,
    decode,
    first_difference,
    output_lines,
    typed_lines,
    unified_diff,
    visible,
)
from ladderkit.words.lists import parse_list, read_text, read_words
from ladderkit.words.puzzle import FOUND, NOT_FOUND, Puzzle, parse_puzzle

# A student's zip made with --no-sample has no solver, so rules/checks.py must not use these.
if importlib.util.find_spec("ladderkit.words.graph"):
    from ladderkit.assignment.word_lists import WordLists
    from ladderkit.recording import searches
    from ladderkit.recording.searches import FollowedSearch, Move, WrongMove
    from ladderkit.words.graph import LadderGraph, MeltGraph, Neighbours, changes, edits
    from ladderkit.words.shortest import distances, shortest_path
    from ladderkit.words.solve import ladder_answer, ladder_path, melt_answer, melt_path
    from ladderkit.words.trace import Order, Step, Trace, trace_search
    from ladderkit.words.watched import Watched, first_wrong_step


def numbered(name: str, count: int, recipe: Recipe) -> dict[str, Recipe]:
    """Return one recipe under several names: NAME-01, NAME-02 and so on."""
    return {f"{name}-{number:02}": recipe for number in range(1, count + 1)}


def as_lines(lines: Iterable[object]) -> str:
    """Return the items as text, one a line."""
    return "".join(f"{line}\n" for line in lines)


# Without this list, help() would leave out every class and function that is only imported here.
__all__ = sorted(
    name for name in globals() if name[0] != "_" and name not in ("importlib", "Iterable")
)
