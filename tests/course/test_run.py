"""A class from its download to its gradebooks, and what a second run does."""

import json
import os
import zipfile

import pytest

from ladderkit.assignment.cases import load_cases
from ladderkit.assignment.kit import Kit
from ladderkit.errors import GraderError, KitError
from ladderkit.judge.grader import Grader
from ladderkit.judge.results import Result
from support import ISOLATION_FLAGS, ladderkit, write_files

FULL = "22"  # the cut-down melt: 6 for the queue and 16 for the puzzles
DUE = "2026-03-14 12:00"
BLACKBOARD = "Melt_{}_attempt_2026-03-{}-10-00-00_"


def test_the_same_class_in_all_five_packagings_gets_the_same_scores(course):
    course.edit_settings('"all-or-nothing"', '"by-group"')
    work = {1: course.right(), 2: course.wrong(), 3: {"notes.txt": b"no program"}}
    names = {
        "folders": "s{n}/{file}",
        "canvas": "s{n}_{n}_{n}{k}_{file}",
        "moodle": "s{n}_{n}_assignsubmission_file/{file}",
        "blackboard": "Melt_s{n}_attempt_2026-03-14-10-00-00_{file}",
    }
    paths = [course.folder / "zips"]
    for n, files in work.items():
        course.zip(paths[0] / f"s{n}.zip", files)
    for system, form in names.items():
        files = {
            form.format(n=n, k=k, file=file): content
            for n in work
            for k, (file, content) in enumerate(work[n].items())
        }
        pack = write_files if system == "folders" else course.zip
        paths.append(pack(course.folder / system, files))
    for course.handed_in in paths:
        course.out = course.folder / f"out-{course.handed_in.name}"
        course.grade()
        assert list(course.column().values()) == [FULL, "6", "0"], course.handed_in.name


def test_a_class_result_is_the_result_of_check_with_more_keys(course):
    course.hand_in(ann=course.wrong(), bob=course.right())
    assert course.command().returncode == 0
    flags = ["--json", "--kit", course.kit.root, *ISOLATION_FLAGS]
    alone = json.loads(ladderkit("check", "melt", course.handed_in / "ann", *flags).stdout)
    stored = course.result("ann")
    assert alone.keys() < stored.keys()
    for key in ("format", "student", "score", "checksum", "groups", "adjustments"):
        assert stored[key] == alone[key]
    assert Result.from_json(json.dumps(stored)).student == "ann"
    assert (course.out / "grades.csv").read_text().startswith("student,score,max_score,")


def test_no_grade_is_never_a_zero_and_only_a_refusal_fails_the_command(course):
    course.hand_in(ann=course.right())
    course.roster("student,excused\nann,\nabsent,\nbad,\nill,yes\n")
    assert course.command().returncode == 0
    (course.handed_in / "bad.zip").write_bytes(b"not a zip")
    done = course.command()
    assert done.returncode == 1
    assert "bad: bad.zip is not a readable zip" in done.stdout
    assert "absent: missing" in done.stdout
    assert course.column() == {"absent": "", "ann": FULL, "bad": "", "ill": ""}
    assert list(course.column("status").values()) == ["missing", "graded", "refused", "excused"]
    assert [row["Word melt"] for row in course.sheet("canvas.csv")] == [FULL, "EX"]
    assert "not a readable zip" in course.page("bad")


def test_a_pending_mark_is_exported_only_once_it_is_made(course):
    course.download({"Made Up_7_assignsubmission_file/": course.right("ladder")})
    course.grade("ladder")
    assert [(row["score"], row["pending"], row["status"]) for row in course.sheet()] == [
        ("9", "4", "pending")
    ]
    assert course.sheet("moodle.csv") == [] and not (course.out / "canvas.csv").exists()
    assert "not final" in course.page("Made Up_7")
    course.roster("student;writeup;adjust;comment\nMade Up;3,5;-0,25;Clear argument\n")
    outcome = course.grade("ladder")
    (row,) = course.sheet("moodle.csv")
    assert (row["Identifier"], row["Grade"]) == ("Participant 7", "12.25")
    assert "above 11, which Moodle skips" in outcome.warnings[0]
    for shown in ("Clear argument", "+3.5", "-0.25"):
        assert shown in course.page("Made Up_7")


