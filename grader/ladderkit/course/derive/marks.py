"""Say which mark a write-up has, and ask wherever the marks that were given leave that open."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

from ladderkit.course.derive.attempts import HandIn
from ladderkit.course.derive.markbook import WHOLE, GivenMark, Rubric, whole
from ladderkit.course.derive.questions import Asker, question
from ladderkit.course.derive.work import WorkSummary
from ladderkit.course.names import choice_name, folded
from ladderkit.course.roster.marks import NO_MARKER, Marking
from ladderkit.course.store.grade import Exhibit, Mark, StaffQuestion

_AGAIN = {"remark": "it is to be marked again"}
_ANOTHER_VERSION = "0" * 16


@dataclass(frozen=True)
class MarkFinder:
    """Finds the mark of one write-up, among all that its team has been given."""

    work: WorkSummary  # with any fix
    hand_in: HandIn
    every: Sequence[HandIn]
    rubric: Rubric
    is_best: bool  # each attempt is marked in its turn
    asker: Asker

    def mark(self, given: Sequence[GivenMark]) -> Mark:
        """Return the mark. A roster's comes before any sheet's."""
        sheets = self._rows_that_may_count([each for each in given if not each.is_the_rosters])
        if rosters := self._of_the_rosters([each for each in given if each.is_the_rosters]):
            if marking := self._marking_from(rosters):
                return Mark(marking.total, self._beside(marking.total, sheets), True)
            sheets = list(filter(self._fits, sheets))
        marking = self._marking_from(sheets) if sheets else None
        return Mark(marking.total, marking) if marking else Mark()

    def _fits(self, given: GivenMark) -> bool:
        return given.versions == (self.work.writeup,) or given.works == (self.hand_in.work.key,)

    def _of_the_rosters(self, given: Sequence[GivenMark]) -> list[GivenMark]:
        """Return each member's cell: as it is, or as it was before it was changed for new work."""
        found = []
        for at, present in enumerate(given):
            if present.is_present:
                own = [each for each in given[: at + 1] if each.student == present.student]
                fitting = list(filter(self._fits, own))
                found.append(fitting[-1] if fitting else present)
        return list(filter(self._fits, found)) or found

    def _rows_that_may_count(self, given: Sequence[GivenMark]) -> list[GivenMark]:
        """Return the sheets' rows that may count, the latest first."""
        own = list(filter(self._fits, given))
        others = [each for each in given if each not in own]
        if self.is_best or not self.work.has_writeup:  # then another attempt's mark is its own
            theirs = {h.work.writeup for h in self.every if self.is_best or not h.work.is_a_result}
            others = [e for e in others if len(e.versions) > 1 or theirs.isdisjoint(e.versions)]
        if not own:
            return _latest_rows(others)[:1]
        rows = _latest_rows(own)
        # A marker may have made a correction on a page that still showed an earlier version.
        since = max(row.kept.marking.edited for row in rows)
        corrections = [e for e in _latest_rows(others) if 0 < since < e.kept.marking.edited]
        return rows + [each for each in corrections if each.kept.marking.total is not None]

    def _marking_from(self, rows: Sequence[GivenMark]) -> Marking | None:
        """Return the marking that stands, on today's rubric, or None if there is none yet."""
        given = self._one_of(rows)
        marking = replace(given.kept.marking, out_of=given.kept.out_of, version=self.work.writeup)
        if marking.total is None:
            return marking if self._fits(given) else None
        if not any(map(self._fits, rows)):
            asked = self._whether_it_stands(given)
            if self.asker.ask(asked) in _AGAIN:
                return None
            if not self.asker.answer(asked):  # so the marker's page opens on it
                marking = replace(marking, version=_ANOTHER_VERSION)
        return self._on_todays_rubric(marking, given.kept.is_rubric_sure)

    def _one_of(self, rows: Sequence[GivenMark]) -> GivenMark:
        # Of rows that agree, the first stands for them all, in the place of the last.
        by_what_it_says = {_says(row): row for row in reversed(rows)}
        distinct = list(reversed(by_what_it_says.values()))
        if len(distinct) == 1:
            return distinct[0]
        by_name: dict[str, GivenMark] = {}
        for row in distinct:
            name = choice_name(_author(row))
            by_name[f"{name}-{len(by_name) + 1}" if name in by_name else name] = row
        choices = {name: f"{_described(row)} stands" for name, row in by_name.items()}
        exhibits = [_exhibit(name, row, self._fits(row)) for name, row in by_name.items()]
        about = self.work.writeup, sorted((n, r.kept.who, _says(r)) for n, r in by_name.items())
        asks = "The write-up has been marked in more than one way. Which mark stands?"
        return by_name[self.asker.ask(question("marks", about, asks, choices, exhibits))]

    def _whether_it_stands(self, given: GivenMark) -> StaffQuestion:
        """Return the question about a mark that is not known to be for this write-up."""
        others = [v for v in given.versions if v != self.work.writeup]
        marked = next((h.work.kept for h in self.every if h.work.writeup in others), "")
        asks = "The write-up has changed since it was marked. Does the mark stand?"
        if self.work.writeup in given.versions:
            asks = "The mark came with two versions of the write-up. Is it for this one?"
        choices = {"stands": f"{_described(given)} stands"} | _AGAIN
        exhibits = [Exhibit("What changed", kept=self.work.kept, against=marked)]
        about = given.kept.who, self.work.writeup, given.versions, _says(given)
        return question("write-up", about, asks, choices, exhibits)

    def _on_todays_rubric(self, marking: Marking, is_sure: bool) -> Marking | None:
        was = marking.out_of
        now = whole(self.rubric) if WHOLE in marking.points else dict(self.rubric)
        if was == now:
            return marking
        old, new = (" + ".join(f"{points:g}" for points in r.values()) for r in (was, now))
        were = "were" if is_sure else "may have been"
        asks = f"Marks {were} given out of {old}, and it is now {new}. What becomes of them?"
        choices = {
            "scale": "scale each, so that full marks stay full",
            "keep": "keep each as it is",
        }
        asked = question("rubric", (old, new, is_sure), asks, choices | _AGAIN, is_shared=True)
        if (answer := self.asker.ask(asked)) in _AGAIN:
            return None
        points = {}
        for title, given in marking.points.items():
            factor = now[title] / was[title] if answer == "scale" and was[title] else 1
            points[title] = min(round(given * factor, 2), now[title])
        return replace(marking, points=points, out_of=now)

    def _beside(self, total: float | None, sheets: Sequence[GivenMark]) -> Marking | None:
        """Return what still counts of the markers' rows, when the roster overrides their marks."""
        rows = [row for row in sheets if self._fits(row) and row.kept.marking.total is not None]
        rows = [row for row in rows if row.kept.marking.total == total] or rows
        if not rows:
            return None
        answers = rows[0].kept.marking.discussed
        agree_on_discussion = all(row.kept.marking.discussed == answers for row in rows)
        if agree_on_discussion and len(set(map(_says, rows))) > 1:
            return Marking(discussed=answers, version=self.work.writeup)
        row = self._one_of(rows).kept
        return replace(row.marking, out_of=row.out_of, version=self.work.writeup)


