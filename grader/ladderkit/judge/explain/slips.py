"""Test what looks odd in the source against a failure, and keep what is behind it."""

import contextlib
import itertools
import warnings

from ladderkit.diagnosis.slips import Slip, mended, suspicions
from ladderkit.diagnosis.slips.facts import Mend
from ladderkit.judge.counterexample import LOOP_SECONDS, QUICK_SECONDS
from ladderkit.judge.explain.scene import Scene
from ladderkit.judge.results import CaseResult
from ladderkit.judge.workbench import Workbench
from ladderkit.text import visible

MOST_SHOWN = 3
MOST_MENDS = 12  # that are tried


def proven_slips(scene: Scene, told: CaseResult, bench: Workbench) -> tuple[Slip, ...]:
    """Return the suspected lines that, once mended, take the program further on the scene's case.

    A suspicion that has no mend is kept untried, since the recording is proof enough of it.
    """
    code, tries = bench.code, itertools.count()
    seconds = 2 * LOOP_SECONDS if told.has("endless") else QUICK_SECONDS
    unmended = None  # how far the program gets as it is; that is run only when first needed
    crashes = [(e.file, e.line) for e in scene.recording.events if e.kind == "crash"][-1:]

    def helps(file: str, line: int, mend: Mend) -> bool:
        nonlocal unmended
        with contextlib.suppress(SyntaxError, RecursionError):  # not every mend fits its place
            content = mended(code.trees[file], mend)
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")
                compile(content, file, "exec")
            if next(tries) < MOST_MENDS:
                unmended = unmended or bench.progress(scene.case, seconds)
                with bench.with_files({file: content}):
                    if bench.progress(scene.case, seconds) > unmended:
                        return True
                    # On the very line of a crash, it is enough that this crash goes.
                    if crashes == [(file, line)]:
                        return bench.try_case(scene.case, seconds).told.summary != told.summary
        return False

    slips = {
        (file, one.line): Slip(file, one.line, code.text(file, one.line), visible(one.message, 300))
        for file, one in suspicions(code, bench.review.stubs.values(), scene.recording)
        if not one.mends or any(helps(file, one.line, mend) for mend in one.mends)
    }
    return tuple(slips.values())[:MOST_SHOWN]
