"""A place in the word maze: a word, and a cursor over its neighbors."""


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
        raise NotImplementedError("Location.__init__")

    def start(self) -> None:
        """Put the cursor on the first neighbor: begin, or begin again.

        Cost: at most one pass over the neighbors.
        Example: after start, the next neighbor of "and" is "bnd".
        """
        raise NotImplementedError("Location.start")

    def next_neighbor(self) -> "Location":
        """Return the neighbor at the cursor, as a new Location, and move on.

        Call it after start, and only while is_done is False.
        Cost: about the length of the word.
        Example: "and" gives "bnd", "cnd" and so on, and ends with "nd", "ad", "an".
        """
        raise NotImplementedError("Location.next_neighbor")

    def is_done(self) -> bool:
        """Say whether every neighbor has been given. Asking changes nothing.

        Call start first.
        Cost: constant.
        Example: for "and" it becomes True after 182 calls of next_neighbor.
        """
        raise NotImplementedError("Location.is_done")

    def __eq__(self, other: object) -> bool:
        """Say whether two locations hold the same word, wherever their cursors are.

        Cost: about the length of the word.
        Example: Location("and") == Location("and") is True.
        """
        raise NotImplementedError("Location.__eq__")

    def __lt__(self, other: "Location") -> bool:
        """Say whether this word comes before the other in alphabetical order.

        Cost: about the length of the word.
        Example: Location("and") < Location("be") is True.
        """
        raise NotImplementedError("Location.__lt__")

    def __hash__(self) -> int:
        """Return a hash of the word alone, so that a location can be a dict key.

        Cost: about the length of the word.
        Example: len({Location("and"), Location("and")}) is 1.
        """
        raise NotImplementedError("Location.__hash__")

    def __str__(self) -> str:
        """Return the word.

        Cost: constant.
        Example: print(Location("and")) prints and.
        """
        raise NotImplementedError("Location.__str__")
