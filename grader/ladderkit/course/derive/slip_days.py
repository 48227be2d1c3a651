"""Count the slip days that this class's students spent on earlier assignments."""

from collections import Counter
from collections.abc import Mapping, Sequence

from ladderkit.course.derive.identity.people import People, Person
from ladderkit.course.intake.students import FOLDERS
from ladderkit.course.names import listed
from ladderkit.course.store.evidence import EarlierFolder, SpentDays
from ladderkit.course.systems.base import LOGIN


def slip_days_spent(
    folders: Sequence[EarlierFolder], people: People
) -> tuple[Counter[Person], list[str]]:
    """Return the days that each person may have spent, and warnings of any that are nobody's."""
    spent: Counter[Person] = Counter()
    by_id = {pair: person for person in people.all for pair in person.ids.items()}
    warnings = []
    for folder in folders:
        unknown = []
        for record in folder.spent:
            found = _who_spent(record, by_id, people)
            spent.update(dict.fromkeys(found, record.days))
            if not found:
                unknown.append(record.student)
        if unknown:
            warnings.append(f"{folder.place} has slip days of nobody here: {listed(unknown)}")
    return spent, warnings


def _who_spent(
    record: SpentDays, by_id: Mapping[tuple[str, str], Person], people: People
) -> list[Person]:
    """Return the people of this class whom another folder's record of slip days may be about.

    Namesakes who cannot be told apart are all charged, which at worst holds a grade.
    """
    # Moodle numbers its participants anew for each assignment.
    ids = {kind: value for kind, value in record.ids.items() if kind != "Moodle"}
    if known := [by_id[pair] for pair in ids.items() if pair in by_id]:
        return known[:1]
    names = [ids.get(LOGIN, ""), record.name if "Moodle" in record.ids else record.student]
    for name in (*names, record.name):
        if name and (found := people.called(name)):
            # No id matched, so anyone who has an id of the same system is someone else.
            return [p for p in found if (ids.keys() & p.ids.keys()) <= {FOLDERS}]
    return []
