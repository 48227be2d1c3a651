"""Deal the write-ups out to markers. One that has been dealt stays with its marker."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from ladderkit.course.names import folded
from ladderkit.course.store.folder import OutFolder
from ladderkit.course.store.grade import Grade
from ladderkit.records import read_record

NOBODY = "unassigned"


@dataclass(frozen=True)
class _Dealt:
    markers: dict[str, str]  # by student


def deal(grades: Sequence[Grade], markers: Sequence[str], out: OutFolder) -> dict[str, str]:
    """Choose and store each write-up's marker. Return the markers by the students of `grades`.

    The roster's choice comes first, then the last run's if that marker is still listed, then
    whoever has already marked it. Any other write-up goes to whoever has the fewest.
    """
    path = out.state / "markers.json"
    before = (read_record(_Dealt, path) or _Dealt({})).markers
    working = {folded(marker) for marker in markers}
    dealt = {}
    for grade in grades:
        earlier = (before.get(name, "") for name in (grade.student, *grade.who.members))
        staying = next((marker for marker in earlier if folded(marker) in working), "")
        sheet = grade.work.mark.sheet if grade.work else None
        marked_by = sheet.marker if sheet and sheet.total is not None else ""
        marker = grade.who.marker or staying or marked_by
        if marker and (marker != NOBODY or not markers):
            dealt[grade.student] = marker
    loads = Counter(map(folded, dealt.values()))
    for grade in grades:
        if grade.student not in dealt:
            least_busy = min(markers or [NOBODY], key=lambda marker: loads[folded(marker)])
            dealt[grade.student] = least_busy
            loads[folded(least_busy)] += 1
    out.save(path, _Dealt(dict(sorted(dealt.items()))), durable=True)
    return dealt
