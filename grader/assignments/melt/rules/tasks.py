"""List the handout's tasks within Location and ArrayQueue, so that the check can name the next."""

from ladderkit.rules import Calls, Task

_VALUES = Calls(
    ["from location import Location", "a, b = Location('and'), Location('ant')"],
    "print(str(a), a == Location('and'), a == b, a < b, b < a, Location('and') in {a})",
    "and True False True False True",
)
# The neighbors of "and" down to the last of each kind, as checksums: students get this file.
_CHANGES, _INSERTIONS, _DELETIONS = "1077678295", "582886786", "3831559055"


def _neighbors(count: int, checksum: str) -> list[Calls]:
    before = [
        "import zlib",
        "from location import Location",
        "a = Location('and')",
        "a.start()",
        f"found = [str(a.next_neighbor()) for _ in range({count}) if not a.is_done()]",
    ]
    return [Calls(before, "print(zlib.crc32(' '.join(found).encode()))", checksum)]


_WATCHED_QUEUE = """
import contextlib
from fixed_array import FixedArray
sizes, make = [], FixedArray.__init__
FixedArray.__init__ = lambda array, size: (sizes.append(size), make(array, size))[1]
from array_queue import ArrayQueue
a = ArrayQueue()
"""
_ROUND_AND_ROUND = """
waiting, is_right = [], bool(sizes)
for item in range(2 * sizes[0] if sizes else 0):
    a.add(item)
    waiting.append(item)
    if len(waiting) >= min(3, sizes[0] - 1):
        is_right &= (a.get_length(), a.get_front()) == (len(waiting), waiting.pop(0))
        a.remove()
for ask in (ArrayQueue().get_front, ArrayQueue().remove):
    with contextlib.suppress(IndexError):
        ask()
        is_right = False
"""
_OVERFILLED = """
with contextlib.suppress(Exception):
    for item in range(sizes[0] + 1):
        a.add(item)
for item in range(sizes[0] + 1 if sizes[1:] else 0):
    assert a.get_front() == item
    a.remove()
"""

TASKS = [
    Task("Location's str and comparisons", 1, "location.py", [_VALUES]),
    Task("the changes", 1, "location.py", _neighbors(75, _CHANGES)),
    Task(
        "the insertions",
        1,
        "location.py",
        _neighbors(179, _INSERTIONS),
        not_begun=_CHANGES,
        lacks="After the 75 changes of 'and' should come 'aand', but is_done is True.",
    ),
    Task(
        "the deletions",
        1,
        "location.py",
        _neighbors(182, _DELETIONS),
        not_begun=_INSERTIONS,
        lacks="After 'andz', the last insertion, should come 'nd', but is_done is True.",
    ),
    Task(
        "the queue, without growing",
        2,
        "array_queue.py",
        [Calls([_WATCHED_QUEUE, _ROUND_AND_ROUND], "print(is_right)", "True")],
    ),
    Task(
        "the queue's growing",
        2,
        "array_queue.py",
        [Calls([_WATCHED_QUEUE, _OVERFILLED], "print(len(sizes) > 1)", "True")],
        not_begun="False",
        lacks="When the array is full, add does not yet make a larger one.",
    ),
]
