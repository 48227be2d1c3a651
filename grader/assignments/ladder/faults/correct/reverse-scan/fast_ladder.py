from pathlib import Path
from string import ascii_lowercase

from ladder import Ladder


class FastLadder(Ladder):
    """Tries all 26 letters in each position of each word."""

    def load(self, path: str | Path) -> None:
        super().load(path)
        self.listed = set(self.words)
        self.near = {word: self.changes(word) for word in self.words}

    def changes(self, word: str) -> list[str]:
        tried = (word[:i] + c + word[i + 1 :] for i in range(len(word)) for c in ascii_lowercase)
        return [other for other in tried if other in self.listed and other != word]

    def beside(self, word: str, goal: str) -> list[str]:
        near = self.near[word] if word in self.near else self.changes(word)
        return [*near, goal] if sum(map(str.__ne__, word, goal)) == 1 else near
