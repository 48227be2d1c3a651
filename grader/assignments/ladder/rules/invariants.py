"""Find the first wrong step of a recorded ladder search.

The handout allows any scan order and either direction, so no one sequence of steps is the right
one. A step is wrong if it breaks what every right search keeps to, in a way that can give the
failure that was seen. Where the search cannot be followed, nothing is said.
"""

import itertools
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from ladderkit.rules import (
    FollowedSearch,
    Recording,
    Thing,
    WrongMove,
    describe,
    distances,
    searches,
    word_of,
)

NO_PATH = "but the answer is that there is no path."  # which no one step is known to have caused
OFTEN = 4  # a search that marks words late may queue one of a small puzzle two or three times


def judged(
    search: FollowedSearch, recording: Recording, span: range, printed: Sequence[str] | None
) -> FollowedSearch:
    """Return the search with its moves and its first wrong move filled in.

    `span` is the events of the call of find. `printed` is the ladder that the program gave: empty
    if it found none, and None if it did not end.
    """
    links = searches.link_moves(recording, span, search.graph.words, "ancestor")
    queue = searches.find_queue(recording, span, (search.start, search.goal))
    interpretations = []
    for word_in, looks_first in itertools.product(searches.WAYS_TO_READ, (False, True)):
        moves = searches.queue_moves(queue, word_in)
        if moves and {move.word for move in moves} <= set(search.graph.words):
            followed = replace(search, moves=searches.in_order(moves, links))
            interpretations.append(_Interpretation(followed, recording, span, looks_first))
    if not interpretations:
        return replace(search, moves=links, wrong=_begins_with_letters(search, recording, span))
    # The fairest interpretation is the one under which the search keeps to the rules for longest.
    best = max(interpretations, key=lambda interpretation: interpretation.keeps_to_rules_until())
    causes = best.causes_of(printed)
    if printed is None or (printed and printed[0] != search.start):
        first_filled = next(version for version in queue if version.items)
        causes += _stale_ancestor(first_filled, recording)
    wrong = min(causes, default=None)
    if wrong and not wrong.text.endswith(NO_PATH):
        wrong = wrong._replace(text=f"The first wrong step: {wrong.text}")
    return replace(best.search, wrong=wrong)


def _stale_ancestor(queue: Thing, recording: Recording) -> Iterator[WrongMove]:
    """Yield a wrong move if the first queued node keeps an ancestor from an earlier search."""
    node = queue.items[0]
    if not isinstance(node, Thing):
        return
    ancestor = word_of(node.fields.get("ancestor"))
    later = recording.versions(node.number, range(queue.at + 1, len(recording.events)))
    is_reset = any(version.fields.get("ancestor") is None for version in later)
    if ancestor and ancestor != word_of(node) and not is_reset:
        text = f"the search begins at {word_of(node)}, which still has the ancestor {ancestor}"
        yield WrongMove(queue.at, f"{text} from an earlier find.")


def _begins_with_letters(
    search: FollowedSearch, recording: Recording, span: range
) -> WrongMove | None:
    """Return a wrong move if a deque began with the letters of the start or of the goal.

    Such a queue cannot be followed, but the mistake is plain without that.
    """
    for number in list(recording.histories):
        first = next(iter(recording.versions(number, span)), None)
        if first is None or first.kind != "deque":
            continue
        if first.items in (list(search.start), list(search.goal)):
            text = f"The first wrong step: the queue begins as {describe(first)}, with no word."
            return WrongMove(first.at, text).on_its_line(recording)
    return None


