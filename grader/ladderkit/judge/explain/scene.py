"""Record the smallest run that shows a failure, and find the moment at which it goes wrong."""

import ast
import contextlib
import re
import warnings
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from ladderkit.assignment.cases import Case
from ladderkit.diagnosis import causes
from ladderkit.diagnosis.code import OwnCode
from ladderkit.diagnosis.stderr import StackFrame
from ladderkit.judge.counterexample import LOOP_SECONDS, QUICK_SECONDS
from ladderkit.judge.explain.repeat import EXPECTED, YOURS, calls_job
from ladderkit.judge.hooks import Trial, load_rules
from ladderkit.judge.results import CaseResult, Counterexample, SeenSearch
from ladderkit.judge.workbench import MOST_LINES, Workbench
from ladderkit.recording.events import Event, Recording, Thing
from ladderkit.recording.values import WIDTH, describe, state_of, values_on_line
from ladderkit.text import first_difference, output_lines, visible

if TYPE_CHECKING:
    from ladderkit.recording.searches import FollowedSearch

ENDLESS_LINES = 40_000  # enough to see a loop go round, even in melt
MOVES_KEPT = 60
_AN_OBJECT = re.compile(r"<[\w.]+ object at 0x[0-9a-fA-F]+>")


@dataclass(frozen=True)
class Scene:
    """A recorded run on an input that is no secret."""

    case: Case
    recording: Recording
    calls: str = ""  # the Python that was run, if not the case's own program
    search: "FollowedSearch | None" = None
    wrong_at: int | None = None  # the event at which it first goes wrong, if that can be told
    seen: str = ""  # what the recording shows at a crash, a wrong answer or a stray line
    step: str = ""  # the first wrong step of a search, with its line

    def completed(self, message: str) -> str:
        """Return the message, followed by what the recording shows.

        If a KeyError shows its key only as an address, a description of the key replaces that.
        """
        events = self.recording.events
        if events and events[-1].kind == "crash" and events[-1].error == "KeyError":
            message = _AN_OBJECT.sub(lambda _: describe(events[-1].value), message, 1)
        return "\n".join(filter(None, [message, self.seen]))

    def seen_search(self) -> SeenSearch | None:
        """Return the search, if any, with only the puzzle's words, so a class may be shown it."""
        if not (search := self.search):
            return None
        words = {*search.graph.words}
        moves = [
            (move.action, move.word, move.target)
            for move in search.moves
            if move.word in words and (not move.target or move.target in words)
        ]
        printed = [word for word in search.path if word in words]
        kept = tuple(moves[:MOVES_KEPT]), tuple(printed[:MOVES_KEPT])
        return SeenSearch(search.start, search.goal, *kept, not self.recording.problem)


def watch_case(case: Case, bench: Workbench) -> Scene:
    """Record a case that is not known to fail."""
    return Scene(case, bench.record(bench.job(case)))


def outline_case(case: Case, bench: Workbench) -> Scene:
    """Record only which lines a public case runs, and their first few turns. This is quick."""
    return Scene(case, bench.record_outline(bench.job(case), (), ENDLESS_LINES))


def watch_failure(
    case: Case | None, told: CaseResult | None, example: Counterexample | None, bench: Workbench
) -> Scene | None:
    """Record a failure's small puzzle, or else the calls that repeat it, or else the case itself.

    A hidden case is never recorded, so there is no scene if only that shows the failure.
    """
    rules, code = load_rules(bench.assignment), bench.code
    trial = Trial(example.listed, example.pairs) if example and example.pairs else None
    if trial and (case := _as_case(trial, case, bench)):
        told = bench.try_case(case, LOOP_SECONDS if told and told.has("endless") else None).told
    if case is None or told is None or case.hidden:
        return None
    is_endless = told.has("endless")
    job = bench.job(case, QUICK_SECONDS if trial or is_endless else None)
    recording = bench.record(
        calls_job(case, told.calls, bench) if told.calls else job,
        rules.followed if trial else (),
        to_the_end=told.verdict in ("crash", "wrong"),
        most_lines=ENDLESS_LINES if is_endless else MOST_LINES,
    )
    scene = Scene(case, recording, told.calls)
    if found := _crash(recording, code) or _wrong_output(scene, told, code):
        event, seen = found
        scene = replace(scene, wrong_at=event.at, seen=seen)
    elif is_endless and recording.events:
        scene = replace(scene, wrong_at=_loop_start(recording, told))
    if trial and rules.follow:
        return _with_search(scene, rules.follow(trial, recording), code)
    return scene


def _as_case(trial: Trial, lead: Case | None, bench: Workbench) -> Case | None:
    """Return a counterexample's puzzle as a case of the group in which it was found."""
    trials = load_rules(bench.assignment).trials
    if not trials:
        return None
    if lead and lead.group.search:
        return trials.as_case(trial, lead.group)
    return trials.as_case(trial, next(g for g in bench.assignment.settings.groups if g.search))


def _with_search(scene: Scene, search: "FollowedSearch", code: OwnCode) -> Scene:
    """Return the scene with the search, and with its first wrong move if it has one."""
    if search.wrong is None:
        return replace(scene, search=search, step=search.remark)
    events = scene.recording.events
    at = min(search.wrong.at, len(events) - 1)
    text = search.wrong.text + (_quoted(events[at], code) if search.wrong.has_line else "")
    return replace(scene, search=search, wrong_at=at, step=text)


