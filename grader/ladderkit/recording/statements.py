"""Tell what a recorded line did: what it read, what it called, and which way its test went."""

import ast
import bisect
import functools
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import cast

from ladderkit.recording.events import Event, Recording, Thing, Value
from ladderkit.recording.values import is_known, value_of

Test = ast.If | ast.While
LONGEST_NAME = 60


class Statements:
    """The statements of a program, and their runs in one recording."""

    def __init__(self, recording: Recording, trees: Mapping[str, ast.Module]) -> None:
        self.recording, self._trees = recording, trees
        self._by_line = {file: _by_line(tree) for file, tree in trees.items()}

    def at(self, event: Event) -> ast.stmt | None:
        """Return the statement that an event's line belongs to."""
        return self._by_line.get(event.file, {}).get(event.line)

    @cached_property
    def runs(self) -> dict[ast.stmt, list[Event]]:
        """The event at which each recorded run of each statement begins."""
        runs: dict[ast.stmt, list[Event]] = {}
        for event in self.recording.events:
            statement = self.at(event)
            if statement and event.kind == "line" and self.beginning(event) is event:
                runs.setdefault(statement, []).append(event)
        return runs

    @cached_property
    def parents(self) -> dict[ast.AST, ast.AST]:
        """The node that holds each node."""
        nodes = (node for tree in self._trees.values() for node in ast.walk(tree))
        return {child: node for node in nodes for child in ast.iter_child_nodes(node)}

    def beginning(self, line: Event) -> Event:
        """Return the first event of a statement's run, which has one for each of its lines."""
        while (earlier := self.recording.line_before(line.at)) and self._goes_on(earlier, line):
            line = earlier
        return line

    def end(self, line: Event) -> Event | None:
        """Return the event of the same call that follows a statement's run, if it was recorded."""
        after = self._next.get(line.at)
        while after and self._goes_on(line, after):
            line, after = after, self._next.get(after.at)
        return after

    def _goes_on(self, line: Event, after: Event) -> bool:
        """Say whether an event is another line of the same run of the same statement."""
        is_same = after.kind == "line" and self.at(line) is self.at(after)
        return is_same and line.line != after.line and not line.is_unnamed

    @cached_property
    def _next(self) -> dict[int, Event]:
        following = (e for e in self.recording.events if e.kind in ("line", "return"))
        return {line.at: e for e in following if (line := self.recording.line_before(e.at))}

    def own_nodes(self, line: Event) -> list[ast.AST]:
        """Return the nodes of a line's statement, without those of the statements in its body."""
        return _own_nodes(self.at(line))

    def attributes_set(self, line: Event) -> list[ast.Attribute]:
        """Return the attributes that a line's statement assigns to."""
        attributes = (node for node in self.own_nodes(line) if isinstance(node, ast.Attribute))
        return [node for node in attributes if isinstance(node.ctx, ast.Store)]

    def reads(self, line: Event) -> Iterator[tuple[ast.Name | ast.Attribute, Value]]:
        """Yield each name and attribute that a line's statement reads, with its value."""
        for node in _read_by(self.at(line)):
            value = value_of(node, line)
            is_code = isinstance(value, Thing) and value.kind in ("type", "function")
            if is_known(value) and not is_code:
                yield node, cast(Value, value)

    def returns(self, line: Event) -> list[Event]:
        """Return the end of the last call of each function that a line's statement called."""
        events, ending = self.recording.events, self.end(line)
        callers, found = {line.call}, {}
        for event in events[line.at : ending.at if ending else line.at]:
            if event.kind == "call" and event.caller in callers:
                if event.is_unnamed:  # a comprehension is a part of the line
                    callers.add(event.call)
                elif event.call in self.recording.returns:
                    found[event.function] = self.recording.returns[event.call]
        return list(found.values())

    def outcome(self, line: Event) -> bool | None:
        """Return whether an `if` or `while` was true, or None if the recording does not show it."""
        test, after = self.at(line), self.end(line)
        if not isinstance(test, Test) or not after or line.is_unnamed:
            return None
        first, last = test.body[0].lineno, test.body[-1].end_lineno or 0
        return None if first == test.lineno else first <= after.line <= last

    def last_run(self, statement: ast.AST, before: Event) -> Event | None:
        """Return the latest recorded run of a statement before an event."""
        runs = self.runs.get(cast(ast.stmt, statement), [])
        earlier = bisect.bisect_left(runs, before.at, key=lambda run: run.at)
        return runs[earlier - 1] if earlier else None

    def only_calls(self, line: Event, function: str) -> bool:
        """Say whether a line is just a call of this function, and so makes no use of its value."""
        match self.at(line):
            case ast.Expr(ast.Call(ast.Name(name) | ast.Attribute(attr=name))):
                return name == function
        return False

    def is_in_a_generator(self, line: Event) -> bool:
        nodes = ast.walk(self.function_of(line) or ast.Pass())
        return any(isinstance(node, ast.Yield | ast.YieldFrom) for node in nodes)

    def lacks_a_return(self, last: Event) -> bool:
        """Say whether a call's last line is no return, in a function that should give a value.

        It should if its def says so, or if it has a return with a value, or if it is not annotated
        and its caller's line does more than call it. A test's line does so if it prints the None.
        """
        function = self.function_of(last)
        if not isinstance(function, ast.FunctionDef) or isinstance(self.at(last), ast.Return):
            return False
        if self.is_in_a_generator(last):
            return False
        if function.returns:
            return ast.unparse(function.returns) != "None"
        caller = self.recording.caller_of(last)
        end = self.recording.returns.get(last.call)
        is_printed = end is not None and self.recording.output[end.printed :].strip() == "None"
        is_used = not self.only_calls(caller, function.name) if caller else is_printed
        return is_used or any(isinstance(n, ast.Return) and n.value for n in ast.walk(function))

    def function_of(self, line: Event) -> ast.AST | None:
        """Return the innermost function that holds a line, or else its file."""
        statement = self.at(line)
        if getattr(statement, "name", None) == line.function:  # one with no body stays at its def
            return statement
        return [None, *self.around(statement)][-1]

    def around(self, node: ast.AST | None) -> Iterator[ast.AST]:
        """Yield what holds a node, from the inside out, as far as its function or its file."""
        while node in self.parents and not isinstance(node, ast.FunctionDef):
            node = self.parents[node]
            yield node


