"""Entries that may be one person's attempts, in a packaging that we do not know."""

import re
from collections import defaultdict
from collections.abc import Sequence

from ladderkit.course.intake.students import Student, folded

MOST_NUMBERED = 3  # more entries that differ only in a number are a numbered class

_MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_MARKS = re.compile(
    rf"(?<![a-z0-9])(?:20\d\d[-_.]?\d\d[-_.]?\d\d|\d\d?[-.]\d\d?[-.](?:20)?\d\d|{_MONTH}[ _-]?\d\d?"
    r"(?:,? 20\d\d)?)(?:[ _t-]+\d\d?(?:[-_.h]?\d\d){1,2} ?(?:[ap]m|z)?)?(?!\d)"
    r"|(?<![a-z])(?:(?:attempt|try|version|ver|v|rev)[ _-]?\d+|final|late|fixed|copy|new|old"
    r"|resub\w*|revised|updated)(?![a-z])|\(\d+\)"
)


def lookalikes(students: Sequence[Student]) -> list[list[str]]:
    """Ids that differ only in a date, a word such as `final`, or a small number."""
    plain = [student.id for student in students if student.system == "folders" and student.attempts]
    by_stem = defaultdict(list)
    for name in plain:
        by_stem[" ".join(re.findall(r"[^\W_]+", _MARKS.sub(" ", folded(name))))].append(name)
    by_person = defaultdict(list)
    for stem in filter(None, by_stem):
        by_person[re.sub(r" [1-9]$", "", stem)].append(by_stem[stem])
    found = []
    for stems in by_person.values():
        is_numbered = len(stems) <= MOST_NUMBERED and len(by_person) > 1
        found += [[name for names in stems for name in names]] if is_numbered else stems
    return [names for names in found if names[1:]]