def _quoted(event: Event, code: OwnCode) -> str:
    """Quote an event's line, and the values on it."""
    values = values_on_line(code.trees.get(event.file), event)
    place = code.place(event.file, event.line)
    if event.function.isidentifier():  # the line of an inner def is run by the function around it
        place = replace(place, function=event.function)
    return code.quoted(place) + _indented(values)


def _indented(lines: str) -> str:
    return "".join(f"\n    {line}" for line in lines.splitlines())


def _crash(recording: Recording, code: OwnCode) -> tuple[Event, str] | None:
    """Return the innermost event of a crash, and the values on its line and on its caller's."""
    crashes = [event for event in recording.events if event.kind == "crash"]
    if not crashes:
        return None
    places = {(event.file, event.line): event for event in crashes[-2:]}
    values = {place: values_on_line(code.trees.get(e.file), e) for place, e in places.items()}
    said = (f"At {StackFrame(*at)}:{_indented(text)}" for at, text in values.items() if text)
    return crashes[-1], "\n".join(said)


def _wrong_output(scene: Scene, told: CaseResult, code: OwnCode) -> tuple[Event, str] | None:
    """Return the event that printed or else returned the wrong output, and what to say of it."""
    recording = scene.recording
    if told.verdict != "wrong":
        return None
    if scene.calls and not told.quoted:
        expected, yours = scene.calls.split("\n")[-2:]
        answer = _wrong_answer(recording, expected[len(EXPECTED) :], yours[len(YOURS) :])
        return (answer, _returned(answer, recording, code)) if answer else None
    lines = output_lines(recording.output.encode())
    at = first_difference(output_lines(scene.case.expected), lines)
    if told.cause == causes.STRAY_OUTPUT.name and told.quoted in lines:
        at = lines.index(told.quoted)
    offset = len("".join(recording.output.splitlines(keepends=True)[:at]))  # of the wrong line
    later = next((e for e in recording.events if e.printed > offset), None)
    if later and (line := recording.line_before(later.at)) and line.printed <= offset:
        said = f"It is printed by:{_quoted(line, code)}" if told.has("plain") else ""
        return line, said
    # The student's code did not print it, so a probe printed what that code returned.
    returns = [e for e in recording.outermost("return") if e.printed == offset]
    is_probed = scene.case.group.program not in code.trees and not scene.case.group.search
    is_direct = len({e.function for e in returns} - {"__init__"}) == 1 or len(returns) < 4
    if returns and is_probed and is_direct and not recording.is_cut and told.diff:
        return returns[-1], _returned(returns[-1], recording, code)
    return None


def _wrong_answer(recording: Recording, expected: str, yours: str) -> Event | None:
    """Find the return event of the call that gave the wrong answer.

    That is the last call, unless the answer is a list with an item from each of several calls.
    """
    returns = recording.outermost("return")
    with contextlib.suppress(ValueError, TypeError, SyntaxError, IndexError):
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            due, got = ast.literal_eval(expected), ast.literal_eval(yours)
        if isinstance(due, list) and isinstance(got, list) and len(due) == len(got):
            asked = [e for e in returns if e.function == returns[-2].function][-len(got) :]
            return asked[first_difference(list(map(repr, due)), list(map(repr, got)))]
    if yours.startswith("["):
        return None
    # print itself calls __str__ on a wrong answer, and that is not what made it.
    asked = [event for event in returns if event.function not in ("__str__", "__repr__")]
    if asked and asked[-1].value:
        return asked[-1]
    return returns[-1] if returns else None


def _returned(event: Event, recording: Recording, code: OwnCode) -> str:
    """Describe a return: its line, its object's state, and any call that left that unchanged."""
    if event.value is None and not code.is_in_a_return(event.file, event.line):
        said = f"{visible(event.function)} ended, with no return, after this line:"
    else:
        said = visible(f"{event.function} returned {describe(event.value)}", WIDTH) + ", here:"
    said += _quoted(event, code)
    owner = event.variables.get("self")
    if not isinstance(owner, Thing) or not owner.fields:
        return said
    state = visible(state_of(owner, most=16), 2 * WIDTH)
    return f"{said}\nThat {visible(owner.kind)} then held: {state}" + _idle_call(owner, recording)


def _idle_call(owner: Thing, recording: Recording) -> str:
    """Return a sentence on a method that was given something but never changed the object.

    It is empty if there is no such method.
    """
    is_idle: dict[str, bool] = {}
    for call in recording.outermost("call"):
        end, before = recording.events[recording.span(call)[-1]], call.variables.get("self")
        is_a_question = len(call.variables) < 2 or isinstance(end.value, str | int)
        if isinstance(before, Thing) and before.number == owner.number and end.at < owner.at:
            state, after = (state_of(t, 4, 64) for t in (before, replace(before, at=end.at)))
            is_same = state == after and "..." not in state and not is_a_question
            is_idle[call.function] = is_same and is_idle.get(call.function, True)
    idle = [name for name in is_idle if is_idle[name]]
    return f"\nThe call of {visible(idle[0])} changed nothing in it." if idle else ""


def _loop_start(recording: Recording, told: CaseResult) -> int:
    """Return the index of the endless loop's third turn, or of the last event if it has none."""
    lines = (event for event in recording.events if event.kind == "line")
    turns = [e for e in lines if re.search(rf"{re.escape(e.file)} line {e.line}\b", told.where)]
    last_call = [event for event in turns if event.call == turns[-1].call]
    return last_call[:3][-1].at if last_call else len(recording.events) - 1
