"""The right output of any case, without the reference solution. This never goes to students."""

import functools

from ladderkit.rules import WORDS, Case, LadderGraph, Order, decode, ladder_path, parse_list

from .sample import dialogue


@functools.lru_cache(maxsize=4)
def _graph(content: bytes) -> LadderGraph:
    return LadderGraph(parse_list(decode(content, WORDS), WORDS).words)


def expected_output(case: Case) -> str:
    lines = case.input.decode().splitlines(keepends=True)
    if case.group.program == "doladder.py":
        order: Order = "stack" if "--stack" in case.group.args else "queue"
        return "".join(dialogue(_graph(case.files[WORDS]), lines, True, order))
    graphs: dict[str, LadderGraph] = {}
    latest: dict[str, list[str] | None] = {}
    output, name = [], ""
    for line in filter(None, map(str.strip, lines)):
        match line.lower().split():
            case ["new", name]:
                latest[name] = None
            case ["use", name]:
                pass
            case ["load", file]:
                graphs[name] = _graph(case.files[f"case.{file}"])
            case ["find", start, goal]:
                latest[name] = ladder_path(graphs.get(name, LadderGraph([])), start, goal)
                output.append(f"{line} -> {bool(latest[name])}\n")
            case ["print"]:
                output.append(f"{line} -> {' / '.join(latest.get(name) or [])}\n")
    return "".join(output)
