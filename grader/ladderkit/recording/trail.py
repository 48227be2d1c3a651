"""Follow a failure back through a recording, and choose the few lines that are worth showing."""

import ast
import builtins
import heapq
import itertools
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from typing import NamedTuple

from ladderkit.recording.events import Event
from ladderkit.recording.origins import Origin, Origins, is_same
from ladderkit.recording.statements import Statements

MOST_CLUES = 4
MOST_FOLLOWED = 150  # lines whose origins are looked up
MOST_VISITS = 3  # to one statement

# How far back one step of each kind counts. The nearest lines are shown. `make blame` tests these.
_DISTANCES = {
    "shared": 0.2,
    "never": 0.4,
    "reordered": 0.5,
    "grew": 1.0,
    "set": 1.0,
    "put": 1.0,
    "stored": 1.7,
    "changed": 1.0,
    "returned": 1.0,
    "tested": 1.4,
    "called": 1.8,
    "ended": 1.8,
    "touched": 2.0,
    "left": 2.2,
    "looped": 2.2,
    "made": 2.5,
}
_SAME_VALUE = 0.6  # the share of that for a step along which the wrong value itself came
_OLDER = 0.1  # added for each origin of the same line that ran later
# These are added when lines are chosen to be shown.
_SAME_FUNCTION = 2.0  # for each line already shown of the same function
_ONLY_COPIES = 1.5  # for a line that passes a value on, and works nothing out
_CONSTANT = 3.0  # whose value is shown beside the line that uses it
_TRUSTED = 5.0  # for code that has passed tests of its own
_TELLING = {"shared": -3.0, "never": -0.5, "grew": -0.1}  # for what is seldom beside the point
_TOO_FAR = 6.0
_WORKING_OUT = (ast.BinOp, ast.Compare, ast.Constant, ast.BoolOp, ast.UnaryOp)


class Start(NamedTuple):
    """A line from which a failure is followed back."""

    origin: Origin
    said: str | None = None  # if given, the line is always shown. Any text begins its sentence.
    distance: float = 0
    advice: str = ""  # if given, this line says all, and nothing is followed back from it


def choose(
    starts: Sequence[Start],
    followed: Sequence[Start],
    statements: Statements,
    is_trusted: Callable[[Event], bool],
    given: Collection[tuple[str, int]],
) -> list[Start]:
    """Return the lines to show: the starts that are always shown, and the nearest that led to them.

    Trusted code has passed tests of its own. The lines in `given` came with the starter.
    """
    shown = [start for start in starts if start.said is not None][:MOST_CLUES]
    others = []
    for found in followed:
        line = found.origin.line
        is_a_constant = line.function == "<module>" and found.origin.name.isupper()
        works_out = any(map(_works_out, statements.own_nodes(line)))
        only_copies = found.origin.how == "set" and not works_out
        if (line.file, line.line) not in given:
            extra = (
                only_copies * _ONLY_COPIES + is_a_constant * _CONSTANT + is_trusted(line) * _TRUSTED
            )
            extra += _TELLING.get(found.origin.how, 0)
            if found.distance + extra <= _TOO_FAR:
                others.append(found._replace(distance=found.distance + extra))

    def remoteness(found: Start) -> float:
        functions = [statements.function_of(start.origin.line) for start in shown]
        repeats = functions.count(statements.function_of(found.origin.line))
        return found.distance + (0 if found.origin.how in _TELLING else repeats * _SAME_FUNCTION)

    while len(shown) < MOST_CLUES:
        seen = {statements.at(start.origin.line) for start in shown}
        others = [found for found in others if statements.at(found.origin.line) not in seen]
        if not others:
            break
        shown.append(min(others, key=remoteness))
    return shown


def _works_out(node: ast.AST) -> bool:
    """Say whether a node makes a new value: an operator, a constant, or a call such as sorted."""
    return isinstance(node, _WORKING_OUT) or hasattr(builtins, getattr(node, "id", ""))


def does_sums(line: Event, statements: Statements) -> bool:
    """Say whether a line does arithmetic, or joins strings or lists."""
    return any(isinstance(node, ast.BinOp) for node in statements.own_nodes(line))


def follow(starts: Sequence[Start], origins: Origins, statements: Statements) -> Iterator[Start]:
    """Yield the origins of the starts, and theirs in turn, the nearest first."""
    order = itertools.count()
    waiting = [(start.distance, next(order), start.origin) for start in starts if not start.advice]
    heapq.heapify(waiting)
    followed: set[int] = set()
    visits: Counter[object] = Counter()
    while waiting and len(followed) < MOST_FOLLOWED:
        distance, _, origin = heapq.heappop(waiting)
        if distance > _TOO_FAR:
            break
        line = statements.beginning(origin.line)
        if line.at in followed or visits[statements.at(line)] >= MOST_VISITS:
            continue
        followed.add(line.at)
        visits[statements.at(line)] += 1
        yield Start(origin._replace(line=line), distance=distance)
        if origin.how in ("left", "never"):  # what such a line read had no part in the value
            continue
        latest_first = sorted(origins.of(line, origin.value), key=lambda one: -one.line.at)
        for age, earlier in enumerate(latest_first):
            share = _SAME_VALUE if is_same(earlier.value, origin.value) else 1
            step = _DISTANCES[earlier.how] * share + age * _OLDER
            heapq.heappush(waiting, (distance + step, next(order), earlier))
