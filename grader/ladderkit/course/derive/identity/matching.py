"""Work out who is in the class: everyone in a download or on a roster, each just once."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from ladderkit.course.derive.identity.names import Tangle, anchor, join_by_name
from ladderkit.course.derive.identity.people import People, Person
from ladderkit.course.derive.identity.records import from_downloads, roster_lines, with_lines
from ladderkit.course.derive.identity.rows import check_unmatched, merged_row
from ladderkit.course.names import folded, student_id
from ladderkit.course.roster.roster import Roster
from ladderkit.course.store.evidence import Download


@dataclass(frozen=True)
class Matching:
    """The people of a class, and the matches between records that are left in doubt."""

    people: People
    tangles: list[Tangle]
    near_misses: list[tuple[Person, Person]]  # someone only on a roster, and whom the row may mean


def match_people(
    downloads: Sequence[Download], rosters: Sequence[Roster], accepted: Collection[str] = ()
) -> Matching:
    """Join the downloads' entries and the rosters' rows into people.

    The order of rows has no effect. Raises KitError, naming the row, if a roster is wrong.
    """
    lines = roster_lines(rosters, downloads)
    records = with_lines(from_downloads(downloads, lines, accepted), lines)
    everyone, tangles = join_by_name(records, accepted)
    _name_those_without_work(everyone)
    for person in everyone:
        person.row = merged_row(person)
    people = People(sorted(everyone, key=lambda person: (folded(person.id), person.id)))
    return Matching(people, tangles, list(check_unmatched(people)))


def _name_those_without_work(people: Sequence[Person]) -> None:
    """Give an id to each person who is only on a roster.

    It is what the roster calls them, followed by a system's id if another is called that too.
    """
    wanted = {}
    for person in people:
        lines = sorted(person.lines, key=lambda line: (not line.roster.system, not line.ids))
        wanted[person] = person.id or student_id(lines[0].typed)
    uses = Counter(map(folded, wanted.values()))
    for person in people:
        if person.id:
            continue
        is_shared = uses[folded(wanted[person])] > 1 and person.is_on_a_list
        number = anchor(person).rpartition(" ")[2]
        person.id = student_id(f"{wanted[person]}_{number}") if is_shared else wanted[person]
        person.handles.add_id(person.id, asks=False)
