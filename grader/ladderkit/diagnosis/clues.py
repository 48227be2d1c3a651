"""Say in a sentence what a recorded line had to do with a failure."""

import ast
from dataclasses import dataclass, fields, replace

from ladderkit.diagnosis.code import OwnCode, dotted
from ladderkit.recording.events import Thing, Value
from ladderkit.recording.origins import Origin
from ladderkit.recording.statements import Statements
from ladderkit.recording.trail import Start
from ladderkit.recording.values import as_array, describe
from ladderkit.text import visible

SENTENCE_WIDTH = 86
VALUE_WIDTH = 52
_NO_RETURN = "ends here without a return, so it gives None"
_SENTENCES = {
    **dict.fromkeys(["set", "made", "grew", "shared"], "{name} became {value} here"),
    **dict.fromkeys(["changed", "reordered", "touched"], "{name} was changed to {value} here"),
    "put": "{value} was put in {name} here",
    "stored": "{value} was put in slot {slot} here",
    "kept": "The earlier query left {name} as {value}, after this line",
    "returned": "{name} gave {value} here",
    "ended": "{name} ended here",
    "called": "{name} was called here",
    "printed": "This printed {value}",
    "used": "This line dealt with {value}",
    "broke": "This left the loop, and the rest of its items were not looked at",
}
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
    advice: str = ""  # one thing to try


@dataclass(frozen=True)
class SeenClue(Clue):
    """A clue with its place in a recording."""

    at: int | None = None
    part: tuple[int, str | int] | None = None  # an object's number, and an attribute or a position

    def stored(self) -> Clue:
        """Return the clue without what only its recording gives a meaning to."""
        return Clue(**{key.name: getattr(self, key.name) for key in fields(Clue)})


def clue_of(start: Start, statements: Statements, code: OwnCode, advises: bool = False) -> SeenClue:
    """Return the clue for a line of a trail, with something to try if it `advises`."""
    origin, line = start.origin, start.origin.line
    end, statement = statements.end(line), statements.at(line)
    if isinstance(origin.value, Thing) and origin.how != "kept":  # as the line left it
        origin = origin._replace(value=replace(origin.value, at=end.at if end else line.at + 1))
    place, last = code.place(line.file, line.line), None
    if statement and not hasattr(statement, "body"):
        place, last = replace(place, line=statement.lineno), statement.end_lineno
    function = line.function if line.function.isidentifier() else place.function
    did, advice = _what_it_did(origin, visible(function, 40) or "This", statements)
    message = did if not start.said or _NO_RETURN in did else start.said
    room = SENTENCE_WIDTH * (2 if origin.how == "used" else 1)
    values = [] if origin.how in _WITHOUT_VALUES else _values(origin, statements)
    joint = ", with "
    for value in values:
        if len(message + joint + value) < room:
            message, joint = message + joint + value, ", "
    advice = (start.advice or advice) if advises else ""
    clue = SeenClue(line.file, place.line, code.text(line.file, place.line, last), f"{message}:")
    return replace(clue, function=function, advice=advice, at=line.at, part=origin.part)


def _what_it_did(origin: Origin, function: str, statements: Statements) -> tuple[str, str]:
    """Return the start of a sentence on an origin, and anything that it gives reason to try."""
    name, value = visible(origin.name, 60), short(origin.value)
    thing = origin.value if isinstance(origin.value, Thing) else None
    match origin.how:
        case "set" if old := [v for n, v in statements.reads(origin.line) if dotted(n) == name]:
            return f"{name} went from {short(old[0])} to {value} here", ""
        case "grew" if thing and (array := as_array(thing)):
            said = f"This line made {name} grow to {array.contents.length:,} slots"
            return said, "Draw the array before and after it grows, with every index that you keep."
        case "shared" if thing:
            said = f"From here on, two places hold the very same {visible(thing.kind, 40)}"
            return said, "A change through one place shows in the other. Should they share it?"
        case "left" | "never":
            did = f"left the same items in {name}" if thing else f"did not set {name}"
            advice = f"Work out what {name} should be once {function} has run."
            return f"This call of {function} {did}", advice if origin.how == "never" else ""
        case "returned" if origin.value is None and statements.lacks_a_return(origin.line):
            return f"{name} {_NO_RETURN}", f"Work out what {name} should give, and to whom."
        case "called" if name == "__init__":
            return "The object was made here", ""
        case "tested" | "looped":
            outcome = statements.outcome(origin.line)
            return (
                "This test ran" if outcome is None else f"This test was {outcome}".capitalize(),
                "",
            )
    slot = origin.part and origin.part[1]
    return _SENTENCES[origin.how].format(name=name, value=value, slot=slot), ""


def short(value: Value) -> str:
    """Write a value in a few characters, with as many of a collection's items as then fit."""
    texts = (describe(value, depth, most) for depth, most in ((2, 8), (2, 3), (1, 2), (1, 1)))
    text = next((text for text in texts if len(text) <= VALUE_WIDTH), describe(value, 0))
    return visible(text, VALUE_WIDTH)


def _values(origin: Origin, statements: Statements) -> list[str]:
    """Write what a line reads as `name = value`, with the short values first."""
    found = {visible(ast.unparse(node), 60): value for node, value in statements.reads(origin.line)}
    for name in ("self", origin.name):  # the first is too much, and the second is spoken of already
        found.pop(name, None)
    if origin.line.is_unnamed and origin.how != "used":  # its variable is a turn behind
        return []
    # `node.word` says more than `node` does.
    names = [name for name in found if not any(other.startswith(f"{name}.") for other in found)]
    names.sort(key=lambda name: len(short(found[name])) > VALUE_WIDTH // 2)
    texts = (f"{name} = {short(found[name])}" for name in names)
    return [text for text in texts if not text.endswith(("(...)", "{...}", "IO>", "Wrapper>"))]
