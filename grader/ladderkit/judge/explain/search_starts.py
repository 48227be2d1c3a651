"""Find the line at which a recorded search made its wrong move, or decided on the words in it."""

import ast
from collections.abc import Collection, Iterator, Sequence
from itertools import pairwise
from typing import TYPE_CHECKING

from ladderkit.judge.explain.starts import NAMED, at_a_return
from ladderkit.recording.events import Event
from ladderkit.recording.origins import How, Origin
from ladderkit.recording.statements import Statements
from ladderkit.recording.trail import Start
from ladderkit.recording.values import word_of

if TYPE_CHECKING:
    from ladderkit.recording.searches import FollowedSearch

RIGHTLY_REFUSED = 3  # how far back a test counts that did not let a forbidden step through


def at_a_search(
    search: "FollowedSearch", statements: Statements, trusted: Collection[str]
) -> Iterator[Start]:
    """Yield the lines behind a search's wrong move, or else behind a step of its answer."""
    wrong, events = search.wrong, statements.recording.events
    jumps = _jumps(search)
    use = None
    if wrong and wrong.has_line:
        word = wrong.words[0] if wrong.words else None
        yield Start(Origin(events[wrong.at], "used", value=word), "That step is made here")
    elif wrong and len(wrong.words) == 2:  # a word was passed over
        since = [e for e in events[wrong.since : wrong.at + 1] if e.file not in trusted]
        breaks = [line for line in since if isinstance(statements.at(line), ast.Break)]
        if breaks:
            yield Start(Origin(breaks[-1], "broke"), "")
        if use := _last_use(wrong.words[0], wrong.words[1], since, statements):
            yield Start(use, "", NAMED)
    elif not wrong and (steps := jumps or _first_steps(search)):
        (one, other), lines = steps[0], [e for e in events if e.file not in trusted]
        use = _last_use(other, one, lines, statements) or _last_use(one, other, lines, statements)
        if use:
            is_let_through = statements.outcome(use.line) or _answers(use.line, True, statements)
            yield Start(use, None, RIGHTLY_REFUSED if jumps and not is_let_through else NAMED)
    # A helper that said no to two neighbours, or yes to a jump, is nearer still.
    for end in _answers(use.line, bool(jumps), statements) if use else ():
        yield from at_a_return(statements.recording, end, None)


def _jumps(search: "FollowedSearch") -> list[tuple[str, str]]:
    """Return the steps of the answer that are not allowed."""
    graph = search.graph
    steps = pairwise(search.path)
    return [(a, b) for a, b in steps if a in graph.words and b not in graph.neighbours(a)]


def _first_steps(search: "FollowedSearch") -> list[tuple[str, str]]:
    """Return the steps from the start, if the search gave no path and was seen to take no word."""
    if search.path or any(move.action == "take" for move in search.moves):
        return []
    return [(search.start, word) for word in search.graph.neighbours(search.start)]


def _answers(line: Event, answer: bool, statements: Statements) -> list[Event]:
    """Return the ends of the calls that a line made, and that gave this answer."""
    return [end for end in statements.returns(line) if end.value is answer]


def _last_use(
    word: str, beside: str, events: Sequence[Event], statements: Statements
) -> Origin | None:
    """Return the last line that weighed a word while another variable held `beside`.

    A test is preferred to any other line.
    """
    found = {}
    for line in events:
        if line.kind != "line" or not {word, beside} <= set(map(word_of, line.variables.values())):
            continue
        read = {word_of(value) for _, value in statements.reads(line)}
        statement, end = statements.at(line), statements.end(line)
        is_test = isinstance(statement, ast.If) or line.is_unnamed
        uses_both = beside in read and not isinstance(statement, ast.While | ast.For)
        if end and word in read and (is_test or uses_both):
            how: How = "tested" if isinstance(statement, ast.If) else "used"
            # A comprehension holds the word for several events, and only one weighs it.
            asks = line.is_unnamed and _passes_to_a_helper(line, word, statements)
            found[is_test, asks, end.at] = Origin(line, how, value=word)
    return found[max(found)] if found else None


def _passes_to_a_helper(line: Event, word: str, statements: Statements) -> bool:
    """Say whether a line calls a function that holds the word."""
    lasts = (statements.recording.latest_line(e.call, e.at) for e in statements.returns(line))
    return any(word in map(word_of, last.variables.values()) for last in lasts if last)
