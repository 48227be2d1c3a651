"""The ways in which one record can name a person, from the surest to the least sure.

A record *asks* for some handles and *answers* to others. Two may be one person's if one asks for
a handle that the other answers to. So a typed `417` finds Canvas's student 417, although a
student number 417 does not.
"""

from dataclasses import dataclass, field

from ladderkit.course.names import bare_words, folded, given_name_first

BY_ID, BY_NAME, BY_BARE_NAME, IN_ANY_ORDER = TIERS = range(4)

Handle = tuple[int, str]  # a tier, and the text to match


@dataclass
class Handles:
    """The handles that one record asks for, and those that it answers to."""

    asks: set[Handle] = field(default_factory=set)
    answers: set[Handle] = field(default_factory=set)

    def add(self, other: "Handles") -> None:
        """Add all of another record's handles."""
        self.asks |= other.asks
        self.answers |= other.answers

    def add_id(self, text: str, asks: bool = True) -> None:
        """Add a login, an email address or a number.

        Without `asks`, others can find this record by it, but it finds no other record.
        A number loses its leading zeros, since a spreadsheet drops them from 00417.
        """
        handle = (BY_ID, folded(text.lstrip("0") if text.isdecimal() else text))
        if handle[1]:
            self.answers.add(handle)
            if asks:
                self.asks.add(handle)

    def add_login(self, text: str) -> None:
        """Add a login or an email address. An address also answers to the login before its `@`."""
        self.add_id(text)
        self.add_id(text.partition("@")[0], asks=False)

    def add_name(self, name: str, in_any_order: bool = False) -> None:
        """Add a person's name, in each form in which another record may have it."""
        words = bare_words(name)
        if not words:
            return
        as_written = {(BY_NAME, folded(name)), (BY_NAME, given_name_first(name))}
        self.asks |= as_written
        self.answers |= as_written | {(BY_BARE_NAME, " ".join(words))}
        # Only a name with no accents may have lost some: Hùng and Hưng are two people.
        if name.isascii():
            self.asks.add((BY_BARE_NAME, " ".join(words)))
        if len(words) > 1:
            self.answers |= {(BY_BARE_NAME, form) for form in canvas_forms(name)}
            shuffled = (IN_ANY_ORDER, " ".join(sorted(words)))
            self.answers.add(shuffled)
            if in_any_order:
                self.asks.add(shuffled)


def canvas_forms(name: str) -> list[str]:
    """Return the ways in which Canvas may write a name: `Ana de Example` as `deexampleana`."""
    words = bare_words(name)
    if ", " in name:
        return ["".join(bare_words(name.replace(", ", " ")))]
    return ["".join(words[at:] + words[:at]) for at in range(1, min(len(words), 4))]


def typed(text: str) -> Handles:
    """Return the handles of what a person typed, which may be an id or a name."""
    handles = Handles()
    handles.add_id(text)
    handles.add_name(text)
    return handles
