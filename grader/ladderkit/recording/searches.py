"""Find a search's queue and back-links in a recording, by what they do.

A Thing is an object as it was at one event, so a list of them is one object's versions.
"""

import itertools
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple, Protocol

from ladderkit.recording.events import Recording, Thing, Value
from ladderkit.recording.values import word_of
from ladderkit.words.shortest import distances

WordReader = Callable[[Value], str | None]  # gives the word that a queued item stands for


class Move(NamedTuple):
    """One thing that a search did. It is first seen at the event `at`."""

    at: int
    # A queue with get_front and remove takes a word in two moves, "look" and "drop".
    action: Literal["add", "take", "look", "drop", "link"]
    word: str
    target: str = ""  # of a link: the word that it leads to, or the word itself for no link


class WrongMove(NamedTuple):
    """Where a search first went wrong: an event, and a sentence on it."""

    at: int
    text: str
    has_line: bool = False  # the event's line is the one that did it, and can be quoted
    # The words that it is about. Two with no line are one that was passed over, and its neighbour.
    words: tuple[str, ...] = ()
    since: int = 0  # the event after which it was passed over

    def on_its_line(self, recording: Recording) -> "WrongMove":
        """Return the same wrong move at the line that made it, if that line was recorded."""
        line = recording.line_before(self.at)
        return self._replace(at=line.at, has_line=True) if line else self


class Drawable(Protocol):
    """A graph that is small enough to draw."""

    @property
    def words(self) -> Collection[str]: ...

    def neighbours(self, word: str, /) -> Sequence[str]: ...


@dataclass(frozen=True)
class FollowedSearch:
    """What an assignment's rules make of a recorded search. It has no moves if they cannot tell."""

    graph: Drawable
    start: str
    goal: str
    moves: Sequence[Move] = ()
    wrong: WrongMove | None = None
    path: Sequence[str] = ()  # what the program gave as its answer
    remark: str = ""  # what can be said if no move is wrong
    has_one_queue: bool = True  # if not, the moves are those of several, as if they were one


def words_in(item: Value, depth: int = 3) -> list[str]:
    """Return the words in a queued item: a word, an object with one, or a sequence of those."""
    if isinstance(item, Thing) and item.kind not in ("set", "frozenset") and item.items and depth:
        return [word for part in item.items for word in words_in(part, depth - 1)]
    word = word_of(item)
    return [] if word is None else [word]


# A queued pair may be (word, parent) or (parent, word), and a path may run either way.
WAYS_TO_READ: tuple[WordReader, ...] = (
    lambda item: next(iter(words_in(item)), None),
    lambda item: next(reversed(words_in(item)), None),
)


def find_queue(recording: Recording, span: range, ends: Collection[str]) -> list[Thing]:
    """Return the versions of the collection that a search uses as its queue, or [] if unsure.

    That is a deque, or else a list, that begins with just one end of the search and has items taken
    from it. With two such, as when a search goes level by level, neither tells the whole story.
    """
    in_use = [n for n, history in recording.histories.items() if history[-1][0] >= span.start]
    all_versions = [list(recording.versions(number, span)) for number in in_use]
    for kind in ("deque", "list"):
        found = [v for v in all_versions if v and v[0].kind == kind and _is_taken_from(v)]
        if found:
            first = next(version.items for version in found[0] if version.items)
            begins_right = len(first) == 1 and set(words_in(first[0])) <= set(ends)
            return found[0] if begins_right and len(found) == 1 else []
    return []


def _is_taken_from(versions: Sequence[Thing]) -> bool:
    pairs = itertools.pairwise(versions)
    return any(
        after.contents.length < before.contents.length and words_in(before.items[0])
        for before, after in pairs
        if before.items
    )


def queue_moves(versions: Sequence[Thing], read_word: WordReader) -> list[Move] | None:
    """Return each add and take, for as long as they were seen one by one.

    Return None if an item has no word.
    """
    moves: list[Move] = []
    before: list[str | None] = []
    for version in versions:
        # None may mark the end of a level.
        now = [read_word(item) for item in version.items if item is not None]
        if None in now:
            return None
        if not version.is_whole or (change := _change(before, now)) is None:
            break
        action, words = change
        moves += [Move(version.at, action, str(word)) for word in words]
        before = now
    return moves


