"""The probes' scripts as Python, for the student to paste. The shortest guesses come first."""

import itertools
import re
from collections.abc import Iterator, Sequence

from ladderkit.rules import Calls, Case, Mismatch, first_difference, output_lines, probe_lines

from .queue_repeats import Script, queue_repeats

_CALLS = {
    "str": 'str(Location("{0}"))',
    "done": "is_done()",
    "neighbor": "next_neighbor()",
    "digest": "next_neighbor(), on a word of 300 letters",
    "start": "get_start_location()",
    "valid": 'is_valid_location(Location("{0}"))',
    "valid-many": "is_valid_location, counted over {0} words",
    "end": 'is_end_location(Location("{0}"))',
    "front": "get_front()",
    "length": "get_length()",
}
_COMPARISONS = ("{0} == {1}", "{0} != {1}", "{0} < {1}", "{1} < {0}", "{1} in {{{0}}}")


def as_call(question: str) -> str:
    command, *args = question.split()
    return _CALLS.get(command, command + "()").format(*(a[:20] for a in [*args, ""]))


def comparisons(mismatch: Mismatch, names: Sequence[str] = ()) -> list[Mismatch]:
    """The five answers of a `compare` line, one by one."""
    words = ["", *mismatch.question.split()[1:]][-2:]
    sides = names or [f'Location("{word}")' for word in words]
    due, got = (re.findall("True|False", text) for text in (mismatch.due, mismatch.got))
    answers = zip(_COMPARISONS, due, [*got, *[""] * len(due)], strict=False)
    return [Mismatch(mismatch.at, form.format(*sides), a, b) for form, a, b in answers]


def repeat(case: Case, lines: list[str]) -> Iterator[Calls]:
    expected = output_lines(case.expected)
    at = first_difference(expected, lines)
    script = [line.split() for line in case.input.decode().splitlines() if line.strip()]
    translate = {"location": _location, "maze": _maze, "queue": queue_repeats}.get(case.group.check)
    if translate and at < len(expected):
        yield from translate(script, [probe_lines.split(line) for line in expected], at)


def _location(script: Script, answers: list[tuple[str, str]], at: int) -> Iterator[Calls]:
    done: list[tuple[str, str]] = []  # the name of a Location, and a line that uses it
    first = 0  # the first answer of this command
    for command, name, *args in script:
        count = _answers_to(command, args, answers[first:])
        if first + count > at:
            break
        first += count
        lines = {
            "new": f"{name} = Location({''.join(map(repr, args))})",
            "start": f"{name}.start()",
            "step": f"{''.join(args)} = {name}.next_neighbor()",
            "next": f"skipped = [{name}.next_neighbor() for _ in range({count})]",
            "rest": f"skipped = [{name}.next_neighbor() for _ in range({count - 1})]",
        }
        done += [(name, lines[command])] if command in lines else []
    question, due = answers[at]
    taking = [f"found = [{name}.next_neighbor() for _ in range({at - first})]"] * (at > first)
    endings: list[tuple[list[str], str, str]]
    if command == "compare":
        asked = comparisons(Mismatch(at, question, due, ""), [name, *args])
        endings = [([], f"print({pair.question})", pair.due) for pair in asked]
    elif command in ("str", "done"):
        asking = f"repr(str({name}))" if command == "str" else f"{name}.is_done()"
        endings = [([], f"print({asking})", due)]
    else:
        endings = [(taking, f"print({name}.is_done())", str(due == "(done)"))]
        endings += [(taking, f"print({name}.next_neighbor())", due)] * due.isalpha()
        twice = [*taking, *(f"{kept} = {name}.next_neighbor()" for kept in ("earlier", "later"))]
        endings += [(twice, "print(earlier)", due)] * due.isalpha()
    own = [line for owner, line in done if owner in (name, *args)]
    made = [line for line in own if " = Location(" in line]
    is_stepped = any(line.endswith("next_neighbor()") for _, line in done)
    ways = [made] * (command in ("str", "compare")) + [own] if not is_stepped else []
    for before in [*ways, [line for _, line in done]] if command != "digest" else []:
        for more, last, expected in endings:
            yield Calls(["from location import Location", *before, *more], last, expected)


def _answers_to(command: str, args: list[str], answers: list[tuple[str, str]]) -> int:
    if command == "rest":
        return [answer for _, answer in answers].index("(done)") + 1
    if command == "next":
        return len(list(itertools.takewhile(lambda a: "neighbor" in a[0], answers[: int(args[0])])))
    return int(command not in ("new", "start"))


def _maze(script: Script, answers: list[tuple[str, str]], at: int) -> Iterator[Calls]:
    done, name, asked = [("maze", "maze = Maze()")], "maze", 0
    for command, *args in script:
        if command.endswith("-many"):
            return
        if command in ("new", "use"):
            name = args[0]
            done += [(name, f"{name} = Maze()")] * (command == "new")
        elif command.startswith("read"):
            text = "\n".join(args) + "\n" * (command == "read")
            done.append((name, f"{name}.read(StringIO({text!r}))"))
        elif (asked := asked + 1) > at:
            break
    imports = ["from io import StringIO", "from location import Location", "from maze import Maze"]
    call, due = f"{name}.{as_call(answers[at][0])}", answers[at][1]
    last, due = (
        (f"print(repr(str({call})))", repr(due))
        if command == "start"
        else (f"print(repr({call}))", due)
    )
    for before in ([line for owner, line in done if owner == name], [line for _, line in done]):
        yield Calls([*imports, *before], last, due)
        yield Calls([*imports, *before, f"earlier = {call}"], last, due)
