"""Made-up students as the rules of grading see them, with no files and no program to run.

Work is written as the groups that it passes. As in the tiny kit, a, b and c are worth 1, 2 and 4.
"""

from dataclasses import replace
from pathlib import Path

from ladderkit.assignment.settings import Files, Group, Late, Scoring, Settings
from ladderkit.course.derive.attempts import FromDownload, HandIn
from ladderkit.course.derive.deadlines import Calendar, ClassDates, TimeRules
from ladderkit.course.derive.plans import Plan
from ladderkit.course.derive.questions import Asker, explore
from ladderkit.course.derive.whose import ClassAsker, match_people
from ladderkit.course.derive.work import WorkSummary
from ladderkit.course.grading.candidates import Scorer
from ladderkit.course.grading.decision import decide
from ladderkit.course.roster.roster import Row, read_roster
from ladderkit.course.store.grade import Who
from ladderkit.course.store.record import Account, Download, KeptAttempt
from ladderkit.judge.results import CaseResult, Result
from ladderkit.times import Clock

CLOCK = Clock()
HALF_OFF = Late(percent=50)
SETTINGS = Settings(
    format=1,
    title="Tiny",
    milestones=("All",),
    files=Files(required=("prog.py",)),
    scoring=Scoring("by-group"),
    groups=tuple(
        Group(name=name, title=name, points=2**n, program="prog.py") for n, name in enumerate("abc")
    ),
)


def march(day, time="12:00"):
    return CLOCK.read(f"2026-03-{day:02} {time}")


DUE_ON_THE_14TH = TimeRules(CLOCK, march(14))


def attempt(passes, time=None, download=0, writeup="", **facts):
    work = WorkSummary(passes, passes + writeup, writeup=writeup, has_writeup=bool(writeup))
    source = FromDownload(download, f"download-{download}", f"key-{download}")
    key = f"{work.key} at {time} in {download}"
    hand_in = HandIn(key, passes, work, "ann", "Canvas", source, download, time)
    return replace(hand_in, **facts)


def plan(*attempts, rules=DUE_ON_THE_14TH, policy="", slip_days_left=None, **row):
    """Ann's plan, with these attempts and these cells in her row."""
    calendar = Calendar("ann", Row(**row), rules, ClassDates((), False, ()), slip_days_left)
    lacking = ("others", "untimed_downloads", "typed_times", "fixes", "marks", "doubts", "flags")
    return Plan(
        who=Who("ann"),
        calendar=calendar,
        policy=policy,
        hand_ins=attempts,
        adjust=None,
        score=None,
        doubts_of_zero=None,
        wants_an_early_page=False,
        **dict.fromkeys(lacking, ()),
    )


def _result(work):
    cases = tuple(
        CaseResult(f"{name}/1", name, False, False, "pass" if name in work.kept else "wrong")
        for name in "abc"
    )
    return Result(assignment="tiny", student="ann", isolated=True, cases=cases)


def graded(plan, *answers, late=HALF_OFF):
    """The score, or else each choice's score. Each answer is for the first question still open."""
    settings, given, waiting = replace(SETTINGS, late=late), {}, list(answers)
    while True:
        decision, questions = explore(
            lambda asker: decide(Scorer(plan, settings, None, _result, asker)), Asker(given, "ann")
        )
        if not waiting:
            break
        given[questions[0].id] = waiting.pop(0)
    if questions:
        return {choice.name: choice.score for choice in questions[0].choices}
    return decision.status if decision.shown_score is None else decision.shown_score


def account(name, system="folders", number=""):
    student = f"{name}_{number}" if number else name
    return Account(student, name, system, {system: number or name}, (KeptAttempt("it", student),))


def matched(accounts, *sheets, answers=None):
    """The people of one download and these rosters' texts, and the questions left open."""
    rosters = [
        read_roster(Path(f"{number}.csv"), SETTINGS, CLOCK, text.encode())
        for number, text in enumerate(sheets)
    ]
    asker = ClassAsker(answers or {})
    people = match_people([Download("class.zip", tuple(accounts))], rosters, asker)
    return people, [each.question for each in asker.open]
