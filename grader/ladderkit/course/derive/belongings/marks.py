"""Find the mark of each write-up, from the markers' sheets and the rosters."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from ladderkit.assignment.settings import WriteupRule
from ladderkit.course.derive.belongings.subjects import Subjects
from ladderkit.course.derive.doubts import Alternative, Candidate, Doubt
from ladderkit.course.derive.identity.people import People, Person
from ladderkit.course.derive.teams import Team
from ladderkit.course.names import folded
from ladderkit.course.roster.marks import Marking, SheetRow
from ladderkit.course.store.evidence import About, Evidence, KeptMark
from ladderkit.course.store.grade import Flag, Mark, writeup_doubt_key
from ladderkit.digests import digest
from ladderkit.errors import KitError

WHOLE = ""  # the one row of a mark in a roster
_MARK_AGAIN = "have it marked again on the marker's new page, or give its `writeup` in roster.csv"

Rubric = Mapping[str, float]


@dataclass(frozen=True)
class _Given:
    """A kept mark, on today's rubric."""

    kept: KeptMark
    marking: Marking
    where: str  # "" if its sheet is no longer in marks/

    def fits(self, candidate: Candidate) -> bool:
        """Say whether the mark was given for this candidate's version of the write-up."""
        about = self.kept.about
        return candidate.work.writeup in about.versions or candidate.work.checksum == about.checksum

    @property
    def says(self) -> object:
        """Return what two marks must share in order to agree."""
        return self.marking.points, self.marking.discussed, self.marking.comment