def _by_line(tree: ast.Module) -> dict[int, ast.stmt]:
    """Return the statement of each line. Of one with a body, only the first lines are its own."""
    found: dict[int, ast.stmt] = {}
    for node in ast.walk(tree):
        if isinstance(node, ast.stmt):
            inner = (n.lineno for n in ast.iter_child_nodes(node) if isinstance(n, ast.stmt))
            end = min(inner, default=(node.end_lineno or 0) + 1)
            for line in range(node.lineno, max(end, node.lineno + 1)):
                found.setdefault(line, node)
    return found


@functools.lru_cache(maxsize=1024)
def _own_nodes(statement: ast.stmt | None) -> list[ast.AST]:
    if statement is None or isinstance(statement, ast.FunctionDef | ast.ClassDef):
        return []
    nodes: list[ast.AST] = []
    for part in ast.iter_child_nodes(statement):
        is_on_its_line = isinstance(part, ast.stmt) and part.lineno == statement.lineno
        if is_on_its_line or isinstance(part, ast.expr | ast.withitem):
            nodes += ast.walk(part)
    return nodes


@functools.lru_cache(maxsize=1024)
def _read_by(statement: ast.stmt | None) -> list[ast.Name | ast.Attribute]:
    """Return the names and attributes that a statement's own lines read, from left to right."""
    changed = statement.target if isinstance(statement, ast.AugAssign) else None
    found = []
    for node in _own_nodes(statement):
        if isinstance(node, ast.Name | ast.Attribute):
            is_read = isinstance(node.ctx, ast.Load) or node is changed
            width = (node.end_col_offset or 0) - node.col_offset
            if is_read and width <= LONGEST_NAME and node.lineno == node.end_lineno:
                found.append(node)
    return sorted(found, key=lambda node: (node.lineno, node.col_offset))