def test_canvas_gets_its_ids_its_title_and_its_late_marker(course):
    course.download(
        {f"{who}_{n}{k}_": {file: data}
         for n, who in enumerate(["ann_11", "bob_LATE_12", "cy_LATE_13"], 1)
         for k, (file, data) in enumerate(course.right().items())}
    )  # fmt: skip
    course.roster("student,due\n13,2026-03-20\n")
    course.grade(canvas_column="Melt (88)")
    assert course.column("status")["cy_13"] == "held"
    course.grade(accept=["cy_13"])
    rows = [(row["ID"], row["Melt (88)"]) for row in course.sheet("canvas.csv")]
    assert rows == [("11", FULL), ("12", "16.5"), ("13", FULL)]
    assert "with your extension" in course.page("cy_13")


def test_the_latest_attempt_counts_or_the_best_after_penalties(course):
    attempts = {
        ("ann", 13): course.right(),
        ("ann", 15): course.right(mark="late"),
        ("bob", 13): course.wrong(),
        ("bob", 15): course.right(),
    }
    course.download({BLACKBOARD.format(*key): files for key, files in attempts.items()})
    course.grade(due=DUE)
    assert course.column() == {"ann": "", "bob": "16.5"}
    course.grade(attempt="latest")
    assert course.column() == {"ann": "16.5", "bob": "16.5"}
    course.grade(attempt="best")
    assert course.column() == {"ann": FULL, "bob": "16.5"}
    assert "2026-03-13 10:00:00 counts" in course.result("ann")["notes"][0]


def test_file_times_never_make_work_late(course):
    course.hand_in(ann=course.right())
    course.grade(due="2001-01-01 00:00")
    assert (
        course.column("status") == {"ann": "held"} and "How late" in course.column("flags")["ann"]
    )


def test_an_unchanged_class_is_not_touched_and_loads_nothing_heavy(course, monkeypatch):
    course.hand_in(ann=course.right(), bob=course.wrong())
    course.grade()
    written = {p: p.stat().st_mtime_ns for p in course.out.rglob("*.*") if p.is_file()}
    monkeypatch.setenv("PYTHONPROFILEIMPORTTIME", "1")
    done = course.command()
    assert "0 graded or rescored now, 2 unchanged" in done.stdout
    assert {path: path.stat().st_mtime_ns for path in written} == written
    assert "click" in done.stderr
    assert not any(name in done.stderr for name in ("jinja2", "numpy", "copydetect"))
    assert course.sheet("changes.csv") == []


def test_marks_deadlines_points_and_style_rescore_without_running(course):
    course.hand_in(ann=course.right())
    course.grade()
    runs = course.runs()

    def change(**options):
        course.grade(**options)
        assert course.runs() == runs
        (row,) = course.sheet("changes.csv")
        return row["old"], row["new"], row["why"], row["decrease"]

    course.edit_settings("points = 16", "points = 34")
    assert change() == (FULL, "40", "the points changed", "")
    course.roster("student,submitted,adjust\nann,2026-03-14 13:00,1\n")
    assert change() == ("40", "41", "adjustment: 0 to 1", "")
    assert change(due=DUE) == ("41", "31", "days late: 0 to 1", "yes")
    course.edit_settings("limit = 88", "limit = 20")
    assert change(due=DUE) == ("31", "1", "the style rules changed", "yes")
    assert [row["new"] for row in course.sheet("history.csv")] == ["40", "41", "31", "1"]


def test_only_a_changed_submission_runs_again_and_a_decrease_is_pointed_out(course):
    course.hand_in(ann=course.right(), bob=course.right(mark="bob"))
    course.grade()
    runs = course.runs()
    course.hand_in(bob=course.wrong())
    said = course.command("--attempt", "latest").stdout
    assert len(course.runs().items() - runs.items()) == 1
    assert "Decreases:\n  bob: 22 to 0 (the submission changed; now fails puzzles)" in said


@pytest.mark.parametrize("what", ["limit", "golden", "probe", "rules"])
def test_a_change_in_what_is_run_runs_everything_again(course, what):
    course.hand_in(ann=course.right())
    course.grade()
    course.edit_settings("seconds = 2", "seconds = 3" if what == "limit" else "seconds = 2")
    changed = {"golden": "cases/hidden/*/*.out", "probe": "probes/c*.py", "rules": "rules/ch*.py"}
    if what in changed:
        path = next(course.kit.assignment("melt").folder.glob(changed[what]))
        path.write_text(path.read_text() + "\nCHANGED = True\n")
    course.grade()
    assert len(course.runs()) == 2


