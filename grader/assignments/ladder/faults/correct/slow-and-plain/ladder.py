"""Made up, and correct: the slowest way that the handout allows.

It compares all five letters of every word, visited or not, and stops only on taking the goal.
"""

from collections import deque
from pathlib import Path

from spellings import EitherSpelling
from wordfile import read_words


class LadderNode:
    def __init__(self, word: str) -> None:
        self.word = word
        self.ancestor: LadderNode | None = None
        self.visited = False


class Ladder(EitherSpelling):
    def __init__(self) -> None:
        self.nodes: list[LadderNode] = []
        self.end: LadderNode | None = None

    def load(self, path: str | Path) -> None:
        self.nodes = [LadderNode(word) for word in read_words(path)]

    def node_for(self, word: str) -> LadderNode:
        for node in self.nodes:
            if node.word == word:
                return node
        self.nodes.append(LadderNode(word))
        return self.nodes[-1]

    def find(self, start: str, goal: str) -> bool:
        listed = len(self.nodes)
        first, last = self.node_for(start), self.node_for(goal)
        for node in self.nodes:
            node.visited, node.ancestor = False, None
        first.visited = True
        queue = deque([first])
        while queue and (node := self._take_from(queue)) is not last:
            for other in self._unvisited_beside(node):
                other.visited, other.ancestor = True, node
                queue.append(other)
        del self.nodes[listed:]
        self.end = last if last.visited else None
        return last.visited

    def _take_from(self, queue: deque[LadderNode]) -> LadderNode:
        return queue.popleft()

    def _unvisited_beside(self, node: LadderNode) -> list[LadderNode]:
        return [o for o in self.nodes if self.distance(node, o) == 1 and not o.visited]

    def distance(self, a: LadderNode, b: LadderNode) -> int:
        return sum(1 for i in range(len(a.word)) if a.word[i] != b.word[i])

    def print(self) -> None:
        text, node = "", self.end
        while node:
            text, node = f"{node.word} \r\n{text}", node.ancestor
        print(text, end="")
