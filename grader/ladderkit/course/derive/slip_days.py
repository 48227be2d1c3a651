"""Count the slip days that this class's students spent on earlier assignments."""

from collections import Counter
from collections.abc import Mapping, Sequence

from ladderkit.course.derive.people import People, Person
from ladderkit.course.intake.students import FOLDERS
from ladderkit.course.names import listed
from ladderkit.course.store.record import EarlierFolder, Standing
from ladderkit.course.systems import SYSTEMS
from ladderkit.course.systems.base import LOGIN


def slip_days_spent(
    folders: Sequence[EarlierFolder], people: People
) -> tuple[Counter[Person], list[str]]:
    """Return the most that each person may have spent, and warnings of days that are nobody's.

    Days are charged to everyone who may have spent them, which at worst raises a question.
    """
    spent: Counter[Person] = Counter()
    by_id = {pair: person for person in people.all for pair in person.ids.items()}
    warnings = []
    for folder in folders:
        here: Counter[Person] = Counter()
        unknown = []
        for spender in folder.spenders:
            if not (found := _who_spent(spender, by_id, people)):
                unknown.append(spender.student)
                # Only those whom the same system names are known not to be this one.
                its_systems = spender.ids.keys() & SYSTEMS.keys()
                found = [person for person in people.all if its_systems.isdisjoint(person.ids)]
            here |= Counter(dict.fromkeys(found, spender.slip_days))
        spent += here
        if unknown:
            warnings.append(f"{folder.place} has slip days of nobody known here: {listed(unknown)}")
    return spent, warnings


def _who_spent(
    spender: Standing, by_id: Mapping[tuple[str, str], Person], people: People
) -> list[Person]:
    """Return the people of this class who have an id or a name of another folder's student."""
    passing = {system.name for system in SYSTEMS.values() if not system.ids_last_a_term}
    ids = {kind: value for kind, value in spender.ids.items() if kind not in passing}
    if known := [by_id[pair] for pair in ids.items() if pair in by_id]:
        return known[:1]
    # Their id in that folder was made from the system's, so it lasts only if the system's does.
    lasting_id = spender.student if passing.isdisjoint(spender.ids) else ""
    for name in (ids.get(LOGIN, ""), lasting_id, spender.name):
        if name and (found := people.called(name)):
            # No id matched, so anyone who has an id of the same system is someone else.
            return [p for p in found if (ids.keys() & p.ids.keys()) <= {FOLDERS}]
    return []
