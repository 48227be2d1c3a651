"""The right output of any case, without the reference solution. This never goes to students."""

import zlib
from collections import defaultdict, deque
from collections.abc import Iterator

from ladderkit.rules import Case, KitError, edits, parse_puzzle

from .trials import search_output

Script = list[list[str]]


def expected_output(case: Case) -> str:
    text = case.input.decode()
    if model := _MODELS.get(case.group.program):
        return "".join(f"{line}\n" for line in model([x.split() for x in text.splitlines() if x]))
    output = search_output(parse_puzzle(text), case.group)
    if output is None:
        raise KitError(
            f"{case.name} is not fit to grade by. A puzzle has 1 to 20,000 words of 2 to 300 "
            "letters; one for watching the driver has no solution, and its start has a neighbor"
        )
    if text.split("\n") not in (lines := text.lower().split(), [*lines, ""]):
        raise KitError(f"{case.name} must be in lower case, an item a line, with plain line ends")
    return output


def _location(script: Script) -> Iterator[str]:
    words: dict[str, str] = {}
    given: dict[str, int] = {}
    for command, name, *args in script:
        word = words[name] = "".join(args) if command == "new" else words[name]
        waiting = list(enumerate(edits(word), 1))[given.get(name, 0) :]
        if command == "start":
            given[name] = 0
        elif command in ("next", "step", "rest"):
            count = {"step": 1, "rest": len(waiting)}.get(command)
            taken = waiting[: int(args[0]) if count is None else count]
            given[name] += len(taken)
            yield from (f"neighbor {number} of {word} -> {other}" for number, other in taken)
            if command == "step":
                words[args[0]] = taken[0][1]
            if command == "rest":
                yield f"neighbor {given[name] + 1} of {word} -> (done)"
        elif command == "digest":
            given[name] += len(waiting)
            checksum = zlib.crc32(" ".join(other for _, other in waiting).encode())
            yield f"digest {name} -> {len(waiting)} neighbors, checksum {checksum}"
        elif command in ("done", "str"):
            yield f"{command} {word} -> {repr(word) if command == 'str' else not waiting}"
        elif command == "compare":
            a, b = word, words[args[0]]
            facts = f"== {a == b}, != {a != b}, < {a < b}, > {a > b}, same key {a == b}"
            yield f"compare {a} {b} -> {facts}"


def _maze(script: Script) -> Iterator[str]:
    puzzles: dict[str, list[str]] = {}
    name, many = "", 0
    for command, *args in script:
        line = " ".join([command, *args])
        if command in ("new", "use"):
            name = args[0]
        elif command == "read-many":
            many = int(args[0])
        elif command == "valid-many":
            yield f"{line} -> {min(many, int(args[0]))}"
        elif command.startswith("read"):
            puzzles[name] = args[1:]
        else:
            *words, start, goal = puzzles.get(name, ["", ""])
            answer = args[0] in (words if command == "valid" else [goal]) if args else start
            yield f"{line} -> {answer}"


def _queue(script: Script) -> Iterator[str]:
    queues: dict[str, deque[int]] = defaultdict(deque)
    for command, name, *args in script:
        queue = queues[name]
        answer: object = "ok"
        if command in ("add", "cycle"):
            ends = [item.split("..") for item in args]
            items = [n for end in ends for n in range(int(end[0]), int(end[-1]) + 1)]
            queue += items
        if command in ("take", "cycle"):
            count = len(items) if command == "cycle" else int(args[0])
            answer = _as_ranges([queue.popleft() for _ in range(count)])
        elif command in ("front", "remove") and not queue:
            answer = "IndexError"
        elif command == "remove":
            queue.popleft()
        elif command in ("front", "length"):
            answer = queue[0] if command == "front" else len(queue)
        elif command in ("copy", "assign"):
            source, target = (name, args[0]) if command == "copy" else (args[0], name)
            queues[target] = queues[source].copy()
        yield f"{' '.join([command, name, *args])} -> {answer}"


def _as_ranges(items: list[int]) -> str:
    starts = [at for at, item in enumerate(items) if not at or items[at - 1] != item - 1]
    runs = [items[a:b] for a, b in zip(starts, [*starts[1:], len(items)], strict=False)]
    return " ".join(f"{run[0]}..{run[-1]}" if run[1:] else str(run[0]) for run in runs)


def _queue_cost(script: Script) -> Iterator[str]:
    added = taken = 0
    for command, *args in script:
        adds, takes = {"add": (1, 0), "take": (0, 1)}.get(command) or map(int, args[:2])
        added, taken = added + adds * int(args[-1]), taken + takes * int(args[-1])
        yield f"{' '.join([command, *args])} -> {added} added, {taken} taken"


_MODELS = {
    "probes/call_location.py": _location,
    "probes/call_maze.py": _maze,
    "probes/call_queue.py": _queue,
    "probes/count_accesses.py": _queue_cost,
}
