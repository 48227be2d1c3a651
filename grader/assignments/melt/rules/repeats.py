"""Turn a failed script of a probe into Python that the student can paste."""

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
LETTERS = 26
_COMPARISONS = ("{0} == {1}", "{0} != {1}", "{0} < {1}", "{1} < {0}", "{1} in {{{0}}}")


def as_call(question: str) -> str:
    """Return a probe's question as the call that it stands for. A word is cut to 20 letters."""
    command, *args = question.split()
    form = _CALLS.get(command, command + "()")
    return form.format(args[0][:20] if args else "")


def comparisons(mismatch: Mismatch, names: Sequence[str] = ()) -> list[Mismatch]:
    """Split a `compare` line into its five comparisons, the right ones too.

    Each is written with the variables in `names`, or else with calls of Location.
    """
    # The word of a Location() is empty, and so is missing from the question.
    words = ["", *mismatch.question.split()[1:]][-2:]
    sides = names or [f'Location("{word}")' for word in words]
    due, got = (re.findall("True|False", text) for text in (mismatch.due, mismatch.got))
    padded = itertools.chain(got, itertools.repeat(""))
    answers = zip(_COMPARISONS, due, padded, strict=False)
    return [Mismatch(mismatch.at, form.format(*sides), a, b) for form, a, b in answers]


def describe_edit(number: int, length: int) -> str:
    """Name the edit that gives neighbor `number`, counted from 1, of a word of this length."""
    changes, insertions = (LETTERS - 1) * length, LETTERS * (length + 1)
    if number <= changes:
        return f"a change at index {(number - 1) // (LETTERS - 1)}"
    if number <= changes + insertions:
        return f"an insertion at index {(number - changes - 1) // LETTERS}"
    return f"a deletion at index {number - changes - insertions - 1}"


def repeat(case: Case, lines: list[str]) -> Iterator[Calls]:
    """Yield guesses at Python that repeats the first wrong answer in `lines`, shortest first."""
    expected = output_lines(case.expected)
    at = first_difference(expected, lines)
    script = [line.split() for line in case.input.decode().splitlines() if line.strip()]
    translate = {"location": _location, "maze": _maze, "queue": queue_repeats}.get(case.group.check)
    if translate and at < len(expected):
        yield from translate(script, [probe_lines.split(line) for line in expected], at)


def _location(script: Script, answers: list[tuple[str, str]], at: int) -> Iterator[Calls]:
    """Yield guesses at Python that repeats a Location's wrong answer, the one at index `at`."""
    done: list[tuple[str, str]] = []  # the name of a Location, and a line that uses it
    first = 0  # the index of this command's first answer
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
        if command in lines:
            done.append((name, lines[command]))
    if command == "digest":
        return
    question, due = answers[at]
    endings = _location_endings(command, name, args, Mismatch(at, question, due, ""), at - first)
    for number, before in enumerate(_location_beginnings(command, [name, *args], done)):
        for ending in endings:
            if number and command == "compare":  # the first, which passed, leaves the cursors alone
                ending = ending._replace(
                    about=f"Two fresh Locations compare rightly. {ending.about}"
                )
            yield ending._replace(before=["from location import Location", *before, *ending.before])


def _location_beginnings(
    command: str, names: list[str], done: list[tuple[str, str]]
) -> list[list[str]]:
    """Return selections of the earlier lines that may set up the named Locations, fewest first."""
    everything = [line for _, line in done]
    # After a `step`, one Location has come from another, so no line can be left out.
    if any(line.endswith("next_neighbor()") for line in everything):
        return [everything]
    own = [line for owner, line in done if owner in names]
    if command in ("str", "compare"):
        made = [line for line in own if " = Location(" in line]
        return [made, own, everything]
    return [own, everything]


def _location_endings(
    command: str, name: str, args: list[str], wrong: Mismatch, skipped: int
) -> list[Calls]:
    """Return the ways to ask a failed command's question, after its `skipped` right answers."""
    due = wrong.due
    if command == "compare":
        of_sets = "A set finds an item only if both its __hash__ and == match."
        return [
            Calls(
                [], f"print({pair.question})", pair.due, of_sets if " in " in pair.question else ""
            )
            for pair in comparisons(wrong, [name, *args])
        ]
    if command == "str":
        return [Calls([], f"print(repr(str({name})))", due)]
    if command == "done":
        return [Calls([], f"print({name}.is_done())", due)]
    neighbor = f"{name}.next_neighbor()"
    taking = [f"found = [{neighbor} for _ in range({skipped})]"] if skipped else []
    _, number, _, word = wrong.question.split(" ")
    about = f"{word} has just {int(number) - 1} neighbors."
    if due.isalpha():
        edit = describe_edit(int(number), len(word))
        about = f"Neighbor {number} of {word} should be {due}: {edit}."
    endings = [Calls(taking, f"print({name}.is_done())", str(due == "(done)"), about)]
    if due.isalpha():
        endings.append(Calls(taking, f"print({neighbor})", due, about))
        # This shows a neighbor that changes when the next one is fetched.
        twice = [*taking, f"earlier = {neighbor}", f"later = {neighbor}"]
        endings.append(Calls(twice, "print(earlier)", due, about))
    return endings


def _answers_to(command: str, args: list[str], answers: list[tuple[str, str]]) -> int:
    """Count the lines that a Location command prints. `answers` begins at the first of them."""
    if command == "rest":
        return [answer for _, answer in answers].index("(done)") + 1
    if command == "next":
        return len(list(itertools.takewhile(lambda a: "neighbor" in a[0], answers[: int(args[0])])))
    return 0 if command in ("new", "start") else 1


def _maze(script: Script, answers: list[tuple[str, str]], at: int) -> Iterator[Calls]:
    """Yield guesses at Python that repeats a Maze's wrong answer, the one at index `at`."""
    done = [("maze", "maze = Maze()")]  # the name of a Maze, and a line that uses it
    name, answered = "maze", 0
    for command, *args in script:
        if command.endswith("-many"):
            return
        if command == "new":
            name = args[0]
            done.append((name, f"{name} = Maze()"))
        elif command == "use":
            name = args[0]
        elif command.startswith("read"):
            ending = "\n" if command == "read" else ""
            text = "\n".join(args) + ending
            done.append((name, f"{name}.read(StringIO({text!r}))"))
        elif answered == at:
            break
        else:
            answered += 1
    imports = ["from io import StringIO", "from location import Location", "from maze import Maze"]
    question, due = answers[at]
    call = f"{name}.{as_call(question)}"
    if command == "start":
        last, due = f"print(repr(str({call})))", repr(due)
    else:
        last = f"print(repr({call}))"
    own = [line for owner, line in done if owner == name]
    everything = [line for _, line in done]
    for before in (own, everything):
        yield Calls([*imports, *before], last, due)
        yield Calls([*imports, *before, f"earlier = {call}"], last, due)
