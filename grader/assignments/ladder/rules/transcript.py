"""Read the output of a run of doladder.py, and write its input."""

from collections.abc import Sequence
from dataclasses import dataclass, field

WORD_LENGTH = 5
PROMPT = "Enter two 5-letter words (length != 5 to end):"


@dataclass
class Exchange:
    """One prompt, and the lines up to the next."""

    at: int  # the index of the prompt's line
    typed: list[str]  # the words after the prompt
    answer: list[str] = field(default_factory=list)

    @property
    def is_query(self) -> bool:
        return is_query(self.typed)

    @property
    def no_path(self) -> str:
        """The line that says that this query has no ladder."""
        return f"There is no path from {self.typed[0]} to {self.typed[1]}"


def is_query(words: Sequence[str]) -> bool:
    """Say whether these are two words of the right length. Anything else ends the run."""
    return [len(word) for word in words] == [WORD_LENGTH, WORD_LENGTH]


def exchanges(lines: Sequence[str]) -> list[Exchange]:
    """Split output at its prompts. Lines before the first prompt are left out."""
    found: list[Exchange] = []
    for at, line in enumerate(lines):
        if line.startswith(PROMPT):
            found.append(Exchange(at, line.removeprefix(PROMPT).split()))
        elif found:
            found[-1].answer.append(line)
    return found


def queries_text(pairs: Sequence[tuple[str, str]]) -> str:
    """Return the input that asks about each pair and then ends the run."""
    return "".join(f"{start} {goal}\n" for start, goal in pairs) + "no more\n"
