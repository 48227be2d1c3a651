from pathlib import Path

from ladder import Ladder, LadderNode


class FastLadder(Ladder):
    """Sorts the list once for each position, which brings neighbors together."""

    def load(self, path: str | Path) -> None:
        super().load(path)
        self.listed = len(self.nodes)
        self.near: dict[LadderNode, list[LadderNode]] = {node: [] for node in self.nodes}
        for at in range(len(self.nodes[0].word)):
            rests = {node: node.word[:at] + node.word[at + 1 :] for node in self.nodes}
            run: list[LadderNode] = []
            for node in sorted(self.nodes, key=rests.__getitem__):
                run = run if run and rests[run[0]] == rests[node] else []
                for other in run:
                    self.near[node].append(other)
                    self.near[other].append(node)
                run.append(node)

    def _unvisited_beside(self, node: LadderNode) -> list[LadderNode]:
        if node not in self.near:
            return super()._unvisited_beside(node)
        visitors = [o for o in self.nodes[self.listed :] if self.distance(node, o) == 1]
        return [other for other in self.near[node] + visitors if not other.visited]
