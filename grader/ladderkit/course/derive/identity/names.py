"""Join records by their names, but only where exactly one person on each side has the name."""

import itertools
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

from ladderkit.course.derive.identity.handles import BY_ID, TIERS
from ladderkit.course.derive.identity.people import People, Person
from ladderkit.course.derive.identity.records import absorb
from ladderkit.course.intake.students import FOLDERS
from ladderkit.course.systems.base import LOGIN, SIS

MOST_NAMESAKES = 20  # that are looked at, for any one name


@dataclass(frozen=True)
class Tangle:
    """Work whose owner's name fits several people."""

    subject: Person  # who handed it in
    others: tuple[Person, ...]  # any of whom they may be
    guess: Person | None  # the one that `--accept` takes

    @property
    def key(self) -> str:
        """Return the key of this doubt. Once it is accepted, `join_by_name` reads it back."""
        return f"same\t{anchor(self.subject)}\t{anchor(self.guess) if self.guess else ''}"


def anchor(person: Person) -> str:
    """Return a name for a record that does not depend on its place in a roster."""
    ids = sorted(f"{kind} {value}" for kind, value in person.ids.items() if kind != LOGIN)
    if person.entries:
        return person.id
    return ids[0] if ids else person.lines[0].typed


def join_by_name(
    records: Sequence[Person], accepted: Collection[str]
) -> tuple[list[Person], list[Tangle]]:
    """Merge the records that surely match. Return the people, and the matches left in doubt."""
    people = sorted(records, key=anchor)
    by_anchor = {anchor(person): person for person in people}
    settled = [key.split("\t")[1:] for key in accepted if key.startswith("same\t")]
    chosen = [(by_anchor[a], by_anchor[b]) for a, b in settled if {a, b} <= by_anchor.keys()]
    alone = {by_anchor[a] for a, b in settled if a in by_anchor and not b}
    people = _joined(people, chosen, BY_ID)
    for tier in TIERS:
        fits = _fits(people, [tier], alone)
        sure = {person for person, found in fits.items() if not _has_rivals(found, tier)}
        pairs = [(a, b) for a in people if a in sure for b in fits[a] if b in sure]
        people = _joined(people, pairs, tier)
    return people, list(_tangles(people, _fits(people, TIERS, alone)))


def _can_be_one(a: Person, b: Person, tier: int) -> bool:
    """Say whether nothing rules out that two records, matched at this tier, are one person."""
    # An email address or a login outweighs a student number, which may have been mistyped.
    may_differ = {FOLDERS, LOGIN, SIS} if tier == BY_ID else {FOLDERS, LOGIN}
    if any(a.ids[kind] != b.ids[kind] for kind in (a.ids.keys() & b.ids.keys()) - may_differ):
        return False
    are_both_folders = a.has_only_folders and b.has_only_folders
    return not (a.sources & b.sources or are_both_folders or a.is_a_group or b.is_a_group)


def _fits(
    people: Sequence[Person], tiers: Collection[int], alone: Collection[Person]
) -> dict[Person, list[Person]]:
    """Return, for each person, the others who could be them. Those in `alone` are left out."""
    index = People(people)
    fits: dict[Person, dict[Person, None]] = defaultdict(dict)
    for person in people:
        if person in alone:
            continue
        for handle in sorted(handle for handle in person.handles.asks if handle[0] in tiers):
            for other in index.answering(handle)[:MOST_NAMESAKES]:
                is_free = other is not person and other not in alone
                if is_free and _can_be_one(person, other, handle[0]):
                    fits[person][other] = fits[other][person] = None
    return {person: list(found) for person, found in fits.items()}


def _has_rivals(found: Sequence[Person], tier: int) -> bool:
    """Say whether any two of these matches must be different people."""
    pairs = itertools.combinations(found[:MOST_NAMESAKES], 2)
    return not all(_can_be_one(a, b, tier) for a, b in pairs)


def _joined(
    people: Sequence[Person], pairs: Sequence[tuple[Person, Person]], tier: int
) -> list[Person]:
    """Merge each pair that can still be one person, and return the people who remain."""
    went_into: dict[Person, Person] = {}

    def now(person: Person) -> Person:
        return now(went_into[person]) if person in went_into else person

    for a, b in pairs:
        a, b = now(a), now(b)
        if a is not b and _can_be_one(a, b, tier):
            absorb(a, b)
            went_into[b] = a
    return [person for person in people if person not in went_into]


def _tangles(people: Sequence[Person], fits: dict[Person, list[Person]]) -> Iterator[Tangle]:
    """Yield a tangle for each person with work who still fits someone else.

    Rows without an id are left out: those can be put right, and are reported as errors.
    """
    taken: set[Person] = set()
    for person in (person for person in people if person.entries and person in fits):
        others = sorted((p for p in fits[person] if p.entries or p.is_on_a_list), key=anchor)
        if not person.has_only_folders:  # between two downloads, the folder is the one in doubt
            others = [other for other in others if not other.has_only_folders]
        if others:
            guess = next((other for other in others if other not in taken), None)
            if guess:
                taken.add(guess)
            yield Tangle(person, tuple(others), guess)
