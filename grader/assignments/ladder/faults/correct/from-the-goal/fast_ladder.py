from pathlib import Path

from ladder import Ladder, LadderNode


def keys(word: str) -> list[tuple[str, str]]:
    return [(word[:at], word[at + 1 :]) for at in range(len(word))]


class FastLadder(Ladder):
    """Keeps only buckets, and looks in five of them for each word that it takes."""

    def Load(self, path: str | Path) -> None:
        super().Load(path)
        self.buckets: dict[tuple[str, str], list[LadderNode]] = {}
        for node in self.nodes:
            for key in keys(node.word):
                self.buckets.setdefault(key, []).append(node)

    def Near(self, word: str, pool: list[LadderNode]) -> list[LadderNode]:
        near = [node for key in keys(word) for node in self.buckets.get(key, ())]
        return near + super().Near(word, pool[-1:])
