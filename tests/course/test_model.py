"""Made-up terms, graded step by step beside the truth of what happened in them.

The grader is shown only what each course system would show. After every step, each grade that it
exports must be the true one. Once its questions are answered truly, it must export them all.
LADDERKIT_TERMS sets how many terms each kind of course gets; `make model` runs 2,000 in all.
"""

import contextlib
import csv
import functools
import io
import os
import random
import re
import shutil
from datetime import timedelta

import pytest

from ladderkit.course import run
from ladderkit.course.store import keys
from ladderkit.errors import KitError
from ladderkit.judge.grader import Grader
from made_up_course import Course
from made_up_sites import (
    NAMES,
    Blackboard,
    Brightspace,
    Canvas,
    CanvasApi,
    Folders,
    Gradescope,
    Moodle,
)
from made_up_term import DEADLINES, EXTENSION, MENDED, PERCENT_A_DAY, Made, Pupil, Sent, Truth
from tiny_course import DUE, WRITEUP, Term, program, write_tiny_kit

TERMS = int(os.environ.get("LADDERKIT_TERMS", "8"))
FIRST_SEED = int(os.environ.get("LADDERKIT_FIRST_SEED", "0"))
STEPS = 10
EVERYONE = range(len(NAMES))
# Each kind of course gives the systems that take its work, and the one whose sheet it has.
COURSES = {
    "folders": lambda rng, _: ([Folders()], None),
    "canvas": lambda rng, _: ([Canvas()], rng.choice([Canvas(), None])),
    "canvas by its address": lambda _, replica: ([site := CanvasApi(replica)], site),
    "moodle": lambda rng, _: ([Moodle()], rng.choice([Moodle(), Moodle(), None])),
    "blackboard": lambda rng, _: ([Blackboard()], None),
    "brightspace": lambda rng, _: ([Brightspace()], Brightspace()),
    "gradescope": lambda rng, _: ([Gradescope()], None),
    "gradescope with a gradebook": lambda rng, _: ([Gradescope(rng.random() < 0.5)], Canvas()),
    "two systems": lambda rng, _: ([Canvas(), Gradescope()], Canvas()),
}


def as_csv(header, rows, rng):
    csv.writer(text := io.StringIO()).writerows([header, *rng.sample(rows, len(rows))])
    return text.getvalue()


