"""The probe's script as Python, for the student to paste. The shortest guesses come first."""

import json
from collections.abc import Iterator

from ladderkit.rules import Calls, Case, first_difference, output_lines, probe_lines

_CLASSES = {"--stack": ("stack_ladder", "StackLadder"), "--fast": ("fast_ladder", "FastLadder")}


def as_call(command: str) -> str:
    name, *words = command.split()
    return f"{name}({', '.join(map(json.dumps, words))})"


def repeat(case: Case, lines: list[str]) -> Iterator[Calls]:
    expected = output_lines(case.expected)
    at = first_difference(expected, lines)
    if case.group.check != "methods" or at == len(expected):
        return
    module, kind = _CLASSES.get("".join(case.group.args), ("ladder", "Ladder"))
    name, asked = "ladder", 0
    done = [(name, "new", f"{name} = {kind}()")]  # an object, a command, and its Python
    for line in filter(str.strip, case.input.decode().splitlines()):
        command, *args = line.lower().split()
        if command in ("new", "use"):
            name = args[0]
            done += [(name, command, f"{name} = {kind}()")] * (command == "new")
        elif command == "load":
            done.append((name, command, f'{name}.load("cases/{case.name}.{args[0]}")'))
        elif (asked := asked + 1) > at:
            break
        elif command == "find":
            done.append((name, command, f"found = {name}.{as_call(line)}"))
    call = f"{name}.{as_call(line)}"
    last = f"print(repr({call}))" if command == "find" else call
    own = [step for step in done if step[0] == name]
    # The right answer depends only on the latest load and, for print, the latest find.
    latest = {step[1]: number for number, step in enumerate(own)}
    needed = [latest.get(k) for k in ("new", "load", "find" * (command == "print"))]
    spare = [number for number in range(len(own)) if number not in needed]
    ways = [
        [own[n] for n in range(len(own)) if n in (*needed, extra)] for extra in (-1, *spare[::-1])
    ]
    due = probe_lines.split(expected[at])[1]
    imported = f"from {module} import {kind}"
    for steps in (*ways, own, done):
        yield Calls([imported, *(step[2] for step in steps)], last, due)
    if command == "print":
        twice = f"{due} / {due}" if due else ""
        yield Calls([imported, *(step[2] for step in ways[0])], f"{call}; {call}", twice)
