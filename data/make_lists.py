"""Rebuild words5.dat and english.txt by the rules in README.md.

Usage: python data/make_lists.py /usr/share/dict/american-english
"""

import argparse
import codecs
import re
from pathlib import Path

DATA = Path(__file__).parent
COMMON_WORDS = 3200
# These keep english.txt at 35,595 words, which the first release's notebook 4 asserts.
ADDED = """
    acyclic boolean booleans bytecode deques dequeue dequeued dequeues enqueue enqueued enqueues
    filename hashable hashmap indegree inorder iterable linters lookups memoize memoized
    multiset preorder regexes runtime runtimes stderr stdout subgraph subpath subtree subtrees
    tokenize tuple tuples unsorted waney
"""


def blocked_words() -> set[str]:
    return set(codecs.decode((DATA / "blocked.rot13").read_text(), "rot13").split())


def common_words() -> list[str]:
    starred = re.findall(r"^([a-z]{5})\*(.*)", (DATA / "knuth.dat").read_text(), re.MULTILINE)
    uses = {word: sum(map(int, re.findall(r"\d+", counts))) for word, counts in starred}
    ranked = sorted(uses.keys() - blocked_words(), key=lambda word: (-uses[word], word))
    return sorted(ranked[:COMMON_WORDS])


def english_words(dictionary: Path) -> list[str]:
    words = re.findall(r"^[a-z]{2,8}$", dictionary.read_text(encoding="utf-8"), re.MULTILINE)
    return sorted({*words, *ADDED.split()} - blocked_words())


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dictionary", type=Path)
    english = english_words(parser.parse_args().dictionary)
    (DATA / "words5.dat").write_text("\n".join(common_words()) + "\n")
    (DATA / "english.txt").write_text("\n".join(english) + "\n")
