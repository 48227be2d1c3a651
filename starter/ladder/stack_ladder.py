"""Extra credit: the same search, with a stack in place of the queue."""

from ladder import Ladder


class StackLadder(Ladder):
    """Finds a ladder with no repeated word, though seldom a shortest one."""

    def find(self, start: str, goal: str) -> bool:
        """Do what Ladder.find does, but with a stack: the ladder may be longer.

        If you can reuse Ladder.find, you may delete this stub.

        Errors: none. With no ladder, the answer is False.
        Cost: one scan of the list for each word taken from the stack.
        Example: with tiny5.dat loaded, find("stone", "share") is True.
        """
        raise NotImplementedError("StackLadder.find")
