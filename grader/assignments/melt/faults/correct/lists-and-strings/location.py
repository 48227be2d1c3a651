"""Made up, and correct: start builds a list of all the neighbors."""

LETTERS = "abcdefghijklmnopqrstuvwxyz"


class Location:
    """A word, and the neighbors still to come, last first."""

    __slots__ = ("rest", "word")

    def __init__(self, word: str = "") -> None:
        self.word = word

    def start(self) -> None:
        """List them all."""
        cuts = [(self.word[:i], self.word[i:]) for i in range(len(self.word) + 1)]
        self.rest = [a + c + b[1:] for a, b in cuts[:-1] for c in LETTERS if c != b[0]]
        self.rest += [a + c + b for a, b in cuts for c in LETTERS]
        self.rest += [a + b[1:] for a, b in cuts[:-1]]
        self.rest.reverse()

    def next_neighbor(self) -> "Location":
        """Pop one."""
        return Location(self.rest.pop())

    def is_done(self) -> bool:
        """Is the list empty?"""
        return not self.rest

    def __eq__(self, other: object) -> bool:
        return self.word == getattr(other, "word", None)

    def __lt__(self, other: "Location") -> bool:
        return self.word < other.word

    def __hash__(self) -> int:
        return hash((self.word,))

    def __str__(self) -> str:
        return self.word
