"""Extra credit: the same search, with a stack in place of the queue."""

from collections import deque

from ladder import Ladder, LadderNode


class StackLadder(Ladder):
    """Finds a ladder with no repeated word, though seldom a shortest one."""

    def _take_from(self, frontier: deque[LadderNode]) -> LadderNode:
        """Take the newest node."""
        return frontier.pop()