class ATerm:
    """The students, the staff and the course systems of one term."""

    def __init__(self, course, kit, folder, seed, replica):
        self.rng = rng = random.Random(f"{course} {seed}")
        self.sites, self.book = COURSES[course](rng, replica)
        self.api = self.book if isinstance(self.book, CanvasApi) else None
        self.term, self.log = Term(folder, kit), []
        self.pupils = [Pupil(rng.choice(list(DEADLINES))) for _ in NAMES]
        self.truth = Truth(
            self.pupils, rng.random() < 0.3, bool(self.book) and rng.random() < 0.5, bool(self.api)
        )
        self.now, self.serial = DEADLINES["Mon"] - timedelta(days=2), 0
        self.shown = {}  # the attempts in each download, by its name
        self.stale, self.given = set(), []
        self.cells = [{} for _ in NAMES]  # what the staff have typed in each student's row
        self.typed_for = {}  # the attempt that each typed time is of

    def play(self):
        for n in self.rng.sample(EVERYONE, self.rng.randint(2, 4)):
            self.hand_in(n)
        self.download()
        steps = [self.resubmit] * 3 + [self.settle] * 3 + [self.edit_the_roster] * 2
        steps += [self.hand_in, self.go_back, self.email, self.wait, self.wait, self.type_a_time]
        steps += [self.give_an_old_download, self.give_a_wrong_download, self.damage_a_file]
        steps += [self.mark, self.mark_wrongly, self.fix, self.drop, self.edit_the_gradebook]
        for _ in range(STEPS):
            step, n = self.rng.choice(steps), self.rng.choice(EVERYONE)
            self.log.append(f"{step.__name__} {n}")
            step(n)
        self.settle()

    # What the students do

    def hand_in(self, n, made=None, is_emailed=False):
        pupil, self.serial = self.pupils[n], self.serial + 1
        self.now += timedelta(minutes=7)
        keeps_the_essay = pupil.sent and self.rng.random() < 0.6
        essay = pupil.sent[-1].made.essay if keeps_the_essay else self.serial
        made = made or Made(n, self.serial, self.rng.choice(["", "a", "ab", "c", "abc"]), essay)
        site = None if is_emailed else self.rng.choice(self.sites)
        is_late = self.now > DEADLINES[pupil.section]
        pupil.sent.append(Sent(n, made, self.now, self.serial, site, is_late))
        self.log.append(str(pupil.sent[-1]))

    def resubmit(self, n):
        self.hand_in(n)
        self.download()

    def go_back(self, n):
        if sent := self.pupils[n].sent:
            made, in_the_system = self.rng.choice(sent).made, [s.made for s in sent if s.site]
            # With no times, the same files again after an email leave no trace at all.
            has_no_times = isinstance(self.sites[0], Folders | Moodle) and not self.book
            if not (has_no_times and sent[-1].site is None and made == in_the_system[-1]):
                self.hand_in(n, made)
                self.download()

    def wait(self, n):
        self.now += timedelta(hours=30 + 10 * n)

    def email(self, n):
        self.download()
        if self.pupils[n].seen:
            self.hand_in(n, is_emailed=True)
            sent = self.pupils[n].sent[-1]
            path = self.term.folder / f"mail-{sent.serial}" / f"{self.called(n)}.zip"
            self.give(Course.zip(path, sent.made.files), [sent])

    # What the staff do

    def called(self, n):
        return self.pupils[n].seen[0].site.student(n)

    def give(self, download, attempts):
        name = getattr(download, "name", "from Canvas")
        if name.endswith(".zip") and name in self.shown:
            name += f" #{1 + sum(other.startswith(name) for other in self.shown)}"
        self.shown.setdefault(name, []).extend(attempts)
        for sent in attempts:
            if sent not in self.pupils[sent.by].seen:
                self.pupils[sent.by].seen.append(sent)
        self.grade(download)

    def download(self):
        if self.api:
            self.api.show(self.pupils, DEADLINES)
            sent = [s for p in self.pupils for s in p.sent if s.site and not p.has_left]
            self.give(self.api.replica.address, sent)
            return
        for site in self.sites:
            own = [[sent for sent in pupil.sent if sent.site is site] for pupil in self.pupils]
            attempts = [s for sent in own for s in (sent if site.has_history else sent[-1:])]
            if any(sent not in self.pupils[sent.by].seen for sent in attempts):
                self.given.append((self.term.download(site.download(attempts)), attempts))
                self.give(*self.given[-1])

    def give_an_old_download(self, n):
        if not self.given:
            return
        download, attempts = self.rng.choice(self.given)
        if n % 2:
            self.term.downloads.append(self.term.folder / f"download-{len(self.term.downloads)}")
            download = shutil.copytree(download, self.term.downloads[-1])
            self.stale.add(download.name)
        self.give(download, attempts)

    def give_a_wrong_download(self, n):
        site, time = self.rng.choice(self.sites), self.now + timedelta(days=9)
        others = [Sent(m, Made(m, 999, "b", 5), time, 900 + m, site, True) for m in {n, 2}]
        wrong = self.term.download(site.download(others))
        self.term.grade(wrong)
        self.grade(withdraw=[wrong.name])

    def edit_the_roster(self, n):
        pupil, what = self.pupils[n], self.rng.choice(["adjust", "due", "excused", "team", "team"])
        if not pupil.seen:
            return
        if what == "adjust":
            pupil.adjust += 1
            stays = self.truth.is_best or self.rng.random() < 0.5
            pupil.adjust_is_for = None if stays else self.truth.counting(n)
            if not (stays or self.is_shown_rightly(n)):
                pupil.adjust_is_for = None
        elif what == "team":
            pupil.team = self.rng.choice(["", "T", "t"])
        else:
            trait = {"due": "is_extended", "excused": "is_excused"}[what]
            setattr(pupil, trait, not getattr(pupil, trait))
        self.log.append(what)
        self.grade()

    def edit_the_gradebook(self, n):
        if isinstance(self.book, Canvas):
            pupil = self.pupils[n]
            if isinstance(self.sites[0], Canvas) and len(self.sites) == 1 and n == 3:
                pupil.has_left = bool(pupil.seen)
            elif not pupil.cell:
                pupil.cell = self.rng.choice(["EX", "5"])
            self.download() if self.api else self.grade()

    def type_a_time(self, n):
        """It is of the last work that was downloaded, and may be read along with newer work."""
        seen = self.pupils[n].seen
        sent = max(seen, key=lambda sent: sent.time, default=None)
        if sent and len({(s.site, s.made) for s in seen}) == len(seen) and self.is_ordered(n):
            self.cells[n]["submitted"] = sent.time
            self.typed_for[n] = sent
            self.resubmit(n) if self.rng.random() < 0.5 else self.grade()

    def is_ordered(self, n):
        """With one system and no old download, the staff can tell which work a time is of."""
        return len({sent.site for sent in self.pupils[n].seen}) == 1 and not self.stale

    def work_shown(self, n):
        """The work that the report shows for a student, by its write-up and its program."""
        grades = self.term.outcome.grades
        if self.pupils[n].seen:
            for grade in (g for g in grades if g.work and self.who_is(g) == n):
                text = (self.term.out / "results" / f"{grade.student}.json").read_text()
                author, essay = map(int, re.search(r"Essay (\d) (\d+)", text).groups())
                return grade, Made(author, 0, "", essay)
        return None, None

    def is_shown_rightly(self, n):
        grade, _ = self.work_shown(n)
        return grade and not grade.questions and not self.truth.is_best

    def mark(self, n, marker="Chief", error=0):
        grade, made = self.work_shown(n)
        if grade:
            self.serial += 1
            points, note = (made.essays_worth + error) % 6, f"NOTE_{made.author}"
            sheet = f"{marker}-{self.serial}"
            self.term.mark(grade.student, points, 0, marker, self.serial, note, sheet)
        if grade and not error and marker == "Chief":
            self.log.append(f"marked {grade.student} {made}")
        return grade

    def mark_wrongly(self, n):
        if self.mark(n):
            self.mark(n, "Other", error=1)
            self.grade()

    def fix(self, n):
        if self.truth.mended is None and self.is_shown_rightly(n):
            self.truth.mended = made = self.truth.counting(n)
            mended = program(MENDED, f"{made.author}_mended")
            self.term.put(f"fixes/{self.called(n)}/prog.py", mended)
            self.grade()

    def drop(self, n):
        if self.pupils[n].seen and self.is_shown_rightly(n):
            self.pupils[n].is_dropped = True
            self.grade(drop=[self.called(n)])
            self.pupils[n].is_dropped = False
            self.grade(forget=["drop"])

    def damage_a_file(self, n):
        """In a copy of the folder, which may be refused but must give no other grade."""
        sound, outcome = self.term.out, self.term.outcome
        self.term.out = shutil.copytree(sound, self.term.folder / "damaged")
        place = [".ladderkit/kept/*", ".ladderkit/*.*", ".ladderkit/cache/*/*", "results/*"][n]
        if paths := sorted(self.term.out.glob(place)):
            content = bytearray((path := self.rng.choice(paths)).read_bytes())
            content[self.rng.randrange(len(content))] ^= 1
            path.write_bytes(self.rng.choice([content, content[: len(content) // 2], b""]))
        with contextlib.suppress(KitError):
            self.grade()
        shutil.rmtree(self.term.out)
        self.term.out, self.term.outcome = sound, outcome

    # The staff's true answers

    def settle(self, _=None):
        """Answer and mark until nothing is left to do. Every grade must then be out."""
        self.download()
        for _ in range(20):
            questions = self.term.outcome.questions
            # The other questions may rest on a wrong first choice for one of these.
            basic = [each for each in questions if each.question.topic in ("whose", "download")]
            asked = basic or questions
            answers = [f"{each.question.id}={self.answer(each)}" for each in asked]
            pending = [g for g in self.term.outcome.grades if g.status == "pending"]
            if not (answers or pending):
                break
            self.log += [f"{e.question.asks} {a}" for e, a in zip(asked, answers, strict=True)]
            for grade in pending:
                self.mark(self.who_is(grade))
            self.grade(answers=answers)
        assert not self.term.outcome.questions
        expected = {n: self.truth.grade(n) for n in EVERYONE}
        if self.exports_to.import_file in ("moodle.csv", "brightspace.csv"):
            expected = {n: grade for n, grade in expected.items() if grade != "EX"}
        assert self.exported() == {n: grade for n, grade in expected.items() if grade}
        if self.api:
            assert not self.term.push().left_out
            there = {
                user - 100: g if g == "EX" else f"{g:g}"
                for user, g in self.api.replica.grades().items()
            }
            assert there.items() >= self.exported().items()

    def attempts_in(self, text, students):
        """The attempts that a question's words may mean, the earliest first."""
        name = re.search(r"download-\d+", text)
        name = name[0] if name else max((n for n in self.shown if n in text), key=len)
        found = self.shown[name]
        by = [n for n in EVERYONE if any(site.student(n) in text for site in self.sites)]
        found = [sent for sent in found if sent.by in (by or students)]
        return [sent for sent in found if f"attempt of {sent.time}" in text] or found

    def answer(self, each):
        asked, truth = each.question, self.truth
        names = [choice.name for choice in asked.choices]
        if asked.topic == "whose":
            subjects = re.findall(r"_(\d+)\b", asked.asks)
            people = [3 if "Jean" in asked.asks else int(number[-1]) for number in subjects]
            return "+".join(self.book.exported(n) for n in people)
        students = [self.who_is(self.term.of(student)) for student in each.students]
        n, pupil = students[0], self.pupils[students[0]]
        if asked.topic == "time":
            return self.answer_a_time(asked, names, students)
        if asked.topic == "which":
            means = {c.name: self.attempts_in(c.means, students) for c in asked.choices}
            return next(
                name for name in names if truth.counting(n) in {s.made for s in means[name]}
            )
        if asked.topic in ("adjust", "fix"):
            meant = truth.mended if asked.topic == "fix" else pupil.adjust_is_for
            made = self.attempts_in(asked.asks.partition("Is it for")[2], students)[-1].made
            return "applies" if meant in (None, made) else "outdated"
        return {
            "download": "old" if asked.asks.split()[0] in self.stale else "current",
            "write-up": "remark",
            "marks": next((name for name in names if name.startswith("chief")), ""),
            "zero": "leave" if pupil.cell else "zero",
            "unclaimed": "zero",
            "excusal": "excused",
            "left": "left",
            "entered": "keep",
            "deadline": pupil.section.lower(),
        }[asked.topic]

    def answer_a_time(self, asked, names, students):
        if asked.is_shared:
            attempts = self.shown[asked.asks.split()[0]]
            return "each" if any(sent.time > DEADLINES["Mon"] for sent in attempts) else "on-time"
        attempts = self.attempts_in(asked.asks.partition("that of")[2] or asked.asks, students)
        sent = attempts[0]
        if "typed" in names and str(sent.time) in asked.choices[0].means:
            return "typed"
        if "other" in names:
            return "other"
        if sent.serial % 2 or "It was due" not in asked.asks:
            return f"{sent.time}"
        return f"{self.truth.days_late(students[0], sent.time)} days"

    # The grader's turn

    def write_rosters(self):
        """In a new order each time. Only those with work have a row."""
        header, rows = ["student", "team", "adjust", "due", "excused", "submitted", "section"], []
        for n, p in ((n, p) for n, p in enumerate(self.pupils) if p.seen):
            due, excused = EXTENSION if p.is_extended else "", "yes" if p.is_excused else ""
            section = "" if isinstance(self.book, Canvas) or n == 2 else p.section
            typed = self.cells[n].get("submitted", "")
            rows.append([self.called(n), p.team, p.adjust, due, excused, typed, section])
        rows = [[*row, f"COMMENT_{row[0]}!"] for row in rows]
        self.term.put("roster.csv", as_csv([*header, "comment"], rows, self.rng))
        if self.api or not self.book:
            return {}
        sheet = as_csv(*self.book.sheet(self.pupils), self.rng)
        return {"roster": self.term.file("sheet.csv", sheet)}

    def grade(self, download=None, **decisions):
        self.log.append(f"grade {download} {decisions}")
        options = {"zero_missing": self.truth.zero_missing, **self.write_rosters()}
        self.term.grade(download, attempt="best" * self.truth.is_best, **options, **decisions)
        for n, grade in self.exported().items():
            assert grade == self.truth.grade(n), n
        self.check_pages()

    @property
    def exports_to(self):
        return self.book or self.sites[0]

    def exported(self):
        """Each grade in the import file, or in grades.csv where the system takes none."""
        site = self.exports_to
        if not site.import_file:
            final = [grade for grade in self.term.outcome.grades if grade.is_final]
            cells = {row["student"]: row["score"] or "EX" for row in self.term.sheet("grades.csv")}
            return {self.who_is(grade): cells[grade.student] for grade in final}
        rows = self.term.sheet(site.import_file)
        people = {site.exported(n): n for n in EVERYONE}
        column = rows and next(c for c in rows[0] if c.startswith("Tiny") or c == "Grade")
        assert len({row[site.key] for row in rows}) == len(rows)
        return {people[row[site.key]]: row[column] for row in rows}

    def check_pages(self):
        for grade in self.term.outcome.grades:
            n, page = self.who_is(grade), self.term.page(grade.student)
            assert set(map(int, re.findall(r"(?:CODE|NOTE)_(\d)", page))) <= set(self.truth.team(n))
            assert len(re.findall("COMMENT_", page)) <= 1

    def who_is(self, grade):
        known_by = {grade.student, *grade.who.ids.values()}
        sites = [*self.sites, self.exports_to]
        ways = (
            {way for s in sites for way in (s.student(n), s.exported(n), f"10{n}")}
            for n in EVERYONE
        )
        (n,) = (n for n, own in enumerate(ways) if own & known_by)
        return n


@pytest.fixture
def quick_kit(tmp_path, monkeypatch, without_workers):
    """Programs really run, but each only once, and the staff's pages are not written."""
    results, grade = {}, Grader.grade

    def once(grader, submission):
        if submission.checksum not in results:
            results[submission.checksum] = grade(grader, submission)
        return results[submission.checksum]

    late = f'late.per_day = true\nlate.timezone = "UTC"\nlate.due = "{DUE}"\n'
    late += "".join(f'late.sections.{name} = "{due}"\n' for name, due in DEADLINES.items())
    kit = write_tiny_kit(tmp_path / "kit", late + WRITEUP, percent=PERCENT_A_DAY)
    version = functools.cache(lambda isolation: keys.KitVersion(kit.assignment("tiny"), isolation))
    monkeypatch.setattr(Grader, "grade", once)
    monkeypatch.setattr(run, "KitVersion", lambda _, isolation: version(isolation))
    monkeypatch.setattr(run, "write_pages", lambda *_: None)
    return kit


@pytest.mark.timeout(240 + 5 * TERMS)
@pytest.mark.parametrize("course", COURSES)
def test_every_exported_grade_is_true_and_true_answers_release_them_all(
    quick_kit, tmp_path, canvas, course
):
    for seed in range(FIRST_SEED, FIRST_SEED + TERMS):
        term = ATerm(course, quick_kit, tmp_path / "term", seed, canvas)
        try:
            term.play()
        except Exception as error:
            error.add_note("\n".join([f"LADDERKIT_FIRST_SEED={seed}", *term.log]))
            raise
        shutil.rmtree(tmp_path / "term")
