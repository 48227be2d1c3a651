"""Read the moves of a reader's own search from its recording, whatever its variables are called.

One thing is known for sure: each time that the search asked for a word's neighbours. A collection
is taken for the frontier only if it accounts for all of those. Nothing is guessed from its class or
from the methods that were called.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from ladderkit.recording.events import Recording, Thing, Value
from ladderkit.recording.searches import Drawable, Move, words_in
from ladderkit.recording.values import describe

# A waiting word, and a tag that tells its item from others with that word. It is a move's target.
Entry = tuple[str, str]

MOST_WAITING = 48  # the recorder looks at only the first items of a collection

_WITHIN_AN_EVENT = ("drop", "take", "look", "link", "add")


class Frontier(NamedTuple):
    """The adds, takes, looks and drops of a search."""

    moves: list[Move]
    is_recursive: bool = False
    is_cut: bool = False  # it grew too large to be followed past its last move


def merged(*streams: Sequence[Move]) -> list[Move]:
    """Return moves in the order in which they happened."""
    moves = [move for stream in streams for move in stream]
    return sorted(moves, key=lambda move: (move.at, _WITHIN_AN_EVENT.index(move.action)))


def find_frontier(recording: Recording, graph: Drawable, looks: Sequence[Move]) -> Frontier:
    """Return the moves of the frontier. If none is seen, the moves are only the looks.

    `looks` has a move for each time that a word's neighbours were asked for.
    """
    found = []
    for versions in _collections(recording):
        # An item may be (word, parent) or (parent, word), and a path may run either way.
        for end in (0, -1):
            changes = _changes(versions, graph, end)
            last = changes.moves[-1].at if changes.is_cut else len(recording.events)
            stream = merged(changes.moves, [look for look in looks if look.at <= last])
            moves = _as_turns(stream, graph)
            if moves and not _others_wait(recording, graph, moves, versions, last):
                found.append(changes._replace(moves=moves))
    if found:
        return max(found, key=lambda f: len({m.word for m in f.moves if m.action == "add"}))
    return _recursion(recording, graph, looks) or Frontier(list(looks))


def _collections(recording: Recording) -> Iterator[list[Thing]]:
    """Yield what each variable or attribute held, as a version for each change."""
    bound: dict[tuple[int, str, str], list[Thing]] = defaultdict(list)
    for event in recording.events:
        for name, value in event.variables.items():
            if not isinstance(value, Thing):
                continue
            for field, held in {"": value, **value.fields}.items():
                if isinstance(held, Thing) and held.contents.shape in ("items", "pairs"):
                    things = bound[event.call, name, field]
                    if not things or things[-1].number != held.number:
                        things.append(held)
    for things in bound.values():
        if any(_is_handed_on(old, new, recording) for old, new in pairwise(things)):
            continue
        versions = []
        ends = [thing.at for thing in things[1:]] + [len(recording.events)]
        for thing, end in zip(things, ends, strict=True):
            versions += [thing, *recording.versions(thing.number, range(thing.at + 1, end))]
        if len(versions) > 1:
            yield versions


def _is_handed_on(old: Thing, new: Thing, recording: Recording) -> bool:
    """Say whether a variable's new collection was in use before, or its old one still is.

    That is so of a search by levels. Its words do not begin or cease to wait when that happens.
    """
    variables = recording.events[new.at].variables.values()
    is_kept = any(isinstance(value, Thing) and value.number == old.number for value in variables)
    return is_kept or recording.histories[new.number][0][0] < new.at


def _entries(thing: Thing, graph: Drawable, end: int) -> list[Entry]:
    """Return an entry for each item that has a word. Others may mark the end of a level."""
    entries = []
    for item in thing.items or [key for key, _ in thing.pairs]:
        if words := [word for word in words_in(item) if word in graph.words]:
            if isinstance(item, Thing) and item.kind != "tuple":  # its value may change
                entries.append((words[end], str(item.number)))
            else:
                entries.append((words[end], describe(item, 3, 64)))
    return entries


def _changes(versions: Sequence[Thing], graph: Drawable, end: int) -> Frontier:
    """Return an add for each word that came into a collection, and a drop for each that left."""
    small = []
    for version in versions:
        if version.contents.length > MOST_WAITING:
            break
        small.append(_entries(version, graph, end))
    pairs = list(pairwise([[], *small]))
    grows_leftward = any(
        old and new[-len(old) :] == old and new[: len(old)] != old for old, new in pairs
    )
    moves = []
    for version, (old, new) in zip(versions, pairs, strict=False):
        if grows_leftward:
            old, new = old[::-1], new[::-1]
        moves += [Move(version.at, "drop", *entry) for entry in _beyond(old, new)]
        moves += [Move(version.at, "add", *entry) for entry in _beyond(new, old)]
    return Frontier(moves, is_cut=bool(moves) and len(small) < len(versions))


def _beyond(entries: Sequence[Entry], others: Sequence[Entry]) -> list[Entry]:
    """Return the entries that are left when each of `others` has struck out its first match."""
    spare, left = Counter(others), []
    for entry in entries:
        spare[entry] -= 1
        if spare[entry] < 0:
            left.append(entry)
    return left


def _as_turns(stream: Sequence[Move], graph: Drawable) -> list[Move]:
    """Return the moves with each drop that a look follows as a take, or [] if it is no frontier.

    In a frontier, each word that is tried has just left it, or leaves before the next is tried.
    What comes in is a neighbour of the word being tried, or a word that was there before.
    """
    moves: list[Move] = []
    waiting: Counter[str] = Counter()
    tried = peeked = ""  # `peeked` was tried where it stood, and has yet to leave
    has_served = False
    for move in stream:
        word, latest = move.word, moves[-1] if moves else None
        if move.action == "add":
            if tried and word not in waiting and word not in graph.neighbours(tried):
                return []
            waiting[word] += 1
        elif move.action == "drop":
            waiting[word] -= 1
            if word == peeked:
                peeked, has_served = "", True
        elif latest and (latest.action, latest.word) == ("drop", word) and not peeked:
            moves[-1] = latest._replace(action="take")
            tried, has_served = word, True
            continue
        elif word == tried:
            continue
        elif peeked or (moves and not waiting[word]):  # the start need not wait
            return []
        else:
            tried, peeked = word, word if waiting[word] else ""
        moves.append(move)
    return moves if has_served else []


def _others_wait(
    recording: Recording, graph: Drawable, moves: Sequence[Move], own: Sequence[Thing], last: int
) -> bool:
    """Say whether another collection gathers words that are neither waiting nor tried.

    Such words may be waiting there, as in the next level, so these moves would not be all.
    """
    turns = [move.at for move in moves if move.action in ("take", "look")]
    others = _born_empty(recording, turns[-1]) - {thing.number for thing in own}
    for at in [*turns[1:], last]:
        known = _accounted_for([move for move in moves if move.at <= at])
        for number in others:
            other = Thing(number, at, recording)
            # As a search ends, a set of marks may hold a goal that it had no need to add.
            spare = 1 if at == last and other.kind == "set" else 0
            held = {word for item in other.items for word in words_in(item) if word in graph.words}
            if len(held - known) > spare:
                return True
    return False


def _born_empty(recording: Recording, until: int) -> set[int]:
    """Return the numbers of the collections that were first seen empty, by the event `until`."""
    numbers = set()
    for number, history in recording.histories.items():
        born, first = history[0]
        if first.shape == "items" and not first.length and born <= until:
            numbers.add(number)
    return numbers


def _accounted_for(moves: Sequence[Move]) -> set[str]:
    """Return the words that have been tried, that still wait, or that were the last to leave."""
    added = [move.word for move in moves if move.action == "add"]
    left = [move.word for move in moves if move.action in ("take", "drop")]
    tried = {move.word for move in moves if move.action in ("take", "look")}
    return tried.union(Counter(added) - Counter(left), left[-1:])


def _recursion(recording: Recording, graph: Drawable, looks: Sequence[Move]) -> Frontier | None:
    """Return the calls of a function that calls itself for each word that it tries, if one does."""
    # For each function and parameter, the word that it was given in each call.
    given: dict[tuple[str, str], dict[int, str]] = defaultdict(dict)
    for call in recording.calls.values():
        for name, value in call.variables.items():
            if isinstance(value, str) and value in graph.words:
                given[call.function, name][call.call] = value
    for words in given.values():
        # A generator that goes on looks like a new call, but from another line.
        if len({recording.calls[call].line for call in words}) > 1:
            continue
        moves = []
        for event in recording.events:
            if event.call in words and event.kind in ("call", "return"):
                word = words[event.call]
                moves.append(Move(event.at, "add" if event.kind == "call" else "drop", word))
        if _is_depth_first(sorted([*looks, *moves], key=lambda move: move.at), graph):
            return Frontier(moves, is_recursive=True)
    return None


def _is_depth_first(stream: Sequence[Move], graph: Drawable) -> bool:
    """Say whether the open calls always make a path, and only its last word is ever tried."""
    path: list[str] = []
    has_recursed = False
    for move in stream:
        if move.action == "drop":
            path.pop()
        elif move.action == "look":
            if path[-1:] != [move.word]:
                return False
        elif path and move.word not in graph.neighbours(path[-1]):
            return False
        else:
            has_recursed |= bool(path)
            path.append(move.word)
    return has_recursed


def find_links(recording: Recording, graph: Drawable, are_numbers: bool) -> list[Move]:
    """Return each change to the dict from places to places, or [] if no one dict has them all.

    A link that is removed has "" for its target. If the places `are_numbers`, a dict of distances
    looks the same, so its links must then join neighbours.
    """
    found = []
    for number in list(recording.histories):
        moves = _link_changes(recording.versions(number, range(len(recording.events))), graph)
        steps = [move for move in moves if move.target not in ("", move.word)]
        are_edges = all(move.word in graph.neighbours(move.target) for move in steps)
        if moves and (not are_numbers or (steps and are_edges)):
            found.append(moves)
    links = [{(move.word, move.target) for move in moves} for moves in found]
    return found[0] if found and all(other <= links[0] for other in links) else []


def _link_changes(versions: Iterator[Thing], graph: Drawable) -> list[Move]:
    """Return the changes to one object, or [] unless it is a dict from places to places or None."""
    moves = []
    before: Mapping[Value, Value] = {}
    for version in versions:
        now = {word: target for word, target in version.pairs if target is not None}
        if any(place not in graph.words for pair in now.items() for place in pair):
            return []
        for word in {**before, **now}:
            if before.get(word) != now.get(word):
                moves.append(Move(version.at, "link", str(word), str(now.get(word, ""))))
        before = now
    return moves
