"""Made up, and correct: searches from the goal, prints by recursion, and spells as C++ did."""

from collections import deque
from dataclasses import dataclass
from pathlib import Path

from wordfile import read_words


@dataclass
class LadderNode:
    word: str
    ancestor: "LadderNode | None" = None
    visited: bool = False


class Ladder:
    def __init__(self) -> None:
        self.nodes: list[LadderNode] = []
        self.top: LadderNode | None = None

    def Load(self, path: str | Path) -> None:
        self.nodes = list(map(LadderNode, read_words(path)))

    def Find(self, start: str, goal: str) -> bool:
        self.top = None
        pool = [*self.nodes, LadderNode(start)]
        queue = deque([LadderNode(goal)])
        while queue and self.top is None:
            node = self.Take(queue)
            if node.word == start:
                self.top = node
            for other in self.Near(node.word, pool):
                if not other.visited and other.word != goal:
                    other.visited, other.ancestor = True, node
                    queue.append(other)
        for node in pool:
            node.visited = False
        return self.top is not None

    def Take(self, queue: deque[LadderNode]) -> LadderNode:
        return queue.popleft()

    def Near(self, word: str, pool: list[LadderNode]) -> list[LadderNode]:
        return [node for node in pool if sum(map(str.__ne__, word, node.word)) == 1]

    def Print(self) -> None:
        def climb(node: LadderNode | None) -> None:
            if node:
                print(node.word)
                climb(node.ancestor)

        climb(self.top)
