"""Work out any case's right output without the reference. This file never goes to students."""

import functools

from ladderkit.rules import (
    WORDS,
    Case,
    KitError,
    LadderGraph,
    Order,
    decode,
    ladder_path,
    parse_list,
)

from .sample import dialogue
from .transcript import exchanges

LONGEST_LADDER = 300  # words, as the handout promises, so that a ladder may be printed by recursion


@functools.lru_cache(maxsize=4)
def _graph(content: bytes) -> LadderGraph:
    return LadderGraph(parse_list(decode(content, WORDS), WORDS).words)


def expected_output(case: Case) -> str:
    """Return the right output of a case. Raise KitError if a ladder in it may be too long."""
    output = _output(case)
    lines = output.split("\n")
    lengths = [len(query.answer) for query in exchanges(lines) if query.is_query]
    lengths += [line.count(" / ") + 1 for line in lines]
    if "--stack" in case.group.args:  # a stack may wander through every word, and both ends
        lengths += [len(_graph(listed).words) + 2 for listed in case.files.values()]
    if max(lengths) > LONGEST_LADDER:
        raise KitError(f"{case.name} may need a ladder of over {LONGEST_LADDER} words")
    return output


def _output(case: Case) -> str:
    """Return the right output of a case, from the independent solver."""
    lines = case.input.decode().splitlines(keepends=True)
    if case.group.program == "doladder.py":
        order: Order = "stack" if "--stack" in case.group.args else "queue"
        return "".join(dialogue(_graph(case.files[WORDS]), lines, echo=True, order=order))
    return _probe_output(case, lines)


def _probe_output(case: Case, lines: list[str]) -> str:
    """Return what probes/call_methods.py prints for these commands, given a right Ladder."""
    graphs: dict[str, LadderGraph] = {}
    latest: dict[str, list[str] | None] = {}  # the ladder of each object's latest find
    output, name = [], ""
    for line in filter(None, map(str.strip, lines)):
        match line.lower().split():
            case ["new", name]:
                latest[name] = None
            case ["use", name]:
                pass  # the pattern has set `name`
            case ["load", file]:
                graphs[name] = _graph(case.files[f"case.{file}"])
            case ["find", start, goal]:
                latest[name] = ladder_path(graphs.get(name, LadderGraph([])), start, goal)
                output.append(f"{line} -> {bool(latest[name])}\n")
            case ["print"]:
                output.append(f"{line} -> {' / '.join(latest.get(name) or [])}\n")
    return "".join(output)