class _Interpretation:
    """One way to read a search's moves, with the rules that they can be held to.

    A word's turn is the events during which its neighbours are sought. It begins when the word is
    taken. With `looks_first` it ends then, as in a search that looks at the front word and removes
    it afterward.
    """

    def __init__(
        self, search: FollowedSearch, recording: Recording, span: range, looks_first: bool
    ) -> None:
        self.search, self._recording, self._span = search, recording, span
        self._neighbours = search.graph.neighbours
        self._queued = [move for move in search.moves if move.action != "link"]
        self._origin = self._queued[0].word  # the end that the search began from
        self._target = search.start if self._origin != search.start else search.goal
        self._depth = distances(self._origin, self._neighbours)
        # The event at which each word was first queued.
        self._added = {m.word: m.at for m in reversed(self._queued) if m.action == "add"}
        takes = [move for move in self._queued if move.action == "take"]
        bounds = [self._queued[0].at, *(move.at for move in takes), span.stop - 1]
        times = itertools.pairwise(bounds if looks_first else bounds[1:])
        # Each word that was taken, and the events during which its neighbours were sought.
        self._turns = [(m.word, range(a, b + 1)) for m, (a, b) in zip(takes, times, strict=False)]
        # Whether the recording is complete, and the queue is empty at its end.
        self._is_whole = not recording.is_cut and self._waiting(span.stop) == []

    def keeps_to_rules_until(self) -> tuple[float, int]:
        """Return the event of the first broken rule and, for ties, minus how many are broken."""
        broken = [*self._strangers(), *self._skipped(self._turns[:-1]), *self._out_of_turn()]
        return min((wrong.at for wrong in broken), default=float("inf")), -len(broken)

    def causes_of(self, printed: Sequence[str] | None) -> list[WrongMove]:
        """Return the wrong steps that can explain this answer."""
        shortest = self._depth.get(self._target)
        if printed is None:
            return [*self._cycle(), *self._queued_for_ever(), *self._wrong_links()]
        if not printed:
            return [] if shortest is None else list(self._why_not_found())
        steps = itertools.pairwise(printed)
        is_a_walk = all(a in self._depth and b in self._neighbours(a) for a, b in steps)
        if not is_a_walk or shortest is None:
            return [*self._strangers(), *self._wrong_links()]
        if len(printed) > shortest + 1:
            return [*self._skipped(self._turns[:-1]), *self._out_of_turn(), *self._wrong_links()]
        return list(self._wrong_links()) if len(printed) <= shortest else []

    def _waiting(self, at: int) -> list[str]:
        """Return the words that are in the queue just before an event."""
        waiting: list[str] = []
        for move in (move for move in self._queued if move.at < at):
            if move.action == "add":
                waiting.append(move.word)
            else:
                waiting.remove(move.word)
        return waiting

    def _at_its_line(self, at: int, text: str, word: str) -> WrongMove:
        return WrongMove(at, text, words=(word,)).on_its_line(self._recording)

    def _strangers(self) -> Iterator[WrongMove]:
        """Yield a wrong move for each word first queued in a turn, but not as a neighbour."""
        for word, turn in self._turns:
            for other, at in self._added.items():
                if at in turn[1:] and other not in self._neighbours(word):
                    text = f"after taking {word}, {other} is queued, but it is not one letter away."
                    yield self._at_its_line(at, text, other)

    def _skipped(
        self, turns: Sequence[tuple[str, range]], ignored: Collection[str] = ()
    ) -> Iterator[WrongMove]:
        """Yield a wrong move for each neighbour that was not queued by the end of a turn.

        The target need not be queued, since a search may stop on seeing it.
        """
        for word, turn in turns:
            for other in self._neighbours(word):
                is_late = self._added.get(other, turn.stop) >= turn.stop
                if is_late and other != self._target and other not in ignored:
                    yield self._passed_over(word, other, turn)

    def _passed_over(self, word: str, other: str, turn: range) -> WrongMove:
        """Return the wrong move of not queueing `other` in the turn of `word`."""
        how = "was not queued" if other in self._added else "was never queued"
        text = f"after taking {word}, {other} {how}, though it is one letter away."
        return WrongMove(turn[-1], text, words=(other, word), since=turn.start)

    def _out_of_turn(self) -> Iterator[WrongMove]:
        """Yield a wrong move for each word taken while one nearer to the origin is waiting."""
        steps_to = {self._origin: 0}  # how many steps from the origin, by this search's own way
        for word, turn in self._turns:
            for other, at in self._added.items():
                if at in turn[1:]:
                    steps_to.setdefault(other, steps_to.get(word, 0) + 1)
        for move in (move for move in self._queued if move.action == "take"):
            waiting = self._waiting(move.at)
            nearest = min(waiting, key=lambda word: steps_to.get(word, 0), default=move.word)
            taken = {m.word for m in self._queued if m.action == "take" and m.at < move.at}
            if nearest not in taken and steps_to.get(nearest, 0) < steps_to.get(move.word, 0):
                text = f"{move.word} is taken while {nearest}, which is nearer to {self._origin}"
                yield self._at_its_line(move.at, f"{text}, is still waiting.", move.word)

    def _wrong_links(self) -> Iterator[WrongMove]:
        moves, graph = self.search.moves, self.search.graph
        for wrong in searches.wrong_links(moves, graph, self._origin, any_tie=True):
            yield wrong.on_its_line(self._recording)

    def _cycle(self) -> Iterator[WrongMove]:
        if wrong := searches.first_cycle(self.search.moves):
            yield wrong.on_its_line(self._recording)

    def _queued_for_ever(self) -> Iterator[WrongMove]:
        """Yield a wrong move for each word queued too often, if the recording was cut short."""
        if not self._recording.is_cut:
            return
        adds = [move for move in self._queued if move.action == "add"]
        for word in self._added:
            times = [move.at for move in adds if move.word == word]
            if len(times) > OFTEN:
                text = f"{word} is queued a second time, and then again and again."
                yield self._at_its_line(times[1], text, word)

    def _why_not_found(self) -> Iterator[WrongMove]:
        """Yield the wrong moves that can explain why a ladder that exists was not found."""
        target, end = self._target, self._span[-1]
        missed = [(word, turn) for word, turn in self._turns if target in self._neighbours(word)]
        if target in self._added:
            taken = [turn for word, turn in self._turns if word == target]
            if taken and self._is_whole:
                text = f"{target} is queued and taken, {NO_PATH}"
                yield WrongMove(taken[0].start, text, words=(target,))
        elif missed:
            word, turn = missed[0]
            text = f"{word} is taken, and {target} is one letter from it, {NO_PATH}"
            yield WrongMove(turn[-1], text, words=(target, word), since=turn.start)
        elif self._is_whole:
            yield from self._skipped(self._turns, ignored=self._added)
        elif waiting := self._waiting(end + 1):
            text = f"the search stops while {waiting[0]} is still waiting in the queue."
            yield WrongMove(end, text)
