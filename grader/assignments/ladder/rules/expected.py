"""Work out any case's right output without the reference. This file never goes to students."""

import functools

from ladderkit.rules import WORDS, Case, LadderGraph, Order, decode, ladder_path, parse_list

from .sample import dialogue


@functools.lru_cache(maxsize=4)
def _graph(content: bytes) -> LadderGraph:
    return LadderGraph(parse_list(decode(content, WORDS), WORDS).words)


def expected_output(case: Case) -> str:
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
