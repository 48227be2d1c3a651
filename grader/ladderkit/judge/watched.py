"""What a student's search was seen to do."""

from dataclasses import dataclass

from ladderkit.words.trace import Step


@dataclass(frozen=True)
class Watched:
    steps: tuple[Step, ...] = ()  # a word's parent is the word last taken before it was added
    output: str = ""
    problem: str = ""  # why it did not run to its end