class Markbook:
    """The marks of each team's write-up, from sheets and from rosters."""

    def __init__(
        self, evidence: Evidence, people: People, subjects: Subjects, rule: WriteupRule
    ) -> None:
        self._evidence, self._people, self._subjects = evidence, people, subjects
        self._rubric = {row.title: row.points for row in rule.rows}
        self._last_rubric = evidence.rubrics[-1] if evidence.rubrics else self._rubric
        self._sheets: dict[Team, list[_Given]] = defaultdict(list)
        self._rosters: dict[Team, list[_Given]] = defaultdict(list)

    def take_in(
        self, rows: Iterable[SheetRow], now: Callable[[Person], About], is_migrating: bool
    ) -> None:
        """Add each new mark to the evidence, and give every mark to the team that has its work.

        `now` gives the work that a person has. Raises KitError for a mark that cannot be right.
        """
        known = {self._identity(kept): kept for kept in self._evidence.marks}
        whole = filter(_is_whole, self._evidence.marks)
        in_rosters = {self._people.known(kept.student): kept for kept in whole}
        present: dict[tuple[Person | None, str], str] = {}
        for row in rows:
            person = self._whose(row)
            says = digest(row.marking)
            if (person, says) not in known:
                known[person, says] = self._keep(person, row, now(person), is_migrating)
            present[person, says] = row.where
        for identity, kept in known.items():
            if not _is_whole(kept) and kept.out_of.keys() == self._rubric.keys():
                self._file(kept, present.get(identity, ""), self._sheets)
        for person in (person for person in self._people.all if person.row.writeup is not None):
            where = str(next(line for line in person.lines if "writeup" in line.values))
            row = SheetRow(where, person.id, Marking({WHOLE: person.row.writeup or 0}))
            last = in_rosters.get(person)
            if last is None or last.marking != row.marking:
                last = self._keep(person, row, now(person), is_migrating)
            self._file(last, where, self._rosters)
        if self._evidence.rubrics[-1:] != [self._rubric]:
            self._evidence.rubrics.append(self._rubric)

    def _identity(self, kept: KeptMark) -> tuple[Person | None, str]:
        return self._people.known(kept.student), digest(kept.marking)

    def _whose(self, row: SheetRow) -> Person:
        try:
            if person := self._people.find(row.student):
                return person
            raise KitError(f"unknown student {row.student!r}")
        except KitError as error:
            raise KitError(f"{row.where}: {error}") from None

    def _keep(self, person: Person, row: SheetRow, now: About, is_migrating: bool) -> KeptMark:
        """Record a new mark, with the work that it is about and the rubric it was given under."""
        marking, subjects = row.marking, self._subjects
        rubrics = [marking.out_of] if marking.out_of else [self._last_rubric, self._rubric]
        rubrics = [_whole(rubric) if WHOLE in marking.points else rubric for rubric in rubrics]
        rubrics = [rubric for rubric in rubrics if rubric.keys() == rubrics[-1].keys()]
        possible = [rubric for rubric in rubrics if not _beyond(marking, rubric)]
        if not possible:
            raise KitError(f"{row.where}: {_beyond(marking, rubrics[-1])}")
        if marking.version:
            about = subjects.shown_with(person, marking.version, now)
        else:
            about = subjects.last_shown(person, now)
        is_sure = is_migrating or possible[0] == possible[-1]
        kept = KeptMark(person.id, marking, about, dict(possible[0]), is_sure)
        # A mark that comes before any work is about whatever comes first.
        if about.attempts or about.versions:
            self._evidence.marks.append(kept)
        return kept

    def _file(self, kept: KeptMark, where: str, under: dict[Team, list[_Given]]) -> None:
        """Scale a mark to today's rubric, and list it under each team that has its work."""
        rubric = _whole(self._rubric) if _is_whole(kept) else self._rubric
        version = kept.marking.version
        if not version and kept.about.versions:
            version = kept.about.versions[0]
        marking = replace(_rescaled(kept.marking, kept.out_of, rubric), version=version)
        for team in self._subjects.teams_with(kept.about.attempts, kept.student):
            under[team].append(_Given(kept, marking, where))

    def apply_marks(self, team: Team, candidate: Candidate) -> Candidate:
        """Return the candidate with its mark, and any flags and doubts about that."""
        sheets = _standing(self._sheets[team], candidate)
        rosters = [g for g in self._rosters[team] if g.fits(candidate)] or self._rosters[team]
        rosters = sorted(rosters, key=lambda given: given.kept.student)
        if not (deciding := rosters or sheets):
            return candidate

        def with_mark(given: _Given, marking: Marking | None = None) -> Candidate:
            marking = marking or given.marking
            if given.fits(candidate):
                marking = replace(marking, version=candidate.work.writeup)
            if not rosters:
                return replace(candidate, mark=Mark(marking.total, marking))
            sheet = sheets[0].marking if sheets and sheets[0].fits(candidate) else None
            return replace(candidate, mark=Mark(marking.total, sheet, is_the_rosters=True))

        marked = with_mark(deciding[0])
        if marked.mark.points is None:
            return marked
        flags, doubts = _flags(deciding[0], marked.mark), _doubts(deciding, candidate, with_mark)
        return replace(marked, flags=(*marked.flags, *flags), doubts=(*marked.doubts, *doubts))


def _is_whole(kept: KeptMark) -> bool:
    """Say whether a mark is a roster's, which is one number for the whole write-up."""
    return WHOLE in kept.marking.points


def _whole(rubric: Rubric) -> dict[str, float]:
    """Return a rubric of one row, which is worth all of this one's points."""
    return {WHOLE: round(sum(rubric.values()), 2)}


def _beyond(marking: Marking, rubric: Rubric) -> str:
    """Return what is wrong if any mark lies outside this rubric, or else ""."""
    for title, points in marking.points.items():
        if not 0 <= points <= rubric[title]:
            return f"a mark is from 0 to {rubric[title]:g}, not {points:g}"
    return ""


def _rescaled(marking: Marking, was: Rubric, now: Rubric) -> Marking:
    """Scale a marking from one rubric to another, row by row, so that full marks stay full."""
    points: dict[str, float] = {}
    for title, given in marking.points.items():
        if was[title]:
            points[title] = min(round(given * now[title] / was[title], 2), now[title])
        else:
            points[title] = 0
    return replace(marking, points=points, out_of=dict(now))


