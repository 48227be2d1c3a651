"""Tell where the values that a recorded line used came from, and what led the run to that line."""

import ast
from collections.abc import Collection, Iterator
from dataclasses import replace
from functools import cached_property
from typing import Literal, NamedTuple

from ladderkit.recording.events import Event, Thing, Value
from ladderkit.recording.statements import Statements, Test
from ladderkit.recording.values import as_array, field_name, value_of, word_of
from ladderkit.recording.writes import Writes

How = Literal[
    "set",  # it gave a variable or an attribute its value
    "made",  # the same, for a collection that has changed since
    "grew",  # it put a larger array in the place of another
    "put",  # it put the item in a collection
    "stored",  # it put the item in a slot of an array
    "changed",  # it was the last to change a collection
    "reordered",  # the same, where it only changed the order of the items
    "touched",  # it was the last to change an array
    "shared",  # it gave a collection a second holder
    "left",  # it ended a call that could have changed the value, and did not
    "never",  # the same, where the value is still the empty one that it began with
    "kept",  # it set, in an earlier query, what a later one then read
    "returned",
    "ended",  # it was the last line of a call whose value is not used
    "used",  # it read the value that is in question
    "printed",
    "broke",  # it is a break
    "called",
    "tested",
    "looped",  # it is the test of a loop that has ended
]
SMALL = 64  # the size of a collection that is searched for an item that it holds twice


class Origin(NamedTuple):
    """A line that had a part in what a later line did."""

    line: Event
    how: How
    name: str = ""  # of the variable, attribute or function
    value: Value = None
    part: tuple[int, str | int] | None = None  # the object's number, and the attribute or position