def _change(
    before: list[str | None], now: list[str | None]
) -> tuple[Literal["add", "take"], list[str | None]] | None:
    """Return what was added or taken, or None if neither alone explains the change."""
    if now[: len(before)] == before:
        return "add", now[len(before) :]
    if len(now) > len(before) and now[len(now) - len(before) :] == before:
        return "add", now[: len(now) - len(before)][::-1]
    for at, word in enumerate(before):
        if before[:at] + before[at + 1 :] == now:
            return "take", [word]
    return None


def link_moves(
    recording: Recording, span: range, words: Collection[str], attribute: str = ""
) -> list[Move]:
    """Return each writing of a back-link, in this attribute or else in the one dict of words."""
    in_dicts: list[list[Move]] = []
    in_objects: list[Move] = []
    for number in list(recording.histories):
        before = Thing(number, span.start - 1, recording)
        moves: list[Move] = []
        known = _links(before, attribute)
        for version in recording.versions(number, span):
            now = _links(version, attribute)
            if moves and version.contents.shape == "fields":
                now = now or {word: word for word in known}  # its link was cleared
            written = (pair for pair in now.items() if pair not in known.items())
            moves += [Move(version.at, "link", a, b) for a, b in written if {a, b} <= set(words)]
            known, before = now, version
        if before.contents.shape == "fields":
            in_objects += moves
        elif moves:
            in_dicts.append(moves)
    # An index of nodes by word only seems to link each word to itself.
    in_dicts = [moves for moves in in_dicts if any(m.word != m.target for m in moves)] or in_dicts
    if in_objects:
        return in_order(in_objects)
    return in_order(in_dicts[0]) if len(in_dicts) == 1 else []


def _links(thing: Thing, attribute: str) -> dict[str, str]:
    """Return the links from word to word that a dict, or this attribute of an object, holds."""
    # A dict may give the start None for a link, which means the same as a link to itself.
    pairs = [(key, key if value is None else value) for key, value in thing.pairs]
    if attribute in thing.fields:
        pairs = [(thing, thing.fields[attribute])]
    named = ((word_of(key), word_of(value)) for key, value in pairs)
    return {a: b for a, b in named if a is not None and b is not None}


def in_order(*kinds: Iterable[Move]) -> list[Move]:
    """Merge moves of several kinds into the order in which they happened."""
    return sorted((move for moves in kinds for move in moves), key=lambda move: move.at)


def wrong_links(
    moves: Sequence[Move], graph: Drawable, origin: str, any_tie: bool
) -> Iterator[WrongMove]:
    """Yield each link that is between words that are not neighbours, points forward, or is changed.

    With `any_tie`, a link may be changed to any word that is nearer to the origin. Any link may
    be changed once the search is over, as in turning a path round.
    """
    on_queue = [move for move in moves if move.action != "link"]
    if not on_queue:
        return
    depth = distances(origin, graph.neighbours)
    links: dict[str, str] = {}
    for at, action, word, target in moves:
        if action != "link" or word == target or not {word, target} <= depth.keys():
            continue
        old = links.get(word, target)
        links[word] = target
        if target not in graph.neighbours(word):
            yield WrongMove(at, f"{word} is linked to {target}, which is not one step from it.")
        elif old != target:
            is_allowed = any_tie and depth[target] < depth[word]
            is_over = at > on_queue[-1].at and word in {move.word for move in on_queue}
            if not (is_allowed or is_over):
                yield WrongMove(
                    at, f"the link from {word} to {old} is replaced by one to {target}."
                )
        # If the target has a link of its own, the search truly reached the word from it.
        elif depth[target] > depth[word] and target not in links:
            text = f"{word} is linked to {target}, though {target} was reached from {word}."
            yield WrongMove(at, f"{text} That link points forward, not back.")


def first_cycle(moves: Iterable[Move]) -> WrongMove | None:
    """Return the link that first closes a cycle of two or more words, if any does."""
    links: dict[str, str] = {}
    for at, action, word, target in moves:
        if action == "link" and word == target:
            links.pop(word, None)
        elif action == "link":
            links[word] = target
            route = [word]
            while (after := links.get(route[-1])) is not None and after not in route:
                route.append(after)
            if after == word:
                cycle = " -> ".join([*route, word])
                text = f"{word} is linked to {target}, so the links go round in a circle: {cycle}."
                return WrongMove(at, text)
    return None