def _standing(given: Sequence[_Given], candidate: Candidate) -> list[_Given]:
    """Return the rows that count, the latest first. Several may, if none supersedes the rest."""
    own = [each for each in given if each.fits(candidate)]
    by_marker = defaultdict(list)
    for each in own or given:
        by_marker[folded(each.marking.marker)].append(each)
    rows = [row for rows in by_marker.values() for row in _latest_of_one_marker(rows)]
    whole = [row for row in rows if row.marking.total is not None]
    # A row whose sheet has gone only fills a gap, so deleting one of two rivals settles it.
    rows = [row for row in whole if row.where] or whole or rows
    # Of rows that have no time of editing, the last to reach the folder comes first.
    rows.sort(key=lambda row: (row.marking.edited, given.index(row)), reverse=True)
    return rows if own else rows[:1]


def _latest_of_one_marker(rows: Sequence[_Given]) -> list[_Given]:
    """Return those of one marker's rows that stand.

    A marker who saves again gets a second file, and their later edit stands.
    """
    present = [row for row in rows if row.where]
    by_hand = [row for row in present if not row.marking.edited]
    among = present if by_hand else rows
    newest = max(row.marking.edited for row in among)
    latest = [row for row in among if row.marking.edited == newest]
    standing = [row for row in latest if row.where] or latest[-1:]
    # Nothing says whether a row that was written by hand is earlier or later than a page's.
    return standing + by_hand if newest else standing


def _flags(given: _Given, mark: Mark) -> Iterator[Flag]:
    was, now = _whole(given.kept.out_of)[WHOLE], _whole(given.marking.out_of)[WHOLE]
    if given.kept.out_of != given.marking.out_of:
        text = f"the write-up was marked out of {was:g}, and has been scaled to {now:g}, row by row"
        yield Flag(text, "if that is not what you want, " + _MARK_AGAIN)
    if not given.where:
        text = "the write-up's mark is from a sheet that is no longer in marks/"
        yield Flag(text, "to take it back, add the marker's row again with blank marks", True)
    if mark.is_the_rosters and mark.sheet and mark.sheet.total not in (None, mark.points):
        theirs = mark.sheet.total
        text = f"the roster's mark of {mark.points:g} was used, and not the marker's {theirs:g}"
        yield Flag(text, "to use the marker's, clear the roster's `writeup`", True)


def _doubts(
    deciding: Sequence[_Given], candidate: Candidate, with_mark: Callable[..., Candidate]
) -> Iterator[Doubt]:
    """Yield doubts about a mark: a changed write-up, rival marks, or an unsure rubric."""
    given, *others = deciding
    total = f"{given.marking.total:g}"
    if not given.fits(candidate):
        yield Doubt(
            writeup_doubt_key(given.marking.version, candidate.work.writeup),
            "the write-up has changed since it was marked",
            f"the mark of {total} stands",
            (Alternative("the new write-up earns another mark"),),
            _MARK_AGAIN,
            "always",
        )
    if rivals := [other for other in others if other.says != given.says]:
        yield Doubt(
            digest("marks", candidate.about.attempts, [each.says for each in (given, *rivals)]),
            "the write-up has been marked in more than one way",
            _by_whom(given),
            tuple(Alternative(_by_whom(rival), with_mark(rival)) for rival in rivals),
            "delete the mark that is wrong, or give its `writeup` in roster.csv",
        )
    as_written = replace(given.marking, points=given.kept.marking.points)
    if not given.kept.is_rubric_sure and not _beyond(as_written, given.marking.out_of):
        yield Doubt(
            digest("rubric", given.kept),
            "the mark came in the same run as a change of the write-up's points",
            f"it was given on the old points, and comes to {total}",
            (Alternative("it was given on the new points", with_mark(given, as_written)),),
            "have it marked again on the marker's new page",
        )


def _by_whom(given: _Given) -> str:
    sheet = given.where.rpartition(" row ")[0].replace("\\", "/").rpartition("/")[2]
    who = given.marking.marker or sheet or "an earlier sheet"
    return f"the mark of {given.marking.total:g} stands ({who}, for {given.kept.student})"
