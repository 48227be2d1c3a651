"""Turn a search's moves into the moments that pictures show. Every picture of a search uses this.

A caption says only what the moves say. The frontier is kept oldest first, whichever way round the
search's own container holds it.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from ladderkit.recording.searches import Move

# What the frontier is. Words leave an "other" in no order that has a name, or had no choice. So it
# is with a "mixed", but one of them waited twice, and it is not known which of the two left.
Kind = Literal["queue", "stack", "dfs", "other", "mixed", "unseen"]

_LEAVING = ("take", "drop")
_ENDS = {"queue": "front", "stack": "top"}


@dataclass(frozen=True)
class Labels:
    """The waiting words with their labels. It reads as a dict does, but may hold a word twice."""

    pairs: Sequence[tuple[str, int]]

    def items(self) -> list[tuple[str, int]]:
        return list(self.pairs)

    def keys(self) -> list[str]:
        return [word for word, _ in self.pairs]

    def values(self) -> list[int]:
        return [label for _, label in self.pairs]

    def __getitem__(self, word: str) -> int:
        return dict(reversed(self.pairs))[word]

    def __iter__(self) -> Iterator[str]:
        return iter(self.keys())

    def __len__(self) -> int:
        return len(self.pairs)


@dataclass(frozen=True)
class Moment:
    """The state of a search after one step, with the words that describe that step."""

    frontier: tuple[str, ...] = ()  # oldest first
    labels: tuple[int, ...] = ()  # one for each place in the frontier
    links: Mapping[str, str] = field(default_factory=dict)
    done: frozenset[str] = frozenset()  # the words that have been tried, or have left the frontier
    current: str = ""  # the word whose neighbours are being tried
    changed: str = ""  # the word that has just been given a back-link
    path: tuple[str, ...] = ()  # as much of the answer as has been read back
    action: str = ""  # a few words, for the top of a panel
    note: str = ""  # a sentence, for a caption

    def route_to(self, word: str, start: str = "") -> list[str]:
        """Return the words that the back-links lead through to this one, from `start` at most."""
        route = [word]
        while route[-1] != start and self.links.get(route[-1], word) not in route:
            route.append(self.links[route[-1]])
        return route[::-1]

    def state(self, word: str) -> str:
        """Return the style that a word is drawn in."""
        if word == self.current:
            return "current"
        if word in self.frontier:
            return "waiting"
        if word in self.done:
            return "done"
        return "reached" if word in self.links else "unseen"

    def reached(self) -> frozenset[str]:
        """Return the words that have waited, been tried or been linked."""
        return self.done.union(self.frontier, self.links)

    def labelled(self) -> Labels:
        """Return each place in the frontier, as its word and its label."""
        return Labels(list(zip(self.frontier, self.labels, strict=True)))


def kind_of(moves: Sequence[Move]) -> Kind:
    """Name a frontier by the order in which words left it."""
    if not any(move.action == "add" for move in moves):
        return "unseen"
    if _all_leave_from(0, moves) and not _all_leave_from(-1, moves, or_a_tie=True):
        return "queue"
    if _all_leave_from(-1, moves) and not _all_leave_from(0, moves, or_a_tie=True):
        return "stack"
    waiting: list[Move] = []
    for move in moves:
        if move.action == "add":
            waiting.append(move)
        elif move.action in _LEAVING and (places := _places_of(move, waiting)):
            if len(places) > 1:
                return "mixed"
            del waiting[places[0]]
    return "other"


def _places_of(move: Move, waiting: Sequence[Move]) -> list[int]:
    """Return the indexes of the adds that a move may be about. A target tells items apart."""
    places = [place for place, add in enumerate(waiting) if add.word == move.word]
    return [place for place in places if move.target in ("", waiting[place].target)]


def _all_leave_from(end: int, moves: Sequence[Move], or_a_tie: bool = False) -> bool:
    """Say whether each word that left was the oldest (`end` is 0) or the newest (-1).

    Words that came at one event tie in age. Words that left at one event show no order.
    """
    leaving_at = Counter(move.at for move in moves if move.action in _LEAVING)
    waiting: list[Move] = []  # the one that is due to leave comes first
    for move in moves:
        if move.action == "add":
            waiting.insert(len(waiting) if end == 0 else 0, move)
        elif move.action in _LEAVING and (places := _places_of(move, waiting)):
            is_due = waiting[places[0]].at == waiting[0].at if or_a_tie else places[0] == 0
            if not is_due and leaving_at[move.at] == 1:
                return False
            del waiting[places[0]]
    return True


def after_each_move(moves: Sequence[Move], kind: Kind) -> list[Moment]:
    """Return the moment after each move.

    A word's label here is one more than that of the word being tried when it was added.
    """
    moments: list[Moment] = []
    waiting: list[Move] = []  # the add of each waiting word
    labels: list[int] = []
    links: dict[str, str] = {}
    done: frozenset[str] = frozenset()
    current, depth = "", -1  # the word being tried, and its label
    for move in moves:
        word = move.word
        if move.action == "link" and move.target:
            links[word] = move.target
        elif move.action == "link":
            links.pop(word, None)
        elif move.action == "add":
            labels.append(len(waiting) if kind == "dfs" else depth + 1)
            waiting.append(move)
        else:
            done = done | {word}
            places = _places_of(move, waiting)
            if kind in ("stack", "dfs"):
                places.reverse()
            if move.action != "drop":
                current, depth = word, labels[places[0]] if places else 0
            elif word != current:
                current = ""
            if places and move.action != "look":
                del waiting[places[0]], labels[places[0]]
        frontier = tuple(add.word for add in waiting)
        if kind == "dfs":
            current = frontier[-1] if frontier else ""
        changed = word if move.action == "link" else ""
        action, note = _caption(move, moments[-1] if moments else Moment(), kind)
        now = Moment(frontier, tuple(labels), dict(links), done, current, changed)
        moments.append(replace(now, action=action, note=note))
    return moments


def _caption(move: Move, before: Moment, kind: Kind) -> tuple[str, str]:
    """Return a move in a few words for the top of a panel, and in a sentence for a caption."""
    word, end = move.word, _ENDS.get(kind, "frontier")
    if move.action == "link":
        return _link_caption(word, move.target, before)
    if move.action == "look":
        return f"look at {word}", f"Ask for the neighbors of {word}."
    if move.action == "add" and not before.done and not before.frontier:
        return f"start at {word}", f"Start at {word}."
    if kind == "dfs" and move.action == "add":
        source = f" from {before.current}" if before.current else ""
        return f"go on to {word}", f"Go on{source} to {word}."
    if kind == "dfs":
        return f"back out of {word}", f"Back out of {word}."
    if move.action == "add":
        again = " again" if word in before.done or word in before.frontier else ""
        return f"add {word}{again}", f"Add {word}{again}."
    if move.action == "drop":
        return f"remove {word}", f"Remove {word} from the frontier."
    return f"take {word}", f"Take {word} from the {end}, and try its neighbors."


def _link_caption(word: str, target: str, before: Moment) -> tuple[str, str]:
    if not target:
        return f"unlink {word}", f"The link of {word} is removed."
    if (old := before.links.get(word, target)) != target:
        return f"relink {word}", f"The link of {word} to {old} is replaced by one to {target}."
    return f"link {word}", f"Link {word} to {'itself' if target == word else target}."


def steps_of(moves: Sequence[Move], kind: Kind) -> list[Moment]:
    """Return a moment for each move, except that some moves make one step together.

    Those are words that come or go at one event, and the linking and adding of one word.
    """
    moments = after_each_move(moves, kind)
    together = Counter((move.at, move.action) for move in moves)
    steps: list[Moment] = []
    at = 0
    while at < len(moves):
        move, count = moves[at], 1
        step = moments[at]
        pair = {other.action: other for other in moves[at : at + 2] if other.word == move.word}
        if move.action in ("add", "drop") and together[move.at, move.action] > 1:
            count = together[move.at, move.action]
            words = ", ".join(other.word for other in moves[at : at + count])
            verb = "add" if move.action == "add" else "remove"
            note = f"{verb.capitalize()} {words} at once."
            step = replace(moments[at + count - 1], action=f"{verb} {count} words", note=note)
        elif pair.keys() == {"add", "link"} and together[pair["add"].at, "add"] == 1:
            count = 2
            action, note = _joint_caption(pair["link"], steps[-1] if steps else Moment(), kind)
            step = replace(moments[at + 1], changed=move.word, action=action, note=note)
        steps.append(step)
        at += count
    return steps


def _joint_caption(link: Move, before: Moment, kind: Kind) -> tuple[str, str]:
    """Return the action and the caption for a word that is both linked and added."""
    word, target = link.word, link.target
    action, added = _caption(link._replace(action="add"), before, kind)
    if not before.reached() and word == target:
        return action, f"Start at {word}, which links to itself."
    if word in before.reached() or target in ("", word) or kind == "dfs":
        return action, f"{_link_caption(word, target, before)[1]} {added}"
    return action, f"{word} is new: link it back to {target}, and add it."


def labelled_by_links(steps: Sequence[Moment]) -> list[Moment] | None:
    """Return the steps with each label as a count of back-links to the word that came first.

    Return None if some waiting word's links do not lead there.
    """
    first = next((word for step in steps for word in (step.current, *step.frontier) if word), "")
    labelled = []
    for step in steps:
        routes = [step.route_to(word, first) for word in step.frontier]
        if any(route[0] != first for route in routes):
            return None
        labelled.append(replace(step, labels=tuple(len(route) - 1 for route in routes)))
    return labelled
