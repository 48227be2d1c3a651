"""Downloads become students and attempts."""

import io
import stat
import zipfile

import pytest

from ladderkit.course.systems.reading import read_class
from ladderkit.errors import KitError
from ladderkit.submission import unpack
from support import KIT, write_files

SETTINGS = KIT.assignment("ladder").settings
WORK = {"ladder.py": b"one = 1\n", "README.md": b"Name: made up\n"}
OTHER = {"ladder.py": b"two = 2\n"}


def zipped(files):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return packed.getvalue()


def latest_files(path):
    students = read_class(path, SETTINGS).students
    return {student.id: student.attempts[-1].read(SETTINGS).files for student in students}


def cards(course):
    return {grade.student: grade for grade in course.grade("ladder").grades}


@pytest.mark.parametrize(
    ("prefix", "student"),
    [
        ("made-up/", "made-up"),
        ("upmade_12_345_", "upmade_12"),
        ("up_made_LATE_12_345_", "up_made_12"),
        ("LATE_anon_x9Yz_345_", "anon_x9Yz"),
        ("Made Up_12_assignsubmission_file/", "Made Up_12"),
        ("Made Up_12_assignsubmission_file_/", "Made Up_12"),
        ("Made Up_12_assignsubmission_file_", "Made Up_12"),
        ("假名_12_assignsubmission_file/", "假名_12"),
        ("Word_Ladder_mu12_attempt_2026-03-14-10-00-00_", "mu12"),
    ],
)
@pytest.mark.parametrize("unzipped", [False, True])
def test_each_systems_names_are_recognised(course, prefix, student, unzipped):
    files = {prefix + "work.zip": zipped({f"hw/{name}": data for name, data in WORK.items()})}
    path = write_files(course.handed_in, files) if unzipped else course.zip(course.out, files)
    assert latest_files(path) == {student: WORK}


def test_untidy_names_are_put_right_and_reported(course):
    untidy = {"hw/Ladder.PY": WORK["ladder.py"], "hw/README.txt": WORK["README.md"]}
    clutter = {"__MACOSX/._x": b"", "hw/.venv/lib/ladder.py": b"", "hw/env/pyvenv.cfg": b""}
    course.download({"ann/": untidy | clutter, "bob/": WORK, "__MACOSX/": {"._ann": b""}})
    intake = read_class(course.handed_in, SETTINGS)
    submission = intake.students[0].attempts[0].read(SETTINGS)
    assert submission.files == WORK
    assert "hw/Ladder.PY was graded as ladder.py" in submission.notes
    assert "ignored: __MACOSX, hw/.venv, hw/env" in submission.notes
    assert intake.notes == ("ignored: __MACOSX",)


def test_folders_around_the_class_are_passed_through(course):
    course.download({"term/hw/ann/": WORK, "term/hw/bob/": OTHER, "term/": {"notes.txt": b""}})
    folder = course.folder / "downloads"
    folder.mkdir()
    course.handed_in.rename(folder / "all.zip")
    assert latest_files(folder) == {"ann": WORK, "bob": OTHER}
    assert read_class(folder, SETTINGS).strays == ("notes.txt",)


def test_a_class_of_one_is_not_taken_for_a_parent_folder(course):
    course.hand_in(ann={"src/ladder.py": b"", "docs/plan.txt": b""})
    assert list(latest_files(course.handed_in)) == ["ann"]


def test_dated_zips_are_not_taken_for_canvas(course):
    for name in ("ann", "bob"):
        course.zip(course.handed_in / f"hw_2026_03_{name}.zip", WORK)
    assert list(latest_files(course.handed_in)) == ["hw_2026_03_ann", "hw_2026_03_bob"]


@pytest.mark.parametrize("form", ["same_{}_7{}_", "Same Name_{}_assignsubmission_file/"])
def test_two_students_with_one_name_stay_apart(course, form):
    course.download({form.format(1, 1): OTHER, form.format(2, 2): {"ladder.py": b""}})
    assert list(latest_files(course.handed_in).values()) == [OTHER, {"ladder.py": b""}]


def test_ids_that_a_file_system_would_confuse_are_kept_apart(course):
    course.download({"Sam/": WORK, "sam/": OTHER, "=a:b/": WORK})
    ids = list(latest_files(course.handed_in))
    assert ids[0] == "_a_b"
    assert len({name.lower() for name in ids}) == 3


def test_canvas_renames_are_undone_for_a_students_own_modules(course):
    course.download({"a_1_10_": {"ladder-2.py": b"import aid"}, "a_1_11_": {"aid-1.py": b""}})
    assert latest_files(course.handed_in) == {"a_1": {"ladder.py": b"import aid", "aid.py": b""}}


