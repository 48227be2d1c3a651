"""questions.csv, --answer and the report's cards."""

import csv
import io
import shlex
import subprocess
import sys

import pytest

from browser import open_page
from ladderkit.course.store.folder import OutFolder
from ladderkit.errors import KitError
from tiny_course import DUE, WRITEUP, named, work


@pytest.fixture
def late(term):
    """Canvas calls Ann and Zoë late, and each day costs half."""
    term.settings("late.per_day = true")
    names = ["ann_LATE_1_91_", "zoë_LATE_2_92_", "cy_3_93_"]
    term.grade(term.download(*(named(name, work("c")) for name in names)), due=DUE)
    return term


def filled_in(term, *answers, delimiter=","):
    rows = term.sheet("questions.csv")
    writer = csv.DictWriter(text := io.StringIO(), rows[0], delimiter=delimiter)
    writer.writeheader()
    writer.writerows(row | {"answer": answer} for row, answer in zip(rows, answers, strict=True))
    return text.getvalue()


def test_each_open_question_has_a_row_with_its_choices_and_their_scores(late):
    ann, zoe = late.sheet("questions.csv")
    assert list(ann) == ["question", "student", "asks", "choices", "answer"]
    assert (ann["student"], zoe["student"]) == ("ann_1", "zoë_2")
    assert ann["choices"] == "1-day (2) | 2-days (0) | 3-days (0)"
    assert [row["ID"] for row in late.sheet("canvas.csv")] == ["3"]
    late.grade(late.download(named("di_4_94_", work("c"))))
    assert late.sheet("questions.csv") == [ann, zoe]


@pytest.mark.parametrize(
    ("typed", "score"),
    [
        ("1-day", 2), (" 1-Day (2) ", 2), ("1", 2), ("1.0", 2), ("9 days", 0), ("on time", 4),
        ("0", 4), ("2026-03-15 10:00", 2), ("3/16/2026 10:00", 0),
    ],
)  # fmt: skip
def test_an_answer_is_read_as_people_type_it(late, typed, score):
    late.put("questions.csv", filled_in(late, typed, ""))
    assert late.grade() == {"ann_1": score, "cy_3": 4, "zoë_2": "held"}
    assert [row["student"] for row in late.sheet("questions.csv")] == ["zoë_2"]


@pytest.mark.parametrize(
    ("encoding", "delimiter"),
    [("utf-8-sig", ","), ("cp1252", ";"), ("utf-16", "\t"), ("mac-roman", ",")],
)
def test_the_sheet_is_read_however_a_spreadsheet_saves_it(late, encoding, delimiter):
    late.put("questions.csv", filled_in(late, "1", "2", delimiter=delimiter).encode(encoding))
    assert late.grade() == {"ann_1": 2, "cy_3": 4, "zoë_2": 0} and late.sheet("questions.csv") == []


@pytest.mark.parametrize(
    ("typed", "message"),
    [("soon", "none of its choices"), ("3/4/2026 10:00", "could be"), ("-1", "not a date")],
)
def test_a_bad_answer_names_its_row_and_nothing_typed_is_lost(late, typed, message):
    late.put("questions.csv", text := filled_in(late, "1", typed))
    with pytest.raises(KitError, match=f"questions.csv row 3: .*{message}.*1-day; 2-days"):
        late.grade()
    assert (late.out / "questions.csv").read_bytes() == text.encode()
    with pytest.raises(KitError, match="asked no question 'q1'"):
        late.put("questions.csv", "question,answer\nq1,1\n")
        late.grade()


def test_a_later_answer_replaces_an_earlier_and_a_stale_sheet_undoes_nothing(late):
    (asked,), stale = late.of("ann_1").questions, filled_in(late, "1", "")
    late.put("questions.csv", stale)
    assert late.grade()["ann_1"] == 2
    assert late.grade(answers=[f"{asked.id}=on-time"])["ann_1"] == 4
    late.put("questions.csv", stale)
    assert late.grade()["ann_1"] == 4 and "row 2 has an answer since" in late.outcome.warnings[0]


def test_a_sheet_that_is_left_open_stops_nothing(late, monkeypatch):
    late.put("questions.csv", text := filled_in(late, "1", ""))
    write = OutFolder.write

    def locked(out, path, *args):
        if path == out.questions:
            raise PermissionError
        write(out, path, *args)

    monkeypatch.setattr(OutFolder, "write", locked)
    assert late.grade()["ann_1"] == late.grade()["ann_1"] == 2
    assert "is open elsewhere" in late.outcome.warnings[0]
    assert (late.out / "questions.csv").read_bytes() == text.encode()


def test_a_sheet_that_is_saved_during_a_run_is_not_overwritten(late, monkeypatch):
    text, remove = filled_in(late, "1", "1"), OutFolder.remove_all_but
    with monkeypatch.context() as patch:
        patch.setattr(
            OutFolder, "remove_all_but", lambda *a: (late.put("questions.csv", text), remove(*a))
        )
        late.grade()
    assert late.grade() == {"ann_1": 2, "cy_3": 4, "zoë_2": 2}


def test_a_time_outlasts_a_change_of_deadline_and_a_number_of_days_does_not(late):
    late.put("questions.csv", filled_in(late, "2026-03-16 10:00", "2"))
    late.grade()
    assert late.grade(due="2026-03-15 23:59") == {"ann_1": 2, "cy_3": 4, "zoë_2": "held"}


def test_an_answer_regrades_only_its_student_and_new_work_is_asked_about_anew(late):
    assert late.answer("ann_1", "1")["ann_1"] == 2 and late.outcome.redone == 1
    assert late.grade(late.download(named("ann_LATE_1_99_", work("abc"))))["ann_1"] == "held"


def test_accepting_a_shared_question_answers_it_for_that_student_alone(term):
    term.grade(term.download(named("ana/", work("a")), named("bob/", work("ab"))), due=DUE)
    (row,) = term.sheet("questions.csv")
    assert (row["student"], row["choices"]) == ("ana; bob", "on-time (1 to 3) | each")
    assert term.grade(accept=["ana"]) == {"ana": 1, "bob": "held"}


def test_a_card_shows_the_evidence_and_a_command_that_works_as_it_is_copied(term):
    term.out = term.folder / "Sam's grades"
    term.settings(WRITEUP)
    term.grade(term.download(named("Sam Lee/", work("abc", writeup="Mine"))))
    term.mark("Sam Lee", 5, 5, marker="Kim", comment="<b>Clear</b>")
    term.mark("Sam Lee", 1, 0, marker="Lou", comment="Unclear")
    term.grade()
    with open_page(term.out / "report.html") as page:
        shown = page.locator(".question .exhibits pre").all_inner_texts()
        scores = page.locator(".question td.n").all_inner_texts()
        command = page.locator(".question tr", has_text="(Kim)").locator(".command").inner_text()
    assert sorted(shown) == [
        "Why: 1\nHow: 0\ncomment: Unclear",
        "Why: 5\nHow: 5\ncomment: <b>Clear</b>",
    ]
    assert sorted(scores) == ["17", "8"]
    done = subprocess.run([sys.executable, "-m", *shlex.split(command)], capture_output=True)
    assert done.returncode == 0 and "Unclear" not in term.page("Sam Lee")
    (row,) = term.sheet("grades.csv")
    assert (row["score"], row["writeup"], row["marker_comment"]) == ("17", "10", "<b>Clear</b>")
    assert "Nobody." in (term.out / "report.html").read_text().partition('id="attention"')[2][:99]
