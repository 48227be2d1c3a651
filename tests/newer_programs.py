"""Made-up edits of the references that are right, but only on some Pythons."""

from support import reference

_END = "\n\n"

# For each: the file of melt's that gains some text, that text, and the Pythons that can run it.
ADDED = {
    "own-class-in-annotation": (
        "location.py",
        'class Pair:\n    """Two."""\n\n    rest: Pair | None = None\n\n'
        '    def first(self, other: Pair) -> list[Later]:\n        """One."""\n        return []\n',
        (3, 10),
    ),
    "latin-1-comment": ("driver.py", "# Zo\udceb wrote this", (3, 10)),
    "except-star": ("maze.py", "try:\n    pass\nexcept* ValueError:\n    pass", (3, 11)),
    "typing-self": ("location.py", "from typing import Self", (3, 11)),
    "nested-quotes": ("driver.py", 'NOTE = f"{" ".join([])}"', (3, 12)),
    "type-parameters": ("array_queue.py", 'class Box[T]:\n    """Holds one."""', (3, 12)),
    "batched": ("maze.py", "import itertools\nPAIRS = itertools.batched", (3, 12)),
    "replace-count": ("maze.py", 'NOTE = "".replace("a", "b", count=1)', (3, 13)),
    "t-string": ("driver.py", 'NOTE = t"{__name__}"', (3, 14)),
    "lazy-import": ("driver.py", "lazy import json", (3, 15)),
}


def newer_melt(name):
    """The files of melt's reference with one addition, and the first Python that runs them."""
    file, text, since = ADDED[name]
    files = dict(reference("melt").files)
    files[file] += (_END + text + "\n").encode(errors="surrogateescape")
    return files, since
