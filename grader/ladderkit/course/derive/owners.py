"""Raise doubts about whose work something is, or whom a roster's row is for."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from ladderkit.course.derive.doubts import Alternative, Candidate, Doubt
from ladderkit.course.derive.identity.lookalikes import lookalikes
from ladderkit.course.derive.identity.matching import Matching
from ladderkit.course.derive.identity.names import Tangle
from ladderkit.course.derive.identity.people import Person
from ladderkit.course.derive.identity.records import one_student_key
from ladderkit.course.derive.teams import Team
from ladderkit.course.intake.students import FOLDERS
from ladderkit.course.names import bare_words, listed, looks_like_a_group
from ladderkit.course.systems.base import ORG, USERNAME
from ladderkit.digests import digest

_COLUMNS = {"Canvas": "canvas_id", "Moodle": "moodle_id", ORG: ORG, USERNAME: USERNAME}

Concern = tuple[Person, Doubt]


def owner_doubts(matching: Matching, students: Sequence[Person]) -> Iterator[Concern]:
    """Yield each doubt about who someone is, once for each person whom it concerns.

    `students` are those who are not dropped.
    """
    staying = set(students)
    for tangle in (tangle for tangle in matching.tangles if tangle.subject in staying):
        doubt = _namesake(tangle)
        yield from ((person, doubt) for person in (tangle.subject, *tangle.others))
    for unknown, close in (pair for pair in matching.near_misses if staying.issuperset(pair)):
        doubt = _about_owner(
            digest("near miss", unknown.id, close.id),
            f"the roster's row for {unknown.id} matches nobody, and may be meant for {close.id}",
            "they are two people",
            ["the row is meant for the one who handed in work"],
            f"write that row's `student` as {close.id}, in place of the row that they have",
        )
        yield from ((unknown, doubt), (close, doubt))
    for person in students:
        yield from ((person, doubt) for doubt in _moodle_doubts(person))


def _about_owner(key: str, question: str, taken: str, others: Sequence[str], step: str) -> Doubt:
    """Return a doubt about whose work something is. Such a doubt always holds the grade."""
    return Doubt(key, question, taken, tuple(map(Alternative, others)), step, "always", True)


def _namesake(tangle: Tangle) -> Doubt:
    """Return the doubt about work whose name fits several people."""
    subject, guess = tangle.subject, tangle.guess
    step = f"--drop {subject.id}, and give that work again under its student's exact id"
    if not any(other.entries for other in tangle.others):
        column = next((_COLUMNS[k] for k in _COLUMNS if k in tangle.others[0].ids), "canvas_id")
        step = f"in roster.csv, give {subject.id} the right id in a column called `{column}`"
    question = f"the name on the work of {subject.id} fits {listed(map(_described, tangle.others))}"
    if len(tangle.others) <= 1:
        question += ", and so does another's"
    someone_else = "it is the work of someone else"
    taken = f"it is the work of {_described(guess)}" if guess else someone_else
    others = [f"it is the work of {_described(p)}" for p in tangle.others if p is not guess]
    return _about_owner(tangle.key, question, taken, others or [someone_else], step)


def _described(person: Person) -> str:
    ids = [f"{kind} {value}" for kind, value in person.ids.items() if kind != FOLDERS]
    return person.id if person.entries or not ids else f"{person.name} ({ids[0]})"


def _moodle_doubts(person: Person) -> Iterator[Doubt]:
    """Yield a doubt for each sign that a Moodle entry is a group's, and not a student's.

    Moodle's groups and its participants are numbered apart, so one number can be both.
    """
    entry = next((entry for _, entry in person.entries if entry.system == "Moodle"), None)
    if entry is None:
        return
    step = "give Moodle's grading worksheet as --roster, with its Group column"
    if person.is_a_group:
        question = f"{entry.name} seems to be a group, and no roster names its members"
        others = ["it is a group's, and Moodle would give its grade to a stranger"]
        yield _about_owner(one_student_key(entry), question, "it is one student's", others, step)
    sheet = next((line for line in person.lines if line.roster.system == "Moodle"), None)
    if sheet and set(bare_words(sheet.typed)).isdisjoint(bare_words(entry.name)):
        question = f"one number is {entry.name} in the download, and {sheet.typed} on the worksheet"
        key = digest("two names", entry.id, sheet.typed)
        yield _about_owner(key, question, "they are one person", ["the first is a group"], step)


def lookalike_groups(teams: Sequence[Team]) -> list[list[Person]]:
    """Return the groups of students whose folders may be one person's attempts."""
    firsts = [team.students[0] for team in teams if team.students and team.hand_ins]
    by_name = {person.entries[0][1].name: person for person in firsts if person.has_only_folders}
    groups = [[by_name[name] for name in names] for names in lookalikes(by_name)]
    return [group for group in groups if not _are_told_apart(group)]


def _are_told_apart(group: Sequence[Person]) -> bool:
    """Say whether these are known to be different people.

    They are if a list of the instructor's has them all, or one download has `Lee` and `lee`.
    """
    lists = [
        {line.roster.path for line in p.lines if not line.roster.is_the_folders} for p in group
    ]
    downloads = [{number for number, _ in person.entries} for person in group]
    differ_in_case = len({person.entries[0][1].name.casefold() for person in group}) == 1
    return bool(set.intersection(*lists) or (differ_in_case and set.intersection(*downloads)))


def lookalike_doubts(
    groups: Sequence[Sequence[Person]], graded: Mapping[Person, Candidate]
) -> Iterator[Concern]:
    """Yield a doubt for each member of each group, with the others' work as its alternatives."""
    for group in groups:
        names = listed(person.id for person in group)
        for person in group:
            others = (other for other in group if other is not person and other in graded)
            yield (
                person,
                Doubt(
                    digest("lookalikes", names),
                    f"these may be one person's attempts: {names}",
                    "they are different people",
                    tuple(Alternative(f"the work of {o.id} counts", graded[o]) for o in others),
                    "--drop each attempt that should not count",
                ),
            )


def doubts_about_the_missing(teams: Sequence[Team]) -> dict[Person, list[Doubt]]:
    """Return, for those who seem to have handed in nothing, any doubts that should stop a zero."""
    having = [person for team in teams if team.hand_ins for person in team.students]
    alone = {person for team in teams if len(team.timelines) == 1 for person in team.students}
    groups = [
        p for p in having if p in alone and any(looks_like_a_group(e.name) for _, e in p.entries)
    ]
    unlisted = [person for person in having if not person.is_on_a_list]
    doubts = defaultdict(list)
    for person in (p for team in teams if not team.hand_ins for p in team.students):
        kinds = person.ids.keys() & _COLUMNS.keys()
        unclaimed = groups + [other for other in unlisted if kinds and kinds.isdisjoint(other.ids)]
        if unclaimed:
            names = listed(other.id for other in dict.fromkeys(unclaimed))
            question = f"some work is not known to be anyone's on the roster: {names}"
            step = "in roster.csv, give that work its student's id, or its members a `team`"
            key, others = digest("unclaimed", person.id, names), ["it is this student's"]
            doubts[person].append(
                _about_owner(key, question, "they handed in nothing", others, step)
            )
        if time := person.row.submitted or person.row.modified:
            question = "the roster has a time of submission, but no download has had the work"
            key, others = digest("not downloaded", person.id, time), ["the download is out of date"]
            step = "give a newer download"
            doubts[person].append(
                _about_owner(key, question, "they handed in nothing", others, step)
            )
    return doubts
