from ladder import Ladder


class StackLadder(Ladder):
    """True depth-first search: a word is marked when it is popped."""

    def find(self, start: str, goal: str) -> bool:
        unused = self.words | {start, goal}
        stack: list[tuple[str, ...]] = [(start,)]
        while stack and stack[-1][-1] != goal:
            path = stack.pop()
            if path[-1] in unused:
                unused.remove(path[-1])
                stack += [(*path, word) for word in sorted(self.beside(path[-1], unused))]
        self.path = stack[-1] if stack else ()
        return bool(self.path)
