"""Programs that are timed as whole processes: peers.py NAME [ARG ...].

Each imports only what it needs, since importing is part of what is measured.
"""

import sys
import time


def query_pairs(words):
    return [(words[n * 7919 % len(words)], words[n * 104_729 % 5749]) for n in range(1000)]


def report_queries(words, find):
    """Print the time of the queries alone, and a checksum of the ladders' lengths."""
    began = time.perf_counter()
    lengths = [len(find(*pair) or ()) for pair in query_pairs(words)]
    print(time.perf_counter() - began, sum(n * length for n, length in enumerate(lengths)))


def ladders_by_words(path):
    from ladderkit.words.graph import LadderGraph
    from ladderkit.words.lists import read_words
    from ladderkit.words.solve import ladder_path

    graph = LadderGraph(words := read_words(path)).precompute()
    report_queries(words, lambda start, goal: ladder_path(graph, start, goal))


def ladders_by_networkx(path):
    import itertools

    import networkx

    with open(path) as lines:
        words = [line[:5] for line in lines if not line.startswith("*")]
    buckets = {}
    for word in words:
        for at in range(5):
            buckets.setdefault(f"{word[:at]}_{word[at + 1 :]}", []).append(word)
    graph = networkx.Graph()
    graph.add_nodes_from(words)
    for bucket in buckets.values():
        graph.add_edges_from(itertools.combinations(bucket, 2))

    def find(start, goal):
        try:
            return networkx.shortest_path(graph, start, goal)
        except networkx.NetworkXNoPath:
            return None

    report_queries(words, find)


def one_way_melt(path, start, goal):
    """A plain search on strings and a set, which stops when it first sees the goal."""
    from ladderkit.words.graph import edits

    with open(path) as lines:
        words = set(lines.read().split())
    links, order = {start: None}, [start]
    for word in order:
        if goal in links:
            break
        for other in edits(word):
            if other in words and other not in links:
                links[other] = word
                order.append(other)
    path = [goal] if goal in links else []
    while path and links[path[-1]]:
        path.append(links[path[-1]])
    print("Solution found:" if path else "No solution found", *reversed(path), sep="\n")


if __name__ == "__main__":
    globals()[sys.argv[1]](*sys.argv[2:])
