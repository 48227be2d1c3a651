"""Made up, and correct: keeps the neighbors in an ArrayQueue."""

import itertools
import string

from array_queue import ArrayQueue


class Location(str):
    """A string with a cursor. ==, < and hash come from str."""

    def __new__(cls, word: str = "") -> "Location":
        return super().__new__(cls, word)

    def start(self) -> None:
        """Queue one position's worth of neighbors at a time."""
        places, letters = range(len(self)), string.ascii_lowercase
        self.batches = itertools.chain(
            ((i, i + 1, letters.replace(self[i], "")) for i in places),
            ((i, i, letters) for i in range(len(self) + 1)),
            ((i, i + 1, [""]) for i in places),
        )
        self.waiting: ArrayQueue[str] = ArrayQueue()

    def next_neighbor(self) -> "Location":
        """Take from the queue."""
        self.is_done()
        word = self.waiting.get_front()
        self.waiting.remove()
        return Location(word)

    def is_done(self) -> bool:
        """Refill the queue if it is empty."""
        if not self.waiting.get_length():
            begin, end, letters = next(self.batches, (0, 0, ""))
            for letter in letters:
                self.waiting.add(self[:begin] + letter + self[end:])
        return not self.waiting.get_length()
