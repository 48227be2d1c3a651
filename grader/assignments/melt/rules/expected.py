"""Work out any case's right output without the reference. This file never goes to students."""

import zlib
from collections import defaultdict, deque
from collections.abc import Iterator

from ladderkit.rules import Case, KitError, edits, parse_puzzle

from .trials import search_output

Script = list[list[str]]  # a probe's commands, each split into words
LONGEST_PATH = 300  # words, as the handout promises, so that a path may be printed by recursion


def expected_output(case: Case) -> str:
    """Return the right output of a case. Raise KitError if its puzzle is unfit to grade by."""
    text = case.input.decode()
    if model := _MODELS.get(case.group.program):
        script = [line.split() for line in text.splitlines() if line]
        return "".join(f"{line}\n" for line in model(script))
    output = search_output(parse_puzzle(text), case.group)
    if output is None:
        raise KitError(
            f"{case.name} is not fit to grade by. A puzzle has 1 to 20,000 words of 2 to 300 "
            "letters; one for watching the driver has no solution, and its start has a neighbor"
        )
    if len(output.splitlines()) - 1 > LONGEST_PATH:
        raise KitError(f"{case.name} has a path of over {LONGEST_PATH} words")
    items = text.lower().split()
    if text.split("\n") not in (items, [*items, ""]):
        raise KitError(f"{case.name} must be in lower case, an item a line, with plain line ends")
    return output


def _location(script: Script) -> Iterator[str]:
    """Yield the lines that probes/call_location.py prints, given a right Location."""
    words: dict[str, str] = {}
    given: dict[str, int] = {}  # how many neighbors each Location has given since its start
    for command, name, *args in script:
        if command == "new":
            words[name] = "".join(args)
        word = words[name]
        waiting = list(enumerate(edits(word), 1))[given.get(name, 0) :]
        if command == "start":
            given[name] = 0
        elif command == "next":
            taken = waiting[: int(args[0])]
            given[name] += len(taken)
            yield from _neighbor_lines(word, taken)
        elif command == "step":
            given[name] += 1
            yield from _neighbor_lines(word, waiting[:1])
            words[args[0]] = waiting[0][1]
        elif command == "rest":
            given[name] += len(waiting)
            yield from _neighbor_lines(word, [*waiting, (given[name] + 1, "(done)")])
        elif command == "digest":
            given[name] += len(waiting)
            checksum = zlib.crc32(" ".join(other for _, other in waiting).encode())
            yield f"digest {name} -> {len(waiting)} neighbors, checksum {checksum}"
        elif command == "done":
            yield f"done {word} -> {not waiting}"
        elif command == "str":
            yield f"str {word} -> {word!r}"
        elif command == "compare":
            a, b = word, words[args[0]]
            facts = f"== {a == b}, != {a != b}, < {a < b}, > {a > b}, same key {a == b}"
            yield f"compare {a} {b} -> {facts}"


def _neighbor_lines(word: str, numbered: list[tuple[int, str]]) -> list[str]:
    return [f"neighbor {number} of {word} -> {other}" for number, other in numbered]


def _maze(script: Script) -> Iterator[str]:
    """Yield the lines that probes/call_maze.py prints, given a right Maze."""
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
            if not args:
                yield f"{line} -> {start}"
            elif command == "valid":
                yield f"{line} -> {args[0] in words}"
            else:
                yield f"{line} -> {args[0] == goal}"


def _queue(script: Script) -> Iterator[str]:
    """Yield the lines that probes/call_queue.py prints, given a right ArrayQueue."""
    queues: dict[str, deque[int]] = defaultdict(deque)
    for command, name, *args in script:
        queue = queues[name]
        answer: object = "ok"
        if command == "add":
            queue += _numbers(args)
        elif command == "cycle":
            items = _numbers(args)
            queue += items
            answer = _as_ranges([queue.popleft() for _ in items])
        elif command == "take":
            answer = _as_ranges([queue.popleft() for _ in range(int(args[0]))])
        elif command in ("front", "remove") and not queue:
            answer = "IndexError"
        elif command == "remove":
            queue.popleft()
        elif command == "front":
            answer = queue[0]
        elif command == "length":
            answer = len(queue)
        elif command == "copy":
            queues[args[0]] = queue.copy()
        elif command == "assign":
            queues[name] = queues[args[0]].copy()
        yield f"{' '.join([command, name, *args])} -> {answer}"


def _numbers(items: list[str]) -> list[int]:
    """Return the numbers that a command's items stand for, where `1..3` is 1, 2 and 3."""
    ends = [item.split("..") for item in items]
    return [number for end in ends for number in range(int(end[0]), int(end[-1]) + 1)]


def _as_ranges(items: list[int]) -> str:
    """Return numbers as the probe prints them: 1, 2, 3 and 7 become `1..3 7`."""
    runs: list[list[int]] = []
    for item in items:
        if runs and runs[-1][-1] == item - 1:
            runs[-1].append(item)
        else:
            runs.append([item])
    return " ".join(f"{run[0]}..{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)


def _queue_cost(script: Script) -> Iterator[str]:
    """Yield the lines that probes/count_accesses.py prints, given a right ArrayQueue."""
    added = taken = 0
    for command, *args in script:
        count = int(args[-1])
        if command == "add":
            added += count
        elif command == "take":
            taken += count
        else:
            adds, takes = map(int, args[:2])
            added += adds * count
            taken += takes * count
        yield f"{' '.join([command, *args])} -> {added} added, {taken} taken"


_MODELS = {
    "probes/call_location.py": _location,
    "probes/call_maze.py": _maze,
    "probes/call_queue.py": _queue,
    "probes/count_accesses.py": _queue_cost,
}