def test_a_void_lifts_the_score_and_the_old_kit_still_explains_the_old_one(course):
    course.hand_in(ann=course.right())
    course.edit_settings("", "")
    melt = course.kit.assignment("melt")
    unfair = next(c.name for c in load_cases(melt) if c.hidden and c.group.name == "queue")
    (melt.folder / "cases/hidden" / f"{unfair}.out").write_text("unfair\n")
    course.grade()
    kept = course.out / course.result("ann")["kit"]
    course.edit_settings("[late]", f'[[void]]\ncase = "{unfair}"\nreason = "Bad golden."\n[late]')
    course.grade()
    (row,) = course.sheet("changes.csv")
    assert (row["old"], row["new"]) == ("0", FULL)
    assert f"voided cases: none to {unfair}" in row["why"]
    assert "Bad golden." in course.page("ann")
    with zipfile.ZipFile(kept) as archive:
        archive.extractall(course.folder / "old")
    course.kit, runs = Kit(course.folder / "old"), course.runs()
    flags = ["--case", unfair, "--kit", course.kit.root, *ISOLATION_FLAGS]
    assert "-unfair" in ladderkit("check", "melt", course.handed_in / "ann", *flags).stdout
    course.grade()
    assert (course.column(), course.runs()) == ({"ann": "0"}, runs)


@pytest.mark.parametrize("fault", ["raises", "dies"])
def test_a_fault_of_the_graders_costs_one_result_until_the_next_run(course, monkeypatch, fault):
    usual = Grader.grade

    def faulty(grader, submission):
        if b"# bob" not in submission.files["driver.py"]:
            return usual(grader, submission)
        if fault == "dies":
            os._exit(1)
        raise GraderError("secret/case-name")

    course.hand_in(**{name: course.right(mark=name) for name in ("ann", "bob", "cy")})
    with monkeypatch.context() as patch:
        patch.setattr(Grader, "grade", faulty)
        course.grade(jobs=2)
    assert course.column() == {"ann": FULL, "bob": "", "cy": FULL}
    assert course.column("status")["bob"] == "error"
    assert "secret" not in course.page("bob")
    assert course.grade().redone == 1
    assert course.column()["bob"] == FULL


def test_a_missing_golden_stops_the_run_before_anyone_is_graded(course):
    course.hand_in(ann=course.right())
    course.edit_settings("", "")
    next(course.kit.assignment("melt").folder.glob("cases/hidden/*/*.out")).unlink()
    with pytest.raises(GraderError, match="golden"):
        course.grade()
    assert not course.out.exists()


def test_the_roster_is_written_once_and_lost_files_are_written_again(course):
    course.hand_in(ann=course.right(), bob=course.right())
    course.grade()
    assert [row["student"] for row in course.sheet("roster.csv")] == ["ann", "bob"]
    course.roster("student,adjust\nann,1\n")
    (course.handed_in / "bob").rename(course.handed_in / "cy")
    course.grade()
    assert (course.out / "roster.csv").read_text() == "student,adjust\nann,1\n"
    assert sorted(path.stem for path in course.out.glob("results/*")) == ["ann", "bob", "cy"]
    for lost in ("results/ann.json", "report.html"):
        (course.out / lost).unlink()
    course.grade()
    assert course.result("ann")["score"] == 23
    assert (course.out / "report.html").exists()


def test_a_folder_that_holds_other_grades_is_left_alone(course):
    course.hand_in(ann=course.right())
    write_files(course.out, {"grades.csv": "mine"})
    with pytest.raises(KitError, match="would be overwritten"):
        course.grade()
    (course.out / "grades.csv").unlink()
    course.grade()
    with pytest.raises(KitError, match="holds the grades of melt"):
        course.grade("ladder")
    course.out = course.handed_in / "out"
    with pytest.raises(KitError, match="must lie outside"):
        course.grade()


@pytest.mark.parametrize(("encoding", "is_said"), [("cp1252", True), ("utf-8", False)])
def test_a_roster_taken_as_windows_1252_is_said_to_be(course, encoding, is_said):
    course.hand_in(ann=course.right())
    course.roster("student,name\nann,Anaïs\n".encode(encoding))
    assert ("read as Windows-1252" in course.command().stdout) == is_said
    assert course.column("name") == {"ann": "Anaïs"}
