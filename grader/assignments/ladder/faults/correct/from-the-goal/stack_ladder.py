from collections import deque

from ladder import Ladder, LadderNode


class StackLadder(Ladder):
    def Take(self, queue: deque[LadderNode]) -> LadderNode:
        return queue.pop()
