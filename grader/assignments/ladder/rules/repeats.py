"""Turn a failed script of the probe into Python that the student can paste."""

import json
from collections.abc import Iterator
from typing import NamedTuple

from ladderkit.rules import Calls, Case, first_difference, output_lines, probe_lines

_CLASSES = {"--stack": ("stack_ladder", "StackLadder"), "--fast": ("fast_ladder", "FastLadder")}


class _Step(NamedTuple):
    """A command of the script, as a line of Python."""

    owner: str  # the name of the object that it makes or calls
    command: str
    python: str


def as_call(command: str) -> str:
    """Return a command as a call: `find cold warm` becomes `find("cold", "warm")`."""
    name, *words = command.split()
    return f"{name}({', '.join(map(json.dumps, words))})"


def repeat(case: Case, lines: list[str]) -> Iterator[Calls]:
    """Yield guesses at Python that repeats the first wrong answer in `lines`, shortest first."""
    expected = output_lines(case.expected)
    at = first_difference(expected, lines)
    if case.group.check != "methods" or at == len(expected):
        return
    module, kind = _CLASSES.get("".join(case.group.args), ("ladder", "Ladder"))
    done, name, line = _steps_before(case, kind, at)
    command = line.lower().split()[0]
    call = f"{name}.{as_call(line)}"
    last = f"print(repr({call}))" if command == "find" else call
    own = [step for step in done if step.owner == name]
    selections = _short_selections(own, command)
    due = probe_lines.split(expected[at])[1]
    about = "Any other shortest ladder is right too." if command == "print" and due else ""
    imported = f"from {module} import {kind}"
    of_others = [step for step in done if step.owner != name and step.command != "find"]
    beside = [step for step in done if step in selections[0] or step in of_others]
    for steps in (*selections, own, beside, done):
        yield Calls([imported, *(step.python for step in steps)], last, due, about)
    if command == "print":
        twice = f"{due} / {due}" if due else ""
        yield Calls([imported, *(step.python for step in selections[0])], f"{call}; {call}", twice)


def _steps_before(case: Case, kind: str, at: int) -> tuple[list[_Step], str, str]:
    """Return the steps before the answer at index `at`, the object asked, and the line that asks.

    `kind` is the name of the class. Earlier prints are left out, as only the last line may print.
    """
    name, answered = "ladder", 0
    done = [_Step(name, "new", f"{name} = {kind}()")]
    for line in filter(str.strip, case.input.decode().splitlines()):
        command, *args = line.lower().split()
        if command == "new":
            name = args[0]
            done.append(_Step(name, command, f"{name} = {kind}()"))
        elif command == "use":
            name = args[0]
        elif command == "load":
            done.append(_Step(name, command, f'{name}.load("cases/{case.name}.{args[0]}")'))
        elif answered == at:
            break
        else:
            answered += 1
            if command == "find":
                done.append(_Step(name, command, f"found = {name}.{as_call(line)}"))
    return done, name, line


def _short_selections(steps: list[_Step], command: str) -> list[list[_Step]]:
    """Return just the steps that the command's answer needs, and then those with each other one."""
    # The right answer depends only on the latest load and, for print, the latest find.
    matters = ("new", "load", "find") if command == "print" else ("new", "load")
    latest = {step.command: number for number, step in enumerate(steps)}
    needed = {latest[name] for name in matters if name in latest}
    choices = [needed]
    choices += [needed | {extra} for extra in reversed(range(len(steps))) if extra not in needed]
    return [[steps[number] for number in sorted(chosen)] for chosen in choices]
