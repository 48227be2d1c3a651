"""Made up, and correct: a dataclass that works each neighbor out from its number."""

from dataclasses import dataclass, field

from alphabet import LETTERS


@dataclass(order=True, unsafe_hash=True)
class Location:
    """A word, and the number of its next neighbor."""

    word: str = ""
    number: int = field(default=0, compare=False)

    def start(self) -> None:
        """Count from zero."""
        self.number = 0

    def next_neighbor(self) -> "Location":
        """Divide the number into a kind, a position and a letter."""
        word, number = self.word, self.number
        self.number += 1
        if number < (changes := len(word) * (len(LETTERS) - 1)):
            at, letter = divmod(number, len(LETTERS) - 1)
            new = LETTERS.replace(word[at], "")[letter]
            return Location(f"{word[:at]}{new}{word[at + 1 :]}")
        at, letter = divmod(number - changes, len(LETTERS))
        if at <= len(word):
            return Location(f"{word[:at]}{LETTERS[letter]}{word[at:]}")
        at = number - changes - (len(word) + 1) * len(LETTERS)
        return Location(word[:at] + word[at + 1 :])

    def is_done(self) -> bool:
        """Has every number been used?"""
        return self.number == (2 * len(self.word) + 1) * len(LETTERS)

    def __str__(self) -> str:
        return self.word
