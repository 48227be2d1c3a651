"""Find where a failure comes out in a recording. Its trail is followed back from there."""

import ast
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from ladderkit.diagnosis.clues import short
from ladderkit.recording.events import Event, Recording, Thing
from ladderkit.recording.origins import Origin, Origins
from ladderkit.recording.statements import Statements
from ladderkit.recording.trail import Start
from ladderkit.recording.values import describe, word_of
from ladderkit.text import visible

COMES_OUT = "The wrong answer comes out here"
_FIND_THE_NAME = "Find the line that should set or import that name, spelt just so, before this."
_PUT_BACK = "Find the line that should give {} a fresh start for each query."
NAMED = 0.4  # how far back a value counts that an error names
MOST_SEARCHED = 1500  # events of a query, for what an earlier one left
TURNS = 3  # of an endless loop, before the one that is shown


def at_a_crash(statements: Statements, origins: Origins) -> Iterator[Start]:
    """Yield the line that crashed, and what should have set an attribute that it lacked."""
    recording = statements.recording
    crash = recording.events[-1]
    raised = [e for e in recording.events if e.kind == "exception" and e.line == crash.line]
    line = crash
    if raised and raised[-1].file == crash.file and not recording.is_cut:
        line = recording.latest_line(raised[-1].call, raised[-1].at) or crash
    if crash.error in ("NameError", "UnboundLocalError"):  # no value had a part in it
        yield Start(Origin(line, "used"), "It crashes here", advice=_FIND_THE_NAME)
        return
    yield Start(Origin(line, "used"), "It crashes here", NAMED + 0.1)
    error = str(crash.value) if crash.error in ("TypeError", "AttributeError") else ""
    for node, value in statements.reads(line):
        kind = value.kind if isinstance(value, Thing) else type(value).__name__
        asked = statements.parents.get(node)
        found = origins.of_read(line, node, value)
        if isinstance(asked, ast.Attribute) and isinstance(value, Thing) and asked.attr in error:
            found = origins.not_set(line, value, asked, -1, "never")
        if re.search(rf"\b{re.escape(kind)}\b", error):  # the error names the value's type
            yield from (Start(origin, distance=NAMED + (kind == "int")) for origin in found)


def at_an_answer(statements: Statements, origins: Origins, should_raise: bool) -> Iterator[Start]:
    """Yield the returns of the calls that the last line of a few lines of Python made."""
    recording = statements.recording
    returns = recording.outermost("return")
    # print itself calls __str__ on a wrong answer, and that is not what made it.
    asked = [event for event in returns if event.function not in ("__str__", "__repr__")]
    if not returns:
        return
    last = asked[-1] if asked and asked[-1].value else returns[-1]
    yield from at_a_return(recording, last, COMES_OUT)
    if should_raise and (line := recording.latest_line(last.call, last.at)):
        yield from map(Start, origins.tests_before(line, ast.Raise))
    for other in returns[-3:]:
        is_as_made = other.function == "__str__" and other.value == word_of(last.value)
        lines = {recording.calls[end.call].from_line for end in (other, last)}
        if len(lines) == 1 and not is_as_made and other.function != "__init__":
            yield from at_a_return(recording, other, None, 1)


def at_output(recording: Recording, offset: int, is_about_an_answer: bool) -> Iterator[Start]:
    """Yield the line that printed the character at an offset, or else the return before that."""
    later = next((event for event in recording.events if event.printed > offset), None)
    if later and (line := recording.line_before(later.at)) and line.printed <= offset:
        printed = recording.output[offset:].partition("\n")[0]
        yield Start(Origin(line, "printed", value=printed), COMES_OUT)
        return
    # The student's code printed nothing there, or gave its answer to another program to print.
    ends = [end for end in recording.outermost("return") if end.printed <= offset]
    ends = ends or [end for end in recording.returns.values() if end.function != "<module>"]
    answers = [end for end in ends if end.value is not None and is_about_an_answer]
    if ends and not recording.is_cut:
        yield from at_a_return(recording, (answers or ends)[-1], COMES_OUT)


