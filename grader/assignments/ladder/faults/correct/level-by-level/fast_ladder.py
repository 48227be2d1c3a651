import functools
from pathlib import Path
from string import ascii_lowercase

from ladder import Ladder


@functools.cache
def changes(word: str) -> frozenset[str]:
    return frozenset(
        word[:i] + c + word[i + 1 :] for i in range(len(word)) for c in ascii_lowercase
    )


class FastLadder(Ladder):
    def load(self, path: str | Path) -> None:
        super().load(path)
        self.near = {word: self.words & changes.__wrapped__(word) for word in self.words}

    def find(self, start: str, goal: str) -> bool:
        self.goal = goal
        return super().find(start, goal)

    def beside(self, word: str, unused: set[str]) -> set[str]:
        near = unused & (self.near[word] if word in self.near else changes(word))
        return near | {self.goal} if word in changes(self.goal) else near
