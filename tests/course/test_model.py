"""Made-up terms, graded step by step beside a model that knows what really happened.

The model shares no code with the package. LADDERKIT_TERMS sets how many terms each course system
gets; `make model` runs 2,000 in all.
"""

import csv
import functools
import io
import os
import random
import re
import shutil
import tempfile
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from pathlib import Path

import pytest
from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    precondition,
    rule,
    run_state_machine_as_test,
)

from ladderkit.course import run
from ladderkit.course.store import keys
from ladderkit.judge.grader import Grader
from made_up_sites import (
    DEADLINE,
    NAMES,
    Blackboard,
    Brightspace,
    Canvas,
    Folders,
    Gradescope,
    Moodle,
)
from tiny_course import DUE, WRITEUP, Term, program, work, write_tiny_kit

TERMS = int(os.environ.get("LADDERKIT_TERMS", "6"))
STUDENTS = st.integers(0, len(NAMES) - 1)
PASSES = st.sampled_from(["", "a", "ab", "c", "abc"])


@dataclass(frozen=True)
class Made:
    """One version of one student's work."""

    author: int
    number: int
    passes: str
    essay: int

    @property
    def files(self):
        return work(
            self.passes, f"{self.author}_{self.number}", f"Essay {self.author} {self.essay}"
        )


@dataclass(frozen=True)
class Sent:
    made: Made
    time: datetime
    serial: int


@dataclass
class Pupil:
    sent: list = field(default_factory=list)
    seen: list = field(default_factory=list)  # those that a download has had
    team: str = ""
    adjust: int = 0
    is_extended: bool = False
    is_excused: bool = False
    has_comment: bool = False
    has_gone_back: bool = False
    dropped_with: tuple | None = None  # holds their work at the time, if they had any


def as_csv(header, rows, rng):
    csv.writer(text := io.StringIO()).writerows([header, *rng.sample(rows, len(rows))])
    return text.getvalue()