class Origins:
    """The origins of each line of a recording. Of a test's runs, one about `words` is preferred."""

    def __init__(self, writes: Writes, words: Collection[str] = ()) -> None:
        self._writes, self._words = writes, words
        self._recording, self._statements = writes.recording, writes.statements

    def of(self, line: Event, wanted: Value) -> Iterator[Origin]:
        """Yield a line's origins. `wanted` is the value that it made, which may be an item."""
        yield from self._of_all_reads(line, wanted)
        yield from self._of_its_calls(line)
        yield from self.tests_before(line, ast.Return, ast.Break, ast.Continue)
        if (caller := self._recording.caller_of(line)) and self._writes.parameters(line.call):
            yield Origin(caller, "called", line.function)

    def _of_all_reads(self, line: Event, wanted: Value) -> Iterator[Origin]:
        for node, value in self._statements.reads(line):
            match self._statements.parents.get(node):
                case ast.Subscript(ctx=ast.Store()) | ast.Attribute(attr="append" | "appendleft"):
                    # The line adds to a collection, so what that held had no part in it.
                    found = self.of_read(line, node, value)
                    yield from (origin for origin in found if origin.how in ("shared", "grew"))
                case ast.Subscript() as item if isinstance(read := value_of(item, line), Thing):
                    yield from self.of_read(line, node, value, read)
                case _:
                    yield from self.of_read(line, node, value, wanted)

    def _of_its_calls(self, line: Event) -> Iterator[Origin]:
        """Yield the last line of each function that a line called, other than a constructor."""
        for end in self._statements.returns(line):
            last = self._recording.line_before(end.at)
            if last is None or end.function in ("__init__", "__new__"):
                continue
            if end.value is None and self._statements.is_in_a_generator(last):  # it has run out
                continue
            is_unused = self._statements.only_calls(line, end.function)
            yield Origin(last, "ended" if is_unused else "returned", end.function, end.value)

    def of_read(
        self, line: Event, node: ast.Name | ast.Attribute, value: Value, wanted: Value = None
    ) -> Iterator[Origin]:
        """Yield the lines that made a value which a line reads, and those that passed it by."""
        found = self.of_value(line, node, value, wanted)
        yield from found
        setter = next((one.line for one in found if one.how in ("set", "made", "grew")), None)
        if setter and isinstance(node, ast.Name):
            yield from self._guards(node.id, setter.at, line, is_local=True)
        elif setter and isinstance(node, ast.Attribute):
            yield from self._passed_by(line, node, value, setter)

    def _passed_by(
        self, line: Event, node: ast.Attribute, value: Value, setter: Event
    ) -> Iterator[Origin]:
        """Yield the calls that could have changed an attribute since it was set, and did not."""
        if not (owner := self._owner(line, node)):
            return
        since = (self._statements.end(setter) or setter).at - 1
        is_empty, collection = not value, None
        if isinstance(value, Thing):
            held = as_array(value) or value
            since = max(since, held.changed_at)
            is_empty = not any(held.items or held.contents.parts)
            collection = None if held.contents.shape == "fields" else held
        is_as_made = setter.function == "__init__"
        if is_as_made and is_empty:
            yield from self.not_set(line, owner, node, since, "never", collection)
        elif not is_as_made or isinstance(value, Thing):  # or else it is not meant to change
            yield from self.not_set(line, owner, node, since, "left", collection)

    def of_value(
        self, line: Event, node: ast.Name | ast.Attribute, value: Value, wanted: Value = None
    ) -> list[Origin]:
        """Return the line that set a name or an attribute, and those that filled what it holds."""
        name, owner = ast.unparse(node), self._owner(line, node)
        fillers = list(self._of_contents(name, value, wanted)) if isinstance(value, Thing) else []
        if owner and isinstance(node, ast.Attribute):
            made = self._of_attribute(owner, node, value)
        else:
            made = self._of_variable(line, name, value)
        if made is None:
            return fillers
        if made.how == "set" and self._grew(made.line, value):
            made = made._replace(how="grew")
        elif made.how == "set" and any(filler.line.at > made.line.at for filler in fillers):
            made = made._replace(how="made")
        return [made, *fillers]

    def _of_attribute(self, owner: Thing, node: ast.Attribute, value: Value) -> Origin | None:
        field = field_name(owner, node.attr)
        if not (setter := self._writes.of_part(owner, field)):
            return None
        # The object may go by another name in the line that set its attribute.
        targets = [t for t in self._statements.attributes_set(setter) if t.attr == node.attr]
        name = ast.unparse(targets[-1] if targets else node)
        return Origin(setter, "set", name, value, (owner.number, field))

    def _of_variable(self, line: Event, name: str, value: Value) -> Origin | None:
        if name == "self" or not (setter := self._writes.of_variable(line, name)):
            return None
        call = self._recording.calls.get(line.call)
        while call and call.is_unnamed:  # a comprehension reads the variables of its caller
            call = self._recording.calls.get(call.caller) if call.caller < call.call else None
        if call and setter.call != call.call and name in self._writes.parameters(call.call):
            return Origin(setter, "called", call.function, value)
        return Origin(setter, "set", name, value)

    def _grew(self, setter: Event, value: Value) -> bool:
        """Say whether a line that set an attribute to an array replaced a smaller one."""
        array = as_array(value) if isinstance(value, Thing) else None
        for target in self._statements.attributes_set(setter):
            old = value_of(target, setter)
            if array and isinstance(old, Thing) and (old_array := as_array(old)):
                return old_array.contents.length < array.contents.length
        return False

    def not_set(
        self,
        line: Event,
        owner: Thing,
        node: ast.Attribute,
        since: int,
        how: How,
        items: Value = None,
    ) -> Iterator[Origin]:
        """Yield where an attribute could have been set after the event `since`, but was not.

        `items` is the attribute's value, if that is a collection.
        """
        recording, latest = self._recording, {}
        change = self._writes.last_change(owner)
        changer = (
            [recording.calls[change.call]] if change and change.call in recording.calls else []
        )
        for call in [*changer, *self._methods_called.get(owner.number, [])]:
            end = recording.returns.get(call.call)
            if not end or call.at <= since or end.at >= line.at:
                continue
            has_changed = any(recording.versions(owner.number, recording.span(call)))
            is_asked = not call.caller and len(self._writes.parameters(call.call)) > 1
            if has_changed or end.value is None or (is_asked and call.function[:2] != "__"):
                latest[call.function] = recording.latest_line(call.call, end.at)
        for last in filter(None, latest.values()):
            is_its_own = getattr(last.variables.get("self"), "number", None) == owner.number
            whose = "self." if is_its_own else f"that {owner.kind}'s "
            yield Origin(last, how, whose + node.attr, items)
        yield from self._guards(node.attr, since, line)

    def _guards(
        self, name: str, since: int, line: Event, is_local: bool = False
    ) -> Iterator[Origin]:
        """Yield the tests that turned away from setting a name, between `since` and a line."""
        for assignment in self._assignments.get(name, []):
            if isinstance(assignment, ast.Name) == is_local:
                tests = (n for n in self._statements.around(assignment) if isinstance(n, Test))
                run = self._statements.last_run(next(tests, assignment), line)
                if run and run.at > since and (run.call == line.call or not is_local):
                    yield Origin(run, "tested")

    def _owner(self, line: Event, node: ast.expr) -> Thing | None:
        """Return the object whose attribute a node is, if it is one."""
        inner = getattr(node, "value", None)
        owner = value_of(inner, line) if inner else None
        return owner if isinstance(owner, Thing) else None

    def _of_contents(self, name: str, thing: Thing, wanted: Value) -> Iterator[Origin]:
        """Yield the lines that shared an object, or that gave it what it holds."""
        if (sharer := self._sharers.get(thing.number)) and sharer.at < thing.at:
            yield Origin(sharer, "shared", name, thing)
        if (as_array(thing) or thing).contents.shape == "fields":
            yield from self._of_its_word(name, thing)
        else:
            yield from self._of_items(name, thing, wanted)

    def _of_its_word(self, name: str, thing: Thing) -> Iterator[Origin]:
        """Yield the line that changed the word of an object which stands for one."""
        field = self._recording.word_fields.get(thing.kind)
        if field and len(self._recording.histories[thing.number]) > 1:
            setter = self._writes.of_part(thing, field)
            if setter and setter.function != "__init__":
                value, part = thing.fields[field], (thing.number, field)
                yield Origin(setter, "set", f"{name}.{field}", value, part)

    def _of_items(self, name: str, thing: Thing, wanted: Value) -> Iterator[Origin]:
        """Yield the line that put the wanted item in a collection, or else that last changed it."""
        holder = as_array(thing) or thing
        change = self._writes.last_change(holder)
        if change and _only_reorders(change, holder, self._statements):
            yield Origin(change, "reordered", name, thing)
        items = holder.items or [value for _, value in holder.pairs]
        places = [at for at, item in enumerate(items) if is_same(item, wanted)]
        setter = self._writes.of_part(holder, places[0]) if places else None
        if setter and not _only_reorders(setter, holder, self._statements):
            how: How = "put" if holder is thing else "stored"
            yield Origin(setter, how, name, items[places[0]], (holder.number, places[0]))
        elif change:
            # An array's last change is seldom in the slot that was read.
            yield Origin(change, "changed" if holder is thing else "touched", name, thing)

    def tests_before(self, line: Event, *leaving: type) -> Iterator[Origin]:
        """Yield the test that let a line run, and those before it that guard one of `leaving`."""
        around = list(self._statements.around(self._statements.at(line)))
        nearest = next((node for node in around if isinstance(node, Test)), None)
        for test in ast.walk(around[-1]) if around else ():
            if not isinstance(test, Test) or "__name__" in ast.dump(test.test):
                continue
            runs = self._statements.runs.get(test, [])
            runs = [run for run in runs if run.call == line.call and run.at < line.at]
            if runs and isinstance(test, ast.While):
                yield Origin(runs[-1], "looped")
            elif runs and test is nearest:
                yield Origin(runs[-1], "tested")
            elif runs and any(isinstance(node, leaving) for node in ast.walk(test)):
                yield Origin(max(reversed(runs), key=self._words_read), "tested")

    def _words_read(self, line: Event) -> int:
        return sum(word_of(value) in self._words for _, value in self._statements.reads(line))

    @cached_property
    def _methods_called(self) -> dict[int, list[Event]]:
        """The calls of each object's methods, by the object's number."""
        calls: dict[int, list[Event]] = {}
        for call in self._recording.calls.values():
            if isinstance(owner := call.variables.get("self"), Thing):
                calls.setdefault(owner.number, []).append(call)
        return calls

    @cached_property
    def _assignments(self) -> dict[str, list[ast.AST]]:
        """The places in the source that assign to a variable or an attribute of each name."""
        found: dict[str, list[ast.AST]] = {}
        for node in self._statements.parents:
            if isinstance(node, ast.Attribute | ast.Name) and isinstance(node.ctx, ast.Store):
                name = node.attr if isinstance(node, ast.Attribute) else node.id
                found.setdefault(name, []).append(node)
        return found

    @cached_property
    def _sharers(self) -> dict[int, Event]:
        """The line that first put a list in one collection twice, or gave it to a second object."""
        owners: dict[tuple[int, str], int] = {}
        found: dict[int, Event] = {}
        histories = self._recording.histories.items()
        versions = [(at, n) for n, history in histories for at, c in history if c.length <= SMALL]
        for at, number in sorted(versions):
            holder = Thing(number, at, self._recording)
            held = [part for part in [*holder.items, *holder.fields.values()] if _can_change(part)]
            for part in held:
                assert isinstance(part, Thing)
                if holder.fields:
                    is_shared = owners.setdefault((part.number, holder.kind), number) != number
                else:
                    is_shared = held.count(part) > 1
                if is_shared and (line := self._recording.line_before(at)):
                    found.setdefault(part.number, line)
        for end in self._recording.outermost("return"):  # a method that gives its own object back
            if isinstance(end.value, Thing) and end.value == end.variables.get("self"):
                last = self._recording.latest_line(end.call, end.at)
                found.setdefault(end.value.number, last or end)
        return found


def _only_reorders(line: Event, holder: Thing, statements: Statements) -> bool:
    """Say whether a line left a collection with the items that it had, as reverse and sort do."""
    end = statements.end(line) or line
    before, after = (replace(holder, at=event.at).contents.parts for event in (line, end))
    return sorted(map(repr, before)) == sorted(map(repr, after))


def _can_change(value: Value) -> bool:
    if not isinstance(value, Thing):
        return False
    return value.kind in ("list", "deque", "set", "dict") or as_array(value) is not None


def is_same(one: Value, other: Value) -> bool:
    """Say whether two values are one object, equal, or stand for the same word. None never is."""
    if word_of(one) is not None:
        return word_of(one) == word_of(other)
    if isinstance(one, Thing):
        return isinstance(other, Thing) and one.number == other.number
    return one is not None and type(one) is type(other) and one == other
