"""Who marks which write-up. One that has been dealt stays where it is."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from ladderkit.course.intake.students import folded
from ladderkit.course.store.folder import OutFolder
from ladderkit.course.store.grade import Grade

NOBODY = "unassigned"


@dataclass(frozen=True)
class _Dealt:
    markers: dict[str, str]  # by student


def deal(grades: Sequence[Grade], markers: Sequence[str], out: OutFolder) -> dict[str, str]:
    """The marker of each of these students. A new one goes to whoever has the fewest."""
    path = out.state / "markers.json"
    before = (out.load(path, _Dealt) or _Dealt({})).markers
    working = {folded(marker) for marker in markers}
    dealt = {}
    for grade in grades:
        earlier = before.get(grade.student, "")
        begun = grade.marking.marker if grade.marking and grade.marking.total is not None else ""
        marker = grade.marker or (earlier if folded(earlier) in working else begun)
        if marker and (marker != NOBODY or not markers):
            dealt[grade.student] = marker
    loads = Counter(map(folded, dealt.values()))
    for grade in (grade for grade in grades if grade.student not in dealt):
        dealt[grade.student] = min(markers or [NOBODY], key=lambda marker: loads[folded(marker)])
        loads[folded(dealt[grade.student])] += 1
    out.save(path, _Dealt(dealt), durable=True)
    return dealt
