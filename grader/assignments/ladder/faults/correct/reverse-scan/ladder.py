"""Made up, and correct: scans the list backward, and keeps marks in a dict of ancestors."""

from collections import deque
from pathlib import Path

from wordfile import read_words


class Ladder:
    TAKES_NEWEST = False

    def __init__(self) -> None:
        self.words: list[str] = []
        self.rungs: list[str] = []

    def load(self, path: str | Path) -> None:
        self.words = read_words(path)

    def beside(self, word: str, goal: str) -> list[str]:
        return [w for w in [goal, *reversed(self.words)] if sum(map(str.__ne__, w, word)) == 1]

    def find(self, start: str, goal: str) -> bool:
        ancestors = {start: ""}
        waiting = deque([start])
        while waiting and goal not in ancestors:
            word = waiting.pop() if self.TAKES_NEWEST else waiting.popleft()
            for other in self.beside(word, goal):
                if other not in ancestors:
                    ancestors[other] = word
                    waiting.append(other)
        self.rungs = [goal] if goal in ancestors else []
        while self.rungs and self.rungs[0] != start:
            self.rungs.insert(0, ancestors[self.rungs[0]])
        return bool(self.rungs)

    def print(self) -> None:
        for word in self.rungs:
            print(word)
