"""A place in the word maze: a word, and a cursor over its neighbors."""

from collections.abc import Iterator
from string import ascii_lowercase


class Location:
    """A word that can list, one at a time, every string one edit away from it.

    The order is every change, then every insertion, then every deletion; positions
    left to right; letters a to z. The word itself never appears, duplicates stay,
    and no dictionary is consulted.
    """

    def __init__(self, word: str = "") -> None:
        """Hold a word. Its neighbors are not worked out until start is called.

        Cost: constant. A search makes hundreds of thousands of these.
        Example: str(Location("and")) is "and", and str(Location()) is "".
        """
        self._word = word
        self._untried: Iterator[str] | None = None
        self._upcoming: str | None = None  # what next_neighbor will give

    def start(self) -> None:
        """Put the cursor on the first neighbor: begin, or begin again.

        Cost: at most one pass over the neighbors.
        Example: after start, the next neighbor of "and" is "bnd".
        """
        self._untried = _one_edit_from(self._word)
        self._upcoming = next(self._untried)

    def next_neighbor(self) -> "Location":
        """Return the neighbor at the cursor, as a new Location, and move on.

        Call it after start, and only while is_done is False.
        Cost: about the length of the word.
        Example: "and" gives "bnd", "cnd" and so on, and ends with "nd", "ad", "an".
        """
        if self._untried is None or self._upcoming is None:
            raise IndexError("no neighbor is left: call start, and check is_done")
        neighbor = Location(self._upcoming)
        self._upcoming = next(self._untried, None)
        return neighbor

    def is_done(self) -> bool:
        """Say whether every neighbor has been given. Asking changes nothing.

        Call start first.
        Cost: constant.
        Example: for "and" it becomes True after 182 calls of next_neighbor.
        """
        return self._upcoming is None

    def __eq__(self, other: object) -> bool:
        """Say whether two locations hold the same word, wherever their cursors are.

        Cost: about the length of the word.
        Example: Location("and") == Location("and") is True.
        """
        return isinstance(other, Location) and self._word == other._word

    def __lt__(self, other: "Location") -> bool:
        """Say whether this word comes before the other in alphabetical order.

        Cost: about the length of the word.
        Example: Location("and") < Location("be") is True.
        """
        return self._word < other._word

    def __hash__(self) -> int:
        """Return a hash of the word alone, so that a location can be a dict key.

        Cost: about the length of the word.
        Example: len({Location("and"), Location("and")}) is 1.
        """
        return hash(self._word)

    def __str__(self) -> str:
        """Return the word.

        Cost: constant.
        Example: print(Location("and")) prints and.
        """
        return self._word


def _one_edit_from(word: str) -> Iterator[str]:
    """Yield every neighbor, in order."""
    yield from _with_a_change(word)
    yield from _with_an_insertion(word)
    yield from _with_a_deletion(word)


def _with_a_change(word: str) -> Iterator[str]:
    for position in range(len(word)):
        before, after = word[:position], word[position + 1 :]
        for letter in ascii_lowercase:
            if letter != word[position]:
                yield before + letter + after


def _with_an_insertion(word: str) -> Iterator[str]:
    for position in range(len(word) + 1):
        before, after = word[:position], word[position:]
        for letter in ascii_lowercase:
            yield before + letter + after


def _with_a_deletion(word: str) -> Iterator[str]:
    for position in range(len(word)):
        yield word[:position] + word[position + 1 :]