def test_a_later_canvas_upload_replaces_an_earlier_one(course):
    uploads = {"a_1_9_ladder.py": b"old", "a_1_10_README.md": b"r", "a_1_11_ladder-1.py": b"new"}
    course.download({"": uploads})
    assert latest_files(course.handed_in) == {"a_1": {"ladder.py": b"new", "README.md": b"r"}}
    assert "2 attempts" in cards(course)["a_1"].notes[0]


def test_a_blackboard_receipt_settles_a_user_name_with_underscores(course):
    stem = "Lab_2_m_up_attempt_2026-03-14-10-00-00"
    course.download({f"{stem}_": WORK, stem: {".txt": b"Name: Made Up (m_up)\r\nAssignment: x"}})
    (student,) = read_class(course.handed_in, SETTINGS).students
    assert (student.id, student.name, student.others) == ("m_up", "Made Up", ())


def test_a_latest_attempt_that_lacks_the_program_is_held(course):
    stem = "Lab_ann_attempt_2026-03-1{}-10-00-00_"
    course.download(
        {stem.format(1): course.right("ladder"), stem.format(2): {"README.md": b"forgot this"}}
    )
    assert "lacks fast_ladder.py; ladder.py" in cards(course)["ann"].questions[0].asks


def test_attempts_in_no_known_order_are_not_guessed_between(course):
    course.hand_in(ann=WORK, bob=WORK)
    course.zip(course.handed_in / "ann.zip", OTHER)
    course.zip(course.handed_in / "bob.zip", WORK)
    found = cards(course)
    assert "Nothing says which attempt is the latest" in found["ann"].questions[0].asks
    assert (found["ann"].status, found["bob"].status) == ("held", "pending")


def test_a_text_entry_is_refused_and_an_empty_folder_is_missing(course):
    write_files(course.handed_in, {"ann_1_text.html": "<p>", "bob/.DS_Store": ""})
    assert {s: c.status for s, c in cards(course).items()} == {"ann_1": "refused", "bob": "missing"}


def link_entry():
    entry = zipfile.ZipInfo("bad/ladder.py")
    entry.external_attr = (stat.S_IFLNK | 0o777) << 16
    return entry


def nested(depth):
    return zipped({"inner.zip": nested(depth - 1)} if depth else WORK)


@pytest.mark.parametrize(
    ("entries", "reason"),
    [
        ({"bad.zip": zipped(WORK)[:40]}, "not a readable zip"),
        ({"bad.zip": zipped({"../ladder.py": b""})}, "climbs out"),
        ({"bad/../good/ladder.py": b"planted"}, "climbs out"),
        ({link_entry(): b"elsewhere"}, "symbolic link"),
        ({"bad.zip": nested(3)}, "nested more than 3"),
        ({f"bad/{n}.txt": b"" for n in range(21)}, "more than 20 files"),
        ({"bad/ladder.py": bytes(2**20 + 1)}, "more than 1 MB"),
        ({"bad.tar.gz": b"x"}, "only zips"),
        ({"bad/a/ladder.py": b"1", "bad/b/ladder.py": b"2"}, "either could be"),
    ],
)
def test_a_bad_archive_is_refused_for_that_student_alone(course, monkeypatch, entries, reason):
    monkeypatch.setattr(unpack, "MAX_FILES", 20)
    monkeypatch.setattr(unpack, "MAX_BYTES", 2**20)
    course.handed_in = course.zip(course.folder / "all.zip", entries | {"good/ladder.py": b"1"})
    found = cards(course)
    assert reason in found["bad"].reason
    assert (found["bad"].status, found["good"].status) == ("refused", "graded")


def test_a_damaged_entry_of_the_download_costs_only_its_student(course):
    course.handed_in = course.folder / "all.zip"
    whole = zipped({"ann/ladder.py": b"marker", "bob/ladder.py": b"sound"})
    course.handed_in.write_bytes(whole.replace(b"marker", b"broken"))
    assert {s: card.status for s, card in cards(course).items()} == {
        "ann": "refused",
        "bob": "graded",
    }


def test_a_student_folder_that_is_a_link_is_refused(course):
    course.hand_in(ann=WORK)
    (course.handed_in / "bob").symlink_to("ann")
    assert cards(course)["bob"].reason == "bob is a symbolic link"


def test_files_of_no_student_are_listed(course):
    course.download({"ann/": WORK, "bob/": WORK, "": {"cy.py": b"", "../up.py": b""}})
    assert read_class(course.handed_in, SETTINGS).strays == ("..", "cy.py")


@pytest.mark.parametrize(
    ("files", "message"),
    [(WORK | {"tests/t.py": b""}, "one submission"), ({"notes.txt": b""}, "no submissions")],
)
def test_what_is_no_class_is_an_error(course, files, message):
    with pytest.raises(KitError, match=message):
        read_class(write_files(course.handed_in, files), SETTINGS)
