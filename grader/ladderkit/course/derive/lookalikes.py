"""Find folders that may be one person's attempts, where no known course system named them."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence

from ladderkit.course.derive.doubts import Doubt
from ladderkit.course.derive.people import Person
from ladderkit.course.derive.questions import question
from ladderkit.course.derive.teams import Team
from ladderkit.course.intake.students import FOLDERS
from ladderkit.course.names import GROUP_WORDS, choice_name, folded, listed
from ladderkit.course.store.grade import Exhibit

MOST_NUMBERED = 3  # more names that differ only in a number are a numbered class

_MONTH = (
    "(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    "|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)"
)
_DATE = (
    r"20\d\d[-_.]?\d\d[-_.]?\d\d|\d\d?[-.]\d\d?[-.](?:20)?\d\d"
    # `may1` is more likely a name than a date, where `may 1` and `may14` are not.
    rf"|(?:{_MONTH}(?:[ _-]\d\d?|\d\d)|\d\d?[ _-]?{_MONTH}(?![a-z]))(?:,? 20\d\d)?"
)
_MARKS = re.compile(
    rf"(?<![a-z0-9])(?:{_DATE})(?:[ _t-]+\d\d?(?:[-_.h]?\d\d){{1,2}} ?(?:[ap]m|z)?)?(?!\d)"
    r"|(?<![a-z])(?:(?:attempt|try|version|ver|v|rev)[ _-]?\d+|final|late|fixed|copy|new|old"
    r"|resub\w*|revised|updated)(?![a-z])|\(\d+\)"
)
_NUMBERED_ON_PURPOSE = re.compile(rf"\b({GROUP_WORDS}|student|section) (?=\d)")


def lookalikes(names: Iterable[str]) -> list[list[str]]:
    """Return groups of names that differ only in case, a date, a word like `final`, or a digit."""
    by_stem = defaultdict(list)
    for name in names:
        words = re.findall(r"[^\W_]+", _MARKS.sub(" ", folded(name)))
        by_stem[" ".join(words)].append(name)
    by_person = defaultdict(list)
    for stem in filter(None, by_stem):
        without_digit = re.sub(r" [1-9]\b", "", _NUMBERED_ON_PURPOSE.sub(r"\1", stem))
        by_person[without_digit].append(by_stem[stem])
    # Three in a series are attempts only where other people's names are numbered as well.
    numbered = {person for person in by_person if person not in by_stem}
    found = []
    for person, stems in by_person.items():
        most = MOST_NUMBERED if numbered - {person} or person in by_stem else 2
        is_one_person = len(stems) <= most and len(by_person) > 1
        if is_one_person:
            found.append([name for names in stems for name in names])
        else:
            found += stems
    return [names for names in found if len(names) > 1]


def lookalike_groups(teams: Sequence[Team]) -> list[list[Person]]:
    """Return the groups of students whose folders may be one person's attempts."""
    firsts = [team.students[0] for team in teams if team.students and team.hand_ins()]
    by_name = {p.accounts[0][1].name: p for p in firsts if p.systems == {FOLDERS}}
    groups = [[by_name[name] for name in names] for names in lookalikes(by_name)]
    return [group for group in groups if not _are_told_apart(group)]


def _are_told_apart(group: Sequence[Person]) -> bool:
    """Say whether a list of the staff's has all of these, or one download has `Lee` and `lee`."""
    lists = [{n.roster.path for n in p.lines if not n.roster.is_the_folders} for p in group]
    downloads = [{number for number, _ in person.accounts} for person in group]
    differ_in_case = len({person.accounts[0][1].name.casefold() for person in group}) == 1
    return bool(set.intersection(*lists) or (differ_in_case and set.intersection(*downloads)))


def about_lookalikes(person: Person, group: Sequence[Person]) -> Doubt:
    """Return the check of one of several folders that may be one person's attempts."""
    by_name = {f"only-{choice_name(other.id)}": other for other in group}
    choices = {"different": "they are different people"}
    choices |= {name: f"they are one, and {other.id} counts" for name, other in by_name.items()}
    ids = [other.id for other in group]
    exhibits = []
    for other in group:
        attempts = other.accounts[-1][1].attempts
        exhibits.append(Exhibit(other.id, kept=attempts[-1].kept if attempts else ""))
    asks = f"Are these one person's attempts: {listed(ids)}?"
    asked = question("lookalikes", ids, asks, choices, exhibits)
    return Doubt(asked, {name: "left" for name, other in by_name.items() if other is not person})
