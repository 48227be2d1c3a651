"""A word puzzle behind the interface of Location and Maze, for a reader to use but not open."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from ladderkit.draw.primitives.recording import SearchStopped
from ladderkit.words.graph import edits


@dataclass(unsafe_hash=True)
class WordLocation:
    _word: str
    _to_come: list[str] = field(default_factory=list, compare=False, repr=False)

    def __post_init__(self) -> None:
        self._word = self._word.lower()

    def start(self) -> None:
        self._to_come = edits(self._word)[::-1]

    def next_neighbor(self) -> "WordLocation":
        return WordLocation(self._to_come.pop())

    def is_done(self) -> bool:
        return not self._to_come

    def __str__(self) -> str:
        return self._word


class WordMaze:
    def __init__(self, words: Iterable[str]) -> None:
        self._valid = frozenset(map(WordLocation, words))

    def location(self, word: str) -> WordLocation:
        """The location of a listed word, for the start or the goal."""
        if WordLocation(word) not in self._valid:
            raise SearchStopped(f"“{word[:40]}” is not one of the maze's words: add it to them.")
        return WordLocation(word)

    def is_valid_location(self, location: WordLocation) -> bool:
        return location in self._valid
