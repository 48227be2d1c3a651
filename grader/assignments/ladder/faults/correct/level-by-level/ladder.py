"""Made up, and correct: grows whole paths a level at a time, and chatters on standard error."""

import sys
from pathlib import Path

from steps import one_apart
from wordfile import read_words


class Ladder:
    def __init__(self) -> None:
        self.words: set[str] = set()
        self.path: tuple[str, ...] = ()

    def load(self, path: str | Path) -> None:
        self.words = set(read_words(path))

    def beside(self, word: str, unused: set[str]) -> set[str]:
        return {other for other in unused if one_apart(word, other)}

    def find(self, start: str, goal: str) -> bool:
        unused = (self.words | {goal}) - {start}
        level: dict[str, tuple[str, ...]] = {start: (start,)}
        while level and goal not in level:
            print("words in this level:", len(level), file=sys.stderr)
            level = {w: (*p, w) for end, p in level.items() for w in self.beside(end, unused)}
            unused.difference_update(level)
        self.path = level.get(goal, ())
        return bool(self.path)

    def print(self) -> None:
        sys.stdout.write("".join(f"{word}\n" for word in self.path))
