"""Puts a word puzzle behind the interface of Location and Maze, for a reader to use unopened."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from ladderkit.draw.primitives.watch import SearchStopped, as_message
from ladderkit.draw.wordlists import typed_word
from ladderkit.words.graph import edits


@dataclass(unsafe_hash=True)
class WordLocation:
    """A word, with the interface of a Location."""

    _word: str
    _to_come: list[str] = field(default_factory=list, compare=False, repr=False)

    def __post_init__(self) -> None:
        self._word = self._word.lower()

    def start(self) -> None:
        """Begin going through this location's neighbours."""
        self._to_come = edits(self._word)[::-1]

    def next_neighbor(self) -> "WordLocation":
        """Return the next neighbour, which need not be a listed word."""
        return WordLocation(self._to_come.pop())

    def is_done(self) -> bool:
        """Say whether no neighbour is left to return."""
        return not self._to_come

    def __str__(self) -> str:
        return self._word


class WordMaze:
    """A list of words, with the interface of a Maze."""

    def __init__(self, words: Iterable[str]) -> None:
        typed = words.split() if isinstance(words, str) else words
        with as_message():
            self._valid = frozenset(WordLocation(typed_word(word)) for word in typed)

    def location(self, word: str) -> WordLocation:
        """Return the location of a start or a goal. Raises SearchStopped if it is not listed."""
        with as_message():
            word = typed_word(word)
        if WordLocation(word) not in self._valid:
            raise SearchStopped(f"“{word[:40]}” is not one of the maze's words: add it to them.")
        return WordLocation(word)

    def is_valid_location(self, location: WordLocation) -> bool:
        """Say whether the location is one of the maze's words."""
        return location in self._valid
