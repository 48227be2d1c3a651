"""Test what looks odd in the source against a failure, and keep what is behind it."""

import contextlib
import functools
import warnings

from ladderkit.assignment.cases import Case
from ladderkit.diagnosis.clues import SeenClue
from ladderkit.diagnosis.slips import mended, suspicions
from ladderkit.judge.counterexample import LOOP_SECONDS, QUICK_SECONDS
from ladderkit.judge.results import CaseResult
from ladderkit.judge.workbench import Workbench
from ladderkit.recording.events import Recording
from ladderkit.text import visible

MOST_SHOWN = 2
MOST_MENDS = 12  # that are tried


def proven_slips(
    case: Case, recording: Recording, told: CaseResult, bench: Workbench
) -> tuple[SeenClue, ...]:
    """Return the suspected lines that, once mended, take the program further on the case."""
    code = bench.code
    seconds = 2 * LOOP_SECONDS if told.has("endless") else QUICK_SECONDS
    unmended = functools.cache(lambda: bench.progress(case, seconds)[1])
    crashes = [(e.file, e.line) for e in recording.events if e.kind == "crash"][-1:]
    mends = [(file, one, mend) for file, one in suspicions(code, recording) for mend in one.mends]
    slips: dict[tuple[str, int], SeenClue] = {}
    for file, one, mend in mends[:MOST_MENDS]:
        with contextlib.suppress(SyntaxError, RecursionError), warnings.catch_warnings():
            warnings.simplefilter("ignore")
            content = mended(code.trees[file], mend)
            compile(content, file, "exec")  # not every mend fits its place
            before = unmended()
            with bench.with_files({file: content}):
                result, after = bench.progress(case, seconds)
            # On the very line of a crash, it is enough that this crash goes.
            has_gone = crashes == [(file, one.line)] and result.told.summary != told.summary
            has_found = told.has("says-no-path") and result.verdict == "wrong"
            if after > before or has_gone or (has_found and not result.has("says-no-path")):
                runs = (e.at for e in recording.events if (e.file, e.line) == (file, one.line))
                slip = SeenClue(
                    file,
                    one.line,
                    code.text(file, one.line),
                    visible(one.message, 300),
                    function=code.place(file, one.line).function,
                    is_proven=not result.failed,
                    at=next(runs, None),
                )
                slips[file, one.line] = max(slips.get((file, one.line), slip), slip, key=_is_proven)
    return tuple(sorted(slips.values(), key=_is_proven, reverse=True))[:MOST_SHOWN]


def _is_proven(slip: SeenClue) -> bool:
    return slip.is_proven
