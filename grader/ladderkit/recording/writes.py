"""Tell which line of a recorded run last set a variable, an attribute, a slot or an item."""

import ast
import bisect
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cached_property

from ladderkit.recording.events import Contents, Event, Recording, Thing
from ladderkit.recording.statements import Statements
from ladderkit.recording.values import field_name, value_of

# A variable is known by its call's number and its name, and an attribute by its object's.
_Sets = dict[tuple[int, str], list[tuple[int, Event | None]]]  # when it was set, and by which line
_UNSET = object()


class Writes:
    """Who wrote what in one recording. Each answer is a line's event, or None if not recorded."""

    def __init__(self, recording: Recording, trees: Mapping[str, ast.Module]) -> None:
        self.recording = recording
        self.statements = Statements(recording, trees)
        self._variables: _Sets = defaultdict(list)
        # A change of an attribute is in its object's history. These are the assignments, which
        # that misses if they leave the value as it was.
        self._attributes: _Sets = defaultdict(list)
        latest: dict[int, Event] = {}
        for event in recording.events:
            if event.kind in ("call", "line", "return") and not event.is_brief:
                self._note(latest.get(event.call), event)
                latest[event.call] = event

    def of_variable(self, event: Event, name: str) -> Event | None:
        """Return the line that gave a variable the value that it has at an event.

        For a parameter that is the caller's line, and for a global it is a line of the top level.
        """
        call = self.recording.calls.get(event.call)
        if sets := self._variables.get((event.call, name)):
            return _latest(sets, event.at)
        if call and event.is_unnamed:  # a comprehension uses its caller's
            outer = self.recording.latest_line(call.caller, call.at)
            if outer and name in outer.variables:
                return self.of_variable(outer, name)
        return _latest(self._variables.get((self._top_levels.get(event.file, 0), name)), event.at)

    def of_part(self, thing: Thing, key: str | int) -> Event | None:
        """Return the line that set an attribute, or the item or pair at a position."""
        history = self.recording.histories.get(thing.number, [])
        version = bisect.bisect_right(history, thing.at, key=lambda pair: pair[0]) - 1
        if version < 0:
            return None
        names = list(thing.fields)
        place: int | None = names.index(key) if key in names else None
        if isinstance(key, int) and 0 <= key < len(thing.contents.parts):
            place = key
        if place is None:
            return None
        while version > 0:
            place = _place_before(history[version - 1][1], history[version][1], place)
            if place is None:
                break
            version -= 1
        changed_at = history[version][0]
        assignments = self._attributes.get((thing.number, str(key)), [])
        since = [pair for pair in assignments if pair[0] >= changed_at]
        # An object that has attributes when it is first seen was given them somewhere unrecorded.
        is_seen_to_change = version > 0 or isinstance(key, int)
        changer = self.recording.line_before(changed_at) if is_seen_to_change else None
        return _latest(since, thing.at) or changer

    def last_change(self, thing: Thing) -> Event | None:
        """Return the latest recorded line that had changed an object since it was made."""
        for at, _ in reversed(self.recording.histories.get(thing.number, [])[1:]):
            if at <= thing.at and (line := self.recording.line_before(at)):
                return line
        return None

    @cached_property
    def _top_levels(self) -> dict[str, int]:
        calls = self.recording.calls.values()
        return {call.file: call.call for call in calls if call.function == "<module>"}

    def _note(self, before: Event | None, now: Event) -> None:
        """Note what was set between one event of a call and its next."""
        line = self.recording.line_before(now.at)
        if before is None:
            for name in self.parameters(now.call):
                self._variables[now.call, name].append(
                    (now.at, line if now.kind == "call" else None)
                )
            return
        names = {
            name
            for name, value in now.variables.items()
            if _identity(value) != _identity(before.variables.get(name, _UNSET))
        }
        if line and now.kind != "call":
            for target in self._targets(line, now):
                if isinstance(target, ast.Name):
                    names.add(target.id)
                elif isinstance(owner := value_of(target.value, line), Thing):
                    place = owner.number, field_name(owner, target.attr)
                    self._attributes[place].append((now.at, line))
        for name in names:
            self._variables[now.call, name].append((now.at, line))

    def parameters(self, call: int) -> list[str]:
        """Return the names of the parameters of a call's function, if its start was recorded."""
        event = self.recording.calls.get(call)
        function = self.statements.at(event) if event else None
        if not (
            event and isinstance(function, ast.FunctionDef) and function.name == event.function
        ):
            return []
        return [node.arg for node in ast.walk(function.args) if isinstance(node, ast.arg)]

    def _targets(self, line: Event, end: Event) -> Iterator[ast.Name | ast.Attribute]:
        """Yield what an assignment sets, if it was finished by the event `end`."""
        statement = self.statements.at(line)
        goes_on = end.kind == "line" and self.statements.at(end) is statement
        was_raised = self.recording.events[end.at - 1].kind == "exception"
        is_assignment = isinstance(statement, ast.Assign | ast.AugAssign | ast.AnnAssign)
        if statement and is_assignment and not line.is_unnamed and not (goes_on or was_raised):
            for node in ast.walk(statement):
                if isinstance(node, ast.Name | ast.Attribute) and isinstance(node.ctx, ast.Store):
                    yield node


def _identity(value: object) -> object:
    return value.number if isinstance(value, Thing) else (type(value), value)


def _latest(sets: list[tuple[int, Event | None]] | None, at: int) -> Event | None:
    done = bisect.bisect_right(sets or [], at, key=lambda pair: pair[0])
    return sets[done - 1][1] if sets and done else None


def _place_before(before: Contents, now: Contents, place: int) -> int | None:
    """Return where a part was in an object's previous version, or None if it is new."""
    part, moved = now.parts[place], place + len(before.parts) - len(now.parts)
    if now.shape != "items" or now.kind.endswith("set"):
        return before.parts.index(part) if part in before.parts else None
    if moved == place:
        return place if before.parts[place] == part else None
    if before.parts[: place + 1] == now.parts[: place + 1]:
        return place
    if before.parts == now.parts[: len(before.parts)]:  # it was appended, perhaps after its twin
        return None
    return moved if moved >= 0 and before.parts[moved:] == now.parts[place:] else None
