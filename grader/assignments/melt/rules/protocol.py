"""Watch how a driver calls the three classes, on the handout's own example."""

from dataclasses import replace

from ladderkit.rules import (
    QUICK_SECONDS,
    Case,
    Cause,
    Finding,
    Job,
    Puzzle,
    Workbench,
    notes_of,
    probe_lines,
    visible,
)

PROTOCOL = Cause(
    "protocol",
    "the driver does not call your classes as they need to be called",
    "Compare the order of your calls with the handout's examples for Location and ArrayQueue.",
)
EXAMPLE = Puzzle(["red", "rad", "rod", "bed", "bad", "bod", "cod"], "red", "cod")


def watching(puzzle: Puzzle, bench: Workbench) -> Job:
    case = Case("driver/watched", bench.assignment.settings.groups[0], puzzle.text().encode(), b"")
    return replace(bench.job(case, QUICK_SECONDS), program="probes/watch_steps.py", args=())


def observe(bench: Workbench) -> Finding | None:
    code = bench.reading.code
    for note in notes_of("saw", bench.stderr(bench.run(watching(EXAMPLE, bench)))):
        for place in code.own(note.places):
            return PROTOCOL.found(visible(probe_lines.split(note.text)[1]) + code.quoted(place))
    return None