def at_a_return(
    recording: Recording, end: Event, said: str | None, distance: float = 0
) -> Iterator[Start]:
    """Yield the last line of the call that ends at `end`, with what is to be said of it."""
    if said == COMES_OUT and end.value is not None and end.function != "__hash__":
        said = said.replace("answer", f"answer, {short(end.value)},")
    if line := recording.latest_line(end.call, end.at):
        yield Start(Origin(line, "returned", end.function, end.value), said, distance)


def at_a_loop(recording: Recording, where: str) -> Iterator[Start]:
    """Yield an early turn of the endless loop at the place that `where` names."""
    lines = (event for event in recording.events if event.kind == "line")
    turns = [e for e in lines if re.search(rf"{re.escape(e.file)} line {e.line}\b", where)]
    last_call = [event for event in turns if event.call == turns[-1].call]
    if last_call:
        yield Start(Origin(last_call[:TURNS][-1], "tested"), "It keeps going round this loop")


def at_an_early_stop(statements: Statements) -> Iterator[Start]:
    """Yield the loop of a search that ended with words still waiting, from a recording's end."""
    recording = statements.recording
    for last in (event for event in recording.events[-3:] if event.follows_gap):
        for loop in ast.walk(statements.function_of(last) or ast.Pass()):
            run = statements.last_run(loop, last) if isinstance(loop, ast.While) else None
            if not run or run.call != last.call:
                continue
            # The loop's test, with the variables as they were left.
            ending = replace(last, line=run.line)
            for node, value in statements.reads(ending):
                if isinstance(value, Thing) and value.kind in ("deque", "list") and value.items:
                    count, name = value.contents.length, visible(ast.unparse(node))
                    said = f"The search stopped with {count:,} still waiting in {name}"
                    advice = "List each way that this loop can end. Which may end it so soon?"
                    yield Start(
                        Origin(ending, "used", name), f"{said}. Its loop is here", 0, advice
                    )
                    return


def at_equal_hashes(recording: Recording) -> Iterator[Start]:
    """Yield a return of `__hash__` that gives a second word the same number as an earlier one."""
    words: dict[object, str] = {}
    for end in recording.returns.values():
        word = word_of(end.variables.get("self"))
        if end.function == "__hash__" and word and words.setdefault(end.value, word) != word:
            both = f"{describe(words[end.value])} and {describe(word)}"
            said = visible(f"__hash__ gave {describe(end.value)} for both {both} here")
            advice = "A set compares all words that hash alike. Count how many of these do."
            for start in at_a_return(recording, end, said):
                yield start._replace(origin=Origin(start.origin.line, "left"), advice=advice)
            return


def at_leftovers(
    queries: Sequence[Event], origins: Origins, statements: Statements
) -> Iterator[Start]:
    """Yield the first value that the last query read, and that an earlier one had left behind."""
    earlier = range(queries[0].at, queries[-1].at)
    for line in statements.recording.events[queries[-1].at :][:MOST_SEARCHED]:
        for node, value in statements.reads(line) if line.kind == "line" else ():
            is_empty = isinstance(value, Thing) and not value.contents.length
            if not isinstance(node, ast.Attribute) or not value or is_empty:
                continue
            writes = [o for o in origins.of_value(line, node, value) if o.how in ("set", "changed")]
            latest = max(writes, key=lambda origin: origin.line.at, default=None)
            if latest and latest.line.at in earlier:
                yield Start(latest._replace(how="kept"), "", advice=_PUT_BACK.format(latest.name))
                found = origins.of_read(line, node, value)
                idle = [one for one in found if one.how == "left" and one.line.at > earlier.stop]
                yield from (Start(origin, "") for origin in idle[:1])
                said = f"The later query read that {visible(latest.name)} here"
                yield Start(Origin(line, "left"), said)
                return
