"""Who is in the class: those whom the folder keeps, those of a new download, and the rosters'."""

import contextlib
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

from ladderkit.course.intake.lookalikes import lookalikes
from ladderkit.course.intake.students import Intake, Student, folded
from ladderkit.course.request import Request
from ladderkit.course.roster.matching import Entry, match_rosters
from ladderkit.course.roster.people import People
from ladderkit.course.roster.roster import Roster, blank_roster, read_roster
from ladderkit.course.roster.teams import leaders, share_in_teams, with_moodles_teams
from ladderkit.course.store.folder import OutFolder
from ladderkit.course.store.kept_class import KeptClass, read_kept_class
from ladderkit.errors import KitError
from ladderkit.text import counted


@dataclass(frozen=True)
class Enrolment:
    entries: list[Entry]
    people: People  # the dropped too, so that what is said of them is no error
    leaders: dict[str, str]
    lookalikes: list[list[str]]
    kept: KeptClass
    rosters: list[Roster]
    facts: list[str]
    warnings: list[str]


def enrol(
    request: Request, intake: Intake | None, out: OutFolder, graded: Collection[str]
) -> Enrolment:
    """`graded` are the last run's students. The caller stores `kept` once all is found sound."""
    kept = read_kept_class(out, graded)
    warnings: list[str] = []
    if request.restore:
        kept.dropped.clear()
    if intake and request.submissions:
        warnings += kept.add(intake.students, request.submissions, out)
        warnings += [f"{name} belongs to no student, and was not graded" for name in intake.strays]
    students = with_moodles_teams([student for _, student in sorted(kept.students.items())])
    rosters = _rosters(request, students, out)
    warnings += _passed_over(request, out)
    everyone, people = match_rosters(rosters, students)
    for name in request.drop:
        if not (student := people.find(name)):
            raise KitError(f"--drop {name}: {out.root} has no such student")
        kept.drop(student)
    staying = [entry for entry in everyone if folded(entry[0].id) not in kept.dropped]
    entries = share_in_teams(staying, request.policy.clock)
    first = leaders(student for student, _ in entries)
    alike = lookalikes([student for student, _ in entries if first[student.id] == student.id])
    warnings += [
        f"{' and '.join(names)} may be one person's attempts, but each has a grade. If so, --drop "
        "the earlier. They were not compared with each other"
        for names in alike
    ]
    dropped = [student.id for student, _ in everyone if folded(student.id) in kept.dropped]
    facts = list(_facts(intake, entries, rosters, dropped))
    return Enrolment(entries, people, first, alike, kept, rosters, facts, warnings)


def _rosters(request: Request, students: Sequence[Student], out: OutFolder) -> list[Roster]:
    settings = request.assignment.settings
    if not request.rosters and not out.roster.exists():
        # With the mark, Excel reads names in any script. From here on the file is the user's.
        out.write(out.roster, "\ufeff" + blank_roster(students, settings), durable=True)
    for path in (path for path in request.rosters if not path.exists()):
        raise KitError(f"there is no {path}: give each --roster again, or --forget roster")
    return [read_roster(p, settings, request.policy.clock) for p in request.rosters or [out.roster]]


def _passed_over(request: Request, out: OutFolder) -> Iterator[str]:
    named = [path.resolve() for path in request.rosters]
    if named and out.roster.exists() and out.roster.resolve() not in named:
        settings, clock = request.assignment.settings, request.policy.clock
        with contextlib.suppress(KitError):
            if not read_roster(out.roster, settings, clock).has_entries:
                return
        yield f"{out.roster} has entries but was not read. To use them, give it as a --roster too"


def _facts(
    intake: Intake | None, entries: Sequence[Entry], rosters: Sequence[Roster], dropped: list[str]
) -> Iterator[str]:
    if intake:
        systems = sorted({student.system for student in intake.students})
        kinds = ["folders or zips" if n == "folders" else f"a {n} download" for n in systems]
        yield f"{counted(len(intake.students), 'submission')}, read as {' and '.join(kinds)}"
        yield from intake.notes
    if teams := {folded(student.team) for student, _ in entries if student.team}:
        yield counted(len(teams), "team")
    if dropped:
        yield f"dropped, until --forget drop: {', '.join(dropped)}"
    for roster in rosters:
        if roster.encoding:
            yield f"{roster.path.name} is not UTF-8, and was read as {roster.encoding}"
        if roster.unused:
            yield f"columns of {roster.path.name} that were not used: {', '.join(roster.unused)}"
