"""Run a student's program on their puzzle, and see all that the quiz can ask about."""

import ast
import contextlib
import copy
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from ladderkit.course.quiz.excerpt import excerpt_of
from ladderkit.course.quiz.puzzles import QuizPuzzle, Table, path_by
from ladderkit.course.quiz.questions import QUESTIONS, Observed, Sheet, ask
from ladderkit.diagnosis.code import nodes_of
from ladderkit.diagnosis.stderr import StackFrame
from ladderkit.judge.counterexample import QUICK_SECONDS
from ladderkit.judge.hooks import load_rules
from ladderkit.judge.workbench import Workbench
from ladderkit.recording.events import Recording
from ladderkit.recording.searches import Move
from ladderkit.text import output_lines
from ladderkit.words.shortest import distances
from ladderkit.words.trace import Order

MOST_TESTS_TRIED = 6
_NO_ORDER = "the order in which their search tries words could not be told"


class CannotAsk(Exception):
    """No fair questions can be asked about a program. The message says why, for the key."""


def own_sheet(student: str, name: str, puzzle: QuizPuzzle, bench: Workbench) -> Sheet:
    """Return a sheet about the program on the bench. Raise CannotAsk if there can be none."""
    run = _Trial(puzzle, bench, is_backward=False)
    if run.first_word == puzzle.target:
        run = _Trial(puzzle, bench, is_backward=True)
    seen = run.observe()
    needed = [*seen.add_lines.values(), *run.take_lines()]
    if seen.guard:
        needed.append(seen.guard[0])
    listing = excerpt_of(bench.code, run.recording, needed)
    if listing is None:
        raise CannotAsk("their search is too long for one page")
    questions = ask(seen, names_files=len(listing) > 1)
    if len(questions) < QUESTIONS:
        raise CannotAsk("too little of their search could be followed")
    return Sheet(student, name, listing, seen.puzzle, run.is_backward, questions)