def _latest_rows(given: Sequence[GivenMark]) -> list[GivenMark]:
    """Return each marker's last row, the latest first. Whole rows come before any other."""
    by_marker = defaultdict(list)
    for each in given:
        by_marker[folded(_author(each))].append(each)
    rows = [row for rows in by_marker.values() for row in _latest_of_one_marker(rows)]
    whole_rows = [row for row in rows if row.kept.marking.total is not None]
    # A row whose sheet has gone only fills a gap, so deleting one of two rivals settles it.
    rows = [row for row in whole_rows if row.is_present] or whole_rows or rows
    return sorted(rows, key=lambda row: (row.kept.marking.edited, given.index(row)), reverse=True)


def _latest_of_one_marker(rows: Sequence[GivenMark]) -> list[GivenMark]:
    """Return those of one marker's rows that stand. Saving again makes a second file."""
    present = [row for row in rows if row.is_present]
    by_hand = [row for row in present if not row.kept.marking.edited]
    among = present if by_hand else rows
    newest = max(row.kept.marking.edited for row in among)
    latest = [row for row in among if row.kept.marking.edited == newest]
    standing = [row for row in latest if row.is_present] or latest[-1:]
    # Nothing says whether a row that was written by hand is earlier or later than a page's.
    return standing + by_hand if newest else standing


def _author(given: GivenMark) -> str:
    """Return who gave a mark. Where no marker is named, each sheet may be another person's."""
    marker = given.kept.marking.marker
    if given.is_the_rosters:
        return f"row of {given.student}"
    return marker if marker not in ("", NO_MARKER) else f"sheet {given.kept.sheet}".strip()


def _says(given: GivenMark) -> str:
    """Return what two marks must share in order to agree."""
    marking = given.kept.marking
    return repr(
        (sorted(marking.points.items()), sorted(marking.discussed.items()), marking.comment)
    )


def _described(given: GivenMark) -> str:
    return f"the mark of {sum(given.kept.marking.points.values()):g} ({_author(given)})"


def _exhibit(name: str, given: GivenMark, fits: bool) -> Exhibit:
    marking = given.kept.marking
    lines = [f"{title or 'Write-up'}: {points:g}" for title, points in marking.points.items()]
    lines += [
        f"discusses {g}: {'yes' if is_so else 'no'}" for g, is_so in marking.discussed.items()
    ]
    lines += [f"comment: {marking.comment}"] if marking.comment else []
    lines += [] if fits else ["This was given for another version of the write-up."]
    return Exhibit(name, "\n".join(lines))
