"""Say in a sentence what a recorded line had to do with a failure."""

import ast
from dataclasses import dataclass, fields, replace

from ladderkit.diagnosis.code import OwnCode
from ladderkit.diagnosis.trail import Start
from ladderkit.recording.events import Event, Thing, Value
from ladderkit.recording.origins import Origin
from ladderkit.recording.statements import Statements
from ladderkit.recording.values import as_array, describe
from ladderkit.text import visible

SENTENCE_WIDTH = 86
VALUE_WIDTH = 44
_WITHOUT_VALUES = ("left", "never", "kept", "grew")


@dataclass(frozen=True)
class Clue:
    """A line of the student's, and what is known of its part in a failure."""

    file: str
    line: int
    source: str
    message: str
    is_sure: bool = True  # results of 1.1.0 also hold lines that were only suspected
    function: str = ""
    is_proven: bool = False  # the failure goes when this line alone is changed
    advice: str = ""  # one thing to try


@dataclass(frozen=True)
class SeenClue(Clue):
    """A clue with its place in a recording."""

    at: int | None = None
    part: tuple[int, str | int] | None = None  # an object's number, and an attribute or a position

    def stored(self) -> Clue:
        """Return the clue without what only its recording gives a meaning to."""
        return Clue(**{key.name: getattr(self, key.name) for key in fields(Clue)})


def clue_of(start: Start, statements: Statements, code: OwnCode) -> SeenClue:
    """Return the clue for a line of a trail."""
    origin, line = start.origin, start.origin.line
    end = statements.end(line)
    if isinstance(origin.value, Thing) and origin.how != "kept":  # as the line left it
        origin = origin._replace(value=replace(origin.value, at=end.at if end else line.at + 1))
    statement = statements.at(line)
    number, last = line.line, None
    if statement and line.function[:1] != "<" and not hasattr(statement, "body"):
        number, last = statement.lineno, statement.end_lineno
    function = (
        line.function if line.function.isidentifier() else code.place(line.file, number).function
    )
    did, advice = _what_it_did(origin, visible(function, 40), statements)
    message = start.said or did
    for index, value in enumerate(
        _values(line, statements) if origin.how not in _WITHOUT_VALUES else []
    ):
        longer = f"{message}, {'' if index else 'with '}{value}"
        if len(longer) >= SENTENCE_WIDTH + (0 if index else VALUE_WIDTH):
            break
        message = longer
    return SeenClue(
        line.file,
        number,
        code.text(line.file, number, last),
        f"{message}:",
        function=function,
        advice=start.advice or advice.format(f"line {number}"),
        at=line.at,
        part=origin.part,
    )


def _what_it_did(origin: Origin, function: str, statements: Statements) -> tuple[str, str]:
    """Return the start of a sentence on an origin, and one thing to try, with {} for its line."""
    name, value = visible(origin.name, 60), short(origin.value)
    plain = name.replace("{", "{{").replace("}", "}}")
    by_hand = f"Work out by hand what {plain} should be after {{}}."
    if not name:
        by_hand = "Work out by hand what {} should do with those values, and when it should run."
    match origin.how:
        case "grew":
            array = as_array(origin.value) if isinstance(origin.value, Thing) else None
            said = f"{name} grew to {array.contents.length if array else 0:,} slots here"
            return said, "Draw the array before and after {}, with every index that you keep."
        case "set" | "made":
            return f"{name} became {value} here", by_hand
        case "put":
            return f"{value} was put in {name} here", "Work out by hand what {} should store."
        case "stored":
            slot = origin.part[1] if origin.part else ""
            return (
                f"{value} was put in slot {slot} here",
                "Work out by hand which slot {} should use.",
            )
        case "changed":
            return f"{name} last changed here, to {value}", by_hand
        case "shared":
            said = f"From here on, two places hold the very same {visible(_kind(origin.value))}"
            return said, "A change through one place shows in the other. Should {} share it?"
        case "left" | "never":
            verb = "left {} as it was" if origin.how == "left" else "never set {}"
            said = f"{function or 'This'} ran, but {verb.format(name)}"
            return said, f"Work out what {plain} should be once {function or '{}'} has run."
        case "kept":
            return f"The earlier query left {name} as {value}, after this line", ""
        case "returned" if not isinstance(statements.at(origin.line), ast.Return | ast.Expr):
            return f"{name} ended here, with no return", f"Work out what {plain} should return."
        case "returned":
            return f"{name} gave {value} here", f"Work out by hand what {plain} should give here."
        case "called":
            return f"{name} was called here", "Work out by hand what {} should pass, and when."
    outcome = statements.outcome(origin.line)
    said = "This test ran" if outcome is None else f"This test was {str(outcome).lower()}"
    return said, "Work out by hand which way {} should go, with those values."


def _kind(value: Value) -> str:
    return value.kind if isinstance(value, Thing) else type(value).__name__


def short(value: Value) -> str:
    """Write a value in a few characters, with as many of a collection's items as then fit."""
    texts = (describe(value, depth, most) for depth, most in ((2, 8), (2, 3), (1, 2), (1, 1)))
    return visible(
        next((t for t in texts if len(t) <= VALUE_WIDTH), describe(value, 0)), VALUE_WIDTH
    )


def _values(line: Event, statements: Statements) -> list[str]:
    """Write what a line reads as `name = value`, with the plain values before the objects."""
    found = {visible(ast.unparse(node), 60): value for node, value in statements.reads(line)}
    # `node.word` says more than `node` does, and all of `self` is too much.
    names = [n for n in found if n != "self" and not any(o.startswith(f"{n}.") for o in found)]
    names.sort(key=lambda name: len(short(found[name])) > VALUE_WIDTH // 2)
    return [f"{name} = {short(found[name])}" for name in names]