class _Trial:
    """A recorded run that gave a right answer, with one queue that could be followed."""

    def __init__(self, puzzle: QuizPuzzle, bench: Workbench, is_backward: bool) -> None:
        self._puzzle, self._bench, self.is_backward = puzzle, bench, is_backward
        self._rules = rules = load_rules(bench.assignment)
        self._trial = puzzle.trial(is_backward)
        self._group = next(group for group in bench.assignment.settings.groups if group.search)
        assert rules.trials and rules.follow
        case = rules.trials.as_case(self._trial, self._group)
        if case is None or bench.try_case(case, QUICK_SECONDS).failed:
            raise CannotAsk("their program does not solve the quiz's puzzle")
        self._follow, self._job = rules.follow, bench.job(case, QUICK_SECONDS)
        self.recording = bench.record_outline(self._job, rules.followed)
        search = self._follow(self._trial, self.recording)
        if any(map(self._is_after_a_gap, search.moves)):
            self.recording = bench.record(self._job, rules.followed)
            search = self._follow(self._trial, self.recording)
        self._moves = search.moves
        self._queued = [move for move in search.moves if move.action != "link"]
        if self.recording.problem or search.wrong or not search.has_one_queue or not self._queued:
            raise CannotAsk("their search could not be followed as one queue of words")
        self.first_word = self._queued[0].word

    def observe(self) -> Observed:
        """Gather what this run shows, and run the program again with one thing changed."""
        if not _is_first_in_first_out(self._queued) or self.first_word == self._puzzle.target:
            raise CannotAsk("their search could not be followed as one queue of words")
        adds = [move for move in self._queued if move.action == "add"]
        add_lines = {move.at: self._line_of(move) for move in adds}
        lines = (event for event in self.recording.events if event.kind == "line")
        runs = Counter(StackFrame(event.file, event.line) for event in lines)
        words_added = Counter(add_lines[move.at] for move in adds)
        counted_lines: frozenset[StackFrame] = frozenset()
        if len(add_lines) == len(adds):  # no event added several words at once
            counted_lines = frozenset(line for line, n in words_added.items() if runs[line] == n)
        path = self._path_in(self.recording.output.encode())
        puzzle = replace(self._puzzle, table=self._table_in_its_order(path))
        change, stack_path = self._with_a_stack(puzzle)
        return Observed(
            puzzle,
            self._moves,
            add_lines,
            counted_lines,
            path,
            self._guard({place.file for place in add_lines.values()}),
            change,
            stack_path,
        )

    def take_lines(self) -> set[StackFrame]:
        """Return the lines at which words left the queue or were looked at."""
        return {self._line_of(move) for move in self._queued if move.action != "add"}

    def _is_after_a_gap(self, move: Move) -> bool:
        """Say whether a move of the queue was seen only after lines that were not recorded."""
        event = self.recording.events[move.at]
        needs_its_line = move.action != "link" and event.function not in self._rules.followed
        return needs_its_line and event.follows_gap

    def _line_of(self, move: Move) -> StackFrame:
        """Return the student's line that made a move: the one that called the queue's method."""
        event = self.recording.events[move.at]
        if event.function in self._rules.followed and event.call in self.recording.calls:
            call = self.recording.calls[event.call]
            place = StackFrame(call.from_file, call.from_line)
        elif line := self.recording.line_before(move.at):
            place = StackFrame(line.file, line.line)
        else:
            raise CannotAsk("not every line of their search was recorded")
        if place.file not in self._bench.code.trees:
            raise CannotAsk("their queue is used outside their own files")
        return place

    def _path_in(self, output: bytes) -> list[str]:
        """Return the lines of a program's output that are words of the puzzle."""
        return [line for line in output_lines(output) if line in self._puzzle.table]

    def _as_printed(self, table: Table, order: Order) -> list[str]:
        """Return the path that a right search finds, in the order that this program prints it."""
        path = path_by(table, self._puzzle.origin, self._puzzle.target, order)
        return path[::-1] if self.is_backward else path

    def _table_in_its_order(self, path: Sequence[str]) -> Table:
        """Return the table of neighbours as the program has them, if this run keeps to it.

        A word's whole order shows only while no neighbour is marked, so it is read from a run that
        begins at that word.
        """
        origin, turns = self._puzzle.origin, _turns(self._queued, self._puzzle.origin)
        is_own_neighbour = origin in turns[0][1]
        table = dict(self._puzzle.table)
        for word, beside in self._puzzle.table.items():
            if len(beside) > 1 or is_own_neighbour:  # or else there is no order to find
                first, table[word] = turns[0] if word == origin else self._first_turn_from(word)
                if first != word or set(table[word]) - {word} != set(beside):
                    raise CannotAsk(_NO_ORDER)
        for word, queued in turns:
            still_to_come = iter(table.get(word, ()))
            # A program may make a node of its own for the target, and queue that at any time.
            if not all(other in still_to_come for other in queued if other != self._puzzle.target):
                raise CannotAsk(_NO_ORDER)
        if self._as_printed(table, "queue") != path:
            raise CannotAsk(_NO_ORDER)
        return table

    def _first_turn_from(self, word: str) -> tuple[str, list[str]]:
        """Run the program from another word, and return the first of its turns."""
        steps, target = distances(word, self._puzzle.table.__getitem__), self._puzzle.target
        if steps[target] < 2:  # the search would stop among this word's neighbours
            target = list(steps)[-1]
        trial = replace(self._puzzle, origin=word, target=target).trial(self.is_backward)
        assert self._rules.trials
        if (case := self._rules.trials.as_case(trial, self._group)) is None:
            raise CannotAsk(_NO_ORDER)
        job = self._bench.job(case, QUICK_SECONDS)
        recording = self._bench.record_outline(job, self._rules.followed)
        return _turns(self._follow(trial, recording).moves, word)[0]

    def _with_a_stack(self, puzzle: QuizPuzzle) -> tuple[str, list[str]]:
        """Return a change that makes the queue a stack, in words, and the path printed then.

        Both are empty unless the changed program prints a new path that a student could work out
        from the sheet.
        """
        if any(move.action == "look" for move in self._queued):
            return "", []
        for change, files in self._ways_to_a_stack():
            with self._bench.with_files(files):
                run = self._bench.run(self._job)
            path = self._path_in(run.stdout)
            is_telling = path != self._as_printed(puzzle.table, "queue")
            if is_telling and path == self._as_printed(puzzle.table, "stack") and not run.status:
                return change, path
        return "", []

    def _ways_to_a_stack(self) -> Iterator[tuple[str, Mapping[str, bytes]]]:
        """Yield each change that may make the queue a stack: its wording, and the new files."""
        if files := self._rules.stack_files():
            yield "the queue were a stack, and so gave its newest word first", files
        places = self.take_lines()
        if len(places) != 1:
            return
        (place,) = places
        tree = self._bench.code.trees[place.file]
        on_its_line = (node for node in nodes_of(tree) if getattr(node, "lineno", 0) == place.line)
        for node in on_its_line:
            match node:
                case ast.Call(ast.Attribute(queue, "popleft"), []) | ast.Call(
                    ast.Attribute(queue, "pop"), [ast.Constant(0)]
                ):
                    change = f"line {place.line} called `pop()`, and so took the newest word"
                    text = _with_expression(tree, node, f"{ast.unparse(queue)}.pop()")
                    yield change, {place.file: text}

    def _guard(self, files: set[str]) -> tuple[StackFrame, range] | None:
        """Return the line of the one test that keeps the tie from being queued twice.

        It is found by switching each test off in turn, and comes with the lines of its whole
        condition. Return None unless exactly one such test is found.
        """
        trees = self._bench.code.trees
        ran = {(event.file, event.line) for event in self.recording.events}
        tests = [
            (file, test, whole, passes)
            for file in sorted(files)
            for test, whole, passes in _tests_of_marks(trees[file])
            if (file, test.lineno) in ran
        ]
        if self._times_queued(self._moves) != 1 or len(tests) > MOST_TESTS_TRIED:
            return None
        guards = []
        for file, test, whole, passes in tests:
            with self._bench.with_files({file: _with_expression(trees[file], test, str(passes))}):
                recording = self._record_briefly()
            # A search that is broken in this way may baffle the rules.
            with contextlib.suppress(LookupError, ValueError):
                if self._times_queued(self._follow(self._trial, recording).moves) > 1:
                    span = range(whole.lineno, (whole.end_lineno or 0) + 1)
                    guards.append((StackFrame(file, test.lineno), span))
        return guards[0] if len(guards) == 1 else None

    def _record_briefly(self) -> Recording:
        most_lines = 2 * self.recording.lines_run  # without its test, a search may never end
        return self._bench.record_outline(self._job, self._rules.followed, most_lines)

    def _times_queued(self, moves: Sequence[Move]) -> int:
        return sum((move.action, move.word) == ("add", self._puzzle.tie) for move in moves)


