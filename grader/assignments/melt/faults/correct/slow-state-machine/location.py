"""Made up, and correct: the slowest way that the handout allows."""

import enum
import functools


class Mode(enum.Enum):
    """The kind of edit at the cursor."""

    CHANGE = enum.auto()
    INSERT = enum.auto()
    DELETE = enum.auto()
    DONE = enum.auto()


@functools.total_ordering
class Location:
    """A word, with a mode, a position and a letter."""

    def __init__(self, word: str = "") -> None:
        self.word = word
        self.mode, self.position, self.letter = Mode.DONE, 0, "a"

    def start(self) -> None:
        """Begin."""
        self.mode, self.position, self.letter = Mode.CHANGE, 0, "a"
        self._skip_own_letter()

    def next_neighbor(self) -> "Location":
        """Edit a list of the letters."""
        letters = list(self.word)
        if self.mode == Mode.CHANGE:
            letters[self.position] = self.letter
        elif self.mode == Mode.INSERT:
            letters.insert(self.position, self.letter)
        else:
            del letters[self.position]
        self._advance()
        self._skip_own_letter()
        return Location("".join(letters))

    def is_done(self) -> bool:
        """Is the cursor past the last deletion?"""
        return self.mode == Mode.DONE

    def _skip_own_letter(self) -> None:
        while self.mode == Mode.CHANGE and self.word[self.position] == self.letter:
            self._advance()

    def _advance(self) -> None:
        if self.mode != Mode.DELETE and self.letter != "z":
            self.letter = chr(ord(self.letter) + 1)
            return
        self.position, self.letter = self.position + 1, "a"
        if self.position == len(self.word) + (self.mode == Mode.INSERT):
            self.mode, self.position = Mode(self.mode.value + 1), 0

    def __eq__(self, other: object) -> bool:
        return str(self) == str(other)

    def __lt__(self, other: "Location") -> bool:
        return str(self) < str(other)

    def __hash__(self) -> int:
        return hash(str(self))

    def __str__(self) -> str:
        return self.word