class ATerm(RuleBasedStateMachine):
    def __init__(self, site, kit):
        super().__init__()
        self.site, self.term = site, Term(Path(tempfile.mkdtemp()), kit)
        self.pupils = [Pupil() for _ in NAMES]
        self.now, self.serial, self.rng = DEADLINE - timedelta(days=2), 0, random.Random(0)
        self.marks, self.fixed = {}, None  # by author and essay; and the work that has a fix

    def teardown(self):
        shutil.rmtree(self.term.folder)

    # What happens

    @initialize(passes=st.lists(PASSES, min_size=2, max_size=len(NAMES)), has_a_team=st.booleans())
    def begin(self, passes, has_a_team):
        if has_a_team and self.site.has_times:
            self.pupils[0].team = self.pupils[1].team = "T"
        for n, own in enumerate(passes):
            self.hand_in(n, own, is_rewritten=True)
        self.download()
        for n in range(len(passes) - 1):
            self.write_mark(n, 5 - n)
        self.grade()

    def send(self, n, made):
        self.serial += 1
        self.now += timedelta(minutes=7)
        self.pupils[n].sent.append(Sent(made, self.now, self.serial))

    @rule(n=STUDENTS, passes=PASSES, is_rewritten=st.booleans())
    def hand_in(self, n, passes, is_rewritten):
        sent = self.pupils[n].sent
        essay = sent[-1].made.essay if sent and not is_rewritten else self.serial
        self.send(n, Made(n, self.serial, passes, essay))

    @rule(n=STUDENTS, passes=PASSES)
    def resubmit_and_download(self, n, passes):
        self.hand_in(n, passes, is_rewritten=False)
        self.download()

    @rule(n=STUDENTS, which=st.integers(0, 3))
    def go_back(self, n, which):
        if sent := self.pupils[n].sent:
            self.send(n, sent[which % len(sent)].made)
            self.pupils[n].has_gone_back = True
            self.download()

    @rule(n=STUDENTS, passes=PASSES)
    def resubmit_and_think_better_of_it(self, n, passes):
        """The two rules above seldom fall on one student in turn by chance."""
        self.resubmit_and_download(n, passes)
        self.go_back(n, -2)

    @rule()
    def pass_the_deadline(self):
        self.now = max(self.now, DEADLINE + timedelta(hours=1))

    @rule()
    def download(self):
        attempts = []
        for n, pupil in enumerate(self.pupils):
            shown = pupil.sent if self.site.has_history else pupil.sent[-1:]
            pupil.seen += [sent for sent in shown if sent not in pupil.seen]
            attempts += [(n, sent) for sent in shown]
            if shown and pupil.dropped_with not in (None, (shown[-1].made,)):
                pupil.dropped_with = None
        self.grade(self.term.download(self.site.download(attempts)))

    @precondition(lambda self: all(pupil.dropped_with is None for pupil in self.pupils))
    @rule(which=st.integers(0, 9))
    def give_an_old_download_again(self, which):
        self.grade(self.term.downloads[which % len(self.term.downloads)])

    @rule(n=STUDENTS, team=st.sampled_from(["", "T", "t", "=U"]))
    def change_team(self, n, team):
        self.pupils[n].team = team
        self.grade()

    @rule(n=STUDENTS, what=st.sampled_from(["adjust", "is_extended", "is_excused", "has_comment"]))
    def edit_roster(self, n, what):
        if (pupil := self.pupils[n]).seen:
            setattr(pupil, what, type(getattr(pupil, what))(not getattr(pupil, what)))
            self.grade()

    def write_mark(self, n, points):
        """Each sheet has one row, and takes the place of the last."""
        made = self.counting(n).made
        self.serial += 1
        self.marks[made.author, made.essay] = points
        note = f"NOTE_{made.author}_{made.essay}"
        self.term.mark(self.site.student(n), points, 0, edited=self.serial, comment=note)
        self.grade()

    @rule(n=STUDENTS, points=st.integers(0, 5))
    def mark(self, n, points):
        if self.has_a_page(n):
            self.write_mark(n, points)

    @precondition(lambda self: self.fixed is None)
    @rule(n=STUDENTS)
    def fix(self, n):
        if self.has_a_page(n):
            self.fixed = made = self.counting(n).made
            mended = program("bc", f"{made.author}_mended")
            self.term.put(f"fixes/{self.site.student(n)}/prog.py", mended)
            self.grade()

    @rule(n=STUDENTS)
    def drop(self, n):
        if (pupil := self.pupils[n]).seen and pupil.dropped_with is None:
            pupil.dropped_with = (pupil.seen[-1].made,)
            self.grade(drop=[self.site.student(n)])

    @precondition(lambda self: any(pupil.dropped_with for pupil in self.pupils))
    @rule()
    def forget_the_drops(self):
        for pupil in self.pupils:
            pupil.dropped_with = None
        self.grade(forget=["drop"])

    # What should come of it

    def team(self, n):
        own = self.pupils[n].team.lower()
        return [
            m for m, other in enumerate(self.pupils) if m == n or own == other.team.lower() != ""
        ]

    def attempts(self, n):
        return [sent for m in self.team(n) for sent in self.pupils[m].seen]

    def counting(self, n):
        return max(self.attempts(n), key=lambda sent: sent.time, default=None)

    def has_a_page(self, n):
        pupil = self.pupils[n]
        return pupil.seen and pupil.dropped_with is None and not self.is_unordered(n)

    def is_unordered(self, n):
        """Without times, nothing says whether work went back, or which teammate's is the later."""
        having = [self.pupils[m] for m in self.team(n) if self.pupils[m].seen]
        is_doubtful = len(having) > 1 or any(pupil.has_gone_back for pupil in having)
        return is_doubtful and not self.site.has_times

    def may_be_held(self, n):
        works, made = {sent.made for sent in self.attempts(n)}, self.counting(n)
        return self.is_unordered(n) or (self.fixed in works and made.made != self.fixed)

    def expected(self, n):
        pupil, counting = self.pupils[n], self.counting(n)
        if pupil.dropped_with:
            return None
        if pupil.is_excused:
            return "EX" if self.site.gradebook == "canvas.csv" else None
        if not counting or (counting.made.author, counting.made.essay) not in self.marks:
            return None
        made = counting.made
        passes = "bc" if made == self.fixed else made.passes
        points = (
            sum(2 ** "abc".index(group) for group in passes) + self.marks[made.author, made.essay]
        )
        first = min(sent.time for sent in self.attempts(n) if sent.made == made)
        is_late = self.site.has_times and first > DEADLINE and not pupil.is_extended
        return f"{points * (0.5 if is_late else 1) + pupil.adjust:g}"

    # The grader's turn

    def write_rosters(self):
        """In a new order each time."""
        header, rows = ["student", "team", "adjust", "due", "excused", "comment"], []
        for n, p in enumerate(self.pupils):
            due, excused = "2026-04-01" if p.is_extended else "", "yes" if p.is_excused else ""
            comment = f"COMMENT_{n}" if p.has_comment else ""
            rows.append([self.site.student(n), p.team, p.adjust, due, excused, comment])
        if isinstance(self.site, Brightspace):  # whose download cannot tell the namesakes apart
            header.append("OrgDefinedId")
            rows = [[*row, self.site.exported(n)] for n, row in enumerate(rows)]
        self.term.put("roster.csv", as_csv(header, rows, self.rng))
        sheet = self.site.sheet(self.pupils)
        return {"roster": self.term.file("sheet.csv", as_csv(*sheet, self.rng))} if sheet else {}

    def grade(self, download=None, **decisions):
        self.term.grade(download, due=DUE, timezone="UTC", **self.write_rosters(), **decisions)
        self.check_grades()
        self.check_pages()
        before = self.told()
        self.term.grade(self.term.downloads[-1], **self.write_rosters())
        assert self.told() == before and not self.term.outcome.changes

    def told(self):
        paths = [*self.term.out.glob("feedback/*"), self.term.out / "grades.csv"]
        paths += [self.term.out / self.site.gradebook, *self.term.out.glob("return/*")]
        return {path.name: path.read_bytes() for path in paths if path.exists()}

    def check_grades(self):
        rows = self.term.sheet(self.site.gradebook) if self.term.outcome.grades else []
        exported = {row[self.site.key]: row[_grade_column(row)] for row in rows}
        assert len(exported) == len(rows)
        for n, pupil in enumerate(self.pupils):
            # One who has handed in nothing may be known by no id of the system's.
            key = self.site.exported(n)
            got = exported.pop(key, None) or (None if pupil.seen else exported.pop("", None))
            if got is None and not pupil.seen and not self.site.sheet(self.pupils):
                continue
            assert got == self.expected(n) or (got is None and self.may_be_held(n)), (n, got)
        assert not exported

    def check_pages(self):
        for grade in self.term.outcome.grades:
            n = self.who_is(grade)
            page = self.term.page(grade.student)
            assert set(re.findall(r"COMMENT_(\d)", page)) <= {str(n)}
            assert set(map(int, re.findall(r"(?:CODE|NOTE)_(\d)", page))) <= set(self.team(n))
            assert ("Excused" in page) == self.pupils[n].is_excused
        for name, page in self.term.returned("canvas").items():
            if self.pupils[int(name.split("_")[1]) - 100].team:
                assert not re.search("COMMENT|Excused|extension|Adjust", page)

    def who_is(self, grade):
        known_by = {grade.student, *grade.who.ids.values()}
        ways = ({self.site.student(n), self.site.exported(n), f"10{n}"} for n in range(len(NAMES)))
        (n,) = (n for n, own in enumerate(ways) if own & known_by)
        return n


def _grade_column(row):
    return next(title for title in row if title.startswith("Tiny") or title == "Grade")


@pytest.fixture
def quick_kit(tmp_path, monkeypatch, without_workers):
    """Programs really run, but each only once."""
    results, grade = {}, Grader.grade

    def once(grader, submission):
        if submission.checksum not in results:
            results[submission.checksum] = grade(grader, submission)
        return results[submission.checksum]

    kit = write_tiny_kit(tmp_path / "kit", WRITEUP)
    version = functools.cache(lambda isolation: keys.KitVersion(kit.assignment("tiny"), isolation))
    monkeypatch.setattr(Grader, "grade", once)
    monkeypatch.setattr(run, "KitVersion", lambda _, isolation: version(isolation))
    return kit


@pytest.mark.timeout(240 + 5 * TERMS)
@pytest.mark.parametrize("site", [Folders, Canvas, Moodle, Blackboard, Brightspace, Gradescope])
def test_every_exported_grade_is_the_models_and_no_page_has_anothers(quick_kit, site):
    # Shrinking would take minutes, and a term is short enough to read as it is.
    rules = settings(
        max_examples=TERMS,
        stateful_step_count=14,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    run_state_machine_as_test(lambda: ATerm(site(), quick_kit), settings=rules)