def _turns(moves: Sequence[Move], origin: str) -> list[tuple[str, list[str]]]:
    """Return each word that was searched from, with the words that were queued from it."""
    turns: list[tuple[str, list[str]]] = [(origin, [])]
    for move in moves:
        if move.action in ("take", "look"):
            turns.append((move.word, []))
        elif move.action == "add":
            turns[-1][1].append(move.word)
    # Most searches queue the origin and take it out again, but some begin with its neighbours.
    return turns[1:] if turns[1:] and turns[0][1] == [origin] else turns


def _is_first_in_first_out(moves: Sequence[Move]) -> bool:
    added = [move.word for move in moves if move.action == "add"]
    taken = [move.word for move in moves if move.action in ("take", "drop")]
    return added[: len(taken)] == taken


def _tests_of_marks(tree: ast.Module) -> Iterator[tuple[ast.expr, ast.expr, bool]]:
    """Yield each test that may check whether a word has been seen.

    With it come the whole condition that it is part of, and the value that lets a word through.
    """
    for node in nodes_of(tree):
        if isinstance(node, ast.If):
            conditions, passes = [node.test], not isinstance(node.body[-1], ast.Continue)
        elif isinstance(node, ast.comprehension):
            conditions, passes = node.ifs, True
        else:
            continue
        for whole in conditions:
            tests = whole.values if isinstance(whole, ast.BoolOp) else [whole]
            yield from ((test, whole, passes) for test in tests if _may_read_a_mark(test))


def _may_read_a_mark(test: ast.expr) -> bool:
    """Say whether a test has a form such as `word in seen`, `node.seen` or `seen[word] is None`."""
    match test:
        case ast.UnaryOp(ast.Not(), operand):
            return _may_read_a_mark(operand)
        case ast.Compare(ops=[ast.In() | ast.NotIn()]) | ast.Attribute() | ast.Subscript():
            return True
        case ast.Compare(ast.Attribute() | ast.Subscript(), _, [ast.Constant()]):
            return True
    return False


def _with_expression(tree: ast.Module, old: ast.AST, new: str) -> bytes:
    """Return a file's source with another expression in the place of one of its own."""
    # deepcopy takes what its memo holds for a node as that node's copy.
    memo = {id(old): ast.parse(new, mode="eval").body}
    return ast.unparse(copy.deepcopy(tree, memo)).encode()
