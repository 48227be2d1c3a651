"""Draw a mistake in a Location or an ArrayQueue beside the right way, for the lecture page.

A whole class sees these. So they hold only small numbers and near neighbors of the case's words,
and no other text that a student's code gave.
"""

from collections.abc import Sequence

from ladderkit.rules import (
    Boxes,
    Case,
    Drawing,
    Recording,
    Workbench,
    edits,
    first_difference,
    output_lines,
    probe_lines,
)

from .drawn_queues import wrong_answer, wrong_array

LONGEST_WORD = 6
BEFORE, AFTER = 2, 3  # how many neighbors are shown on each side of the wrong one
_ENDINGS = {"(done)": "(end)", "(never done)": "(more)"}


def drawing(case: Case, calls: Recording, bench: Workbench) -> Drawing | None:
    """Return a drawing of the case's first wrong answer, or None if no picture would show it."""
    if case.group.check == "queue":
        return wrong_answer(calls)
    if case.group.program not in ("probes/call_location.py", "probes/count_accesses.py"):
        return None
    expected, lines = output_lines(case.expected), output_lines(bench.run(bench.job(case)).stdout)
    at = first_difference(expected, lines)
    if at >= min(len(expected), len(lines)):
        return None
    question, answer = probe_lines.split(lines[at])
    if question != probe_lines.split(expected[at])[0]:
        return None
    if question.startswith("neighbor "):
        return _wrong_neighbor(expected, lines, at)
    return wrong_array(answer.partition(" ")[0], case, bench)


def _wrong_neighbor(expected: list[str], lines: list[str], at: int) -> Drawing | None:
    """Draw a word's neighbors round the first wrong one, whose line has the index `at`."""
    _, number, _, word, *_ = expected[at].split()
    if len(word) > LONGEST_WORD:
        return None
    first = max(1, int(number) - BEFORE)
    beginnings = [n for n in range(at + 1) if expected[n].startswith(f"neighbor 1 of {word} ")]
    if not beginnings:
        return None
    near, rows = set(edits(word)), []
    for output in (expected, lines):
        items = []
        for given in _one_pass(output[beginnings[-1] :], word)[first - 1 : int(number) + AFTER]:
            is_near = len(given) <= len(word) + 2 and not near.isdisjoint([given, *edits(given)])
            items.append(_ENDINGS.get(given, given if is_near else "?"))
        rows.append(Boxes("Neighbors, in order", tuple(items), first, int(number) - first))
    if rows[1].items[int(number) - first :][:1] in ((), ("?",)):
        return None
    story = f"Listing the neighbors of “{word}”."
    if len(beginnings) > 1:
        story += " They have been listed before, and the listing is begun again."
    if any(f" of {word} " not in line for line in _neighbor_lines(expected[beginnings[-1] : at])):
        story += " Part of the way through, another word’s are listed."
    return Drawing(story, (rows[0],), (rows[1],))


def _neighbor_lines(lines: Sequence[str]) -> list[str]:
    return [line for line in lines if line.startswith("neighbor ")]


def _one_pass(lines: Sequence[str], word: str) -> list[str]:
    """Return the neighbors that a word was given, up to where its listing begins again."""
    given: list[str] = []
    for question, answer in map(probe_lines.split, _neighbor_lines(lines)):
        if question == f"neighbor {len(given) + 1} of {word}":
            given.append(answer)
        elif question.endswith(f" of {word}"):
            break
    return given
