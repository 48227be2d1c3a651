"""One made-up term, through the real commands and a real browser."""

import io
import os
import signal
import subprocess
import sys
import time
import zipfile

from browser import open_page
from ladderkit.export.zips import zipped
from support import ISOLATION_FLAGS, ladderkit, write_files

GRADEBOOK = """Student,ID,SIS Login ID,Section,Write-up (70),Word ladder (71),Current Score
    Points Possible,,,,4.00,11.00,(read only)
"Up, Ann",101,a1,A,,,
"Up, Bob",102,b2,A,,,
"Up, Cy",103,c3,A,,,
"Up, Di",104,d4,A,,,
"Up, Ed",105,e5,A,,,
"Up, Flo",106,f6,A,,,
"Student, Test",999,,A,,,
"""
STAFF = """student,submitted,slip_days,team
Ann Up,2026-03-07 10:00,,
Bob Up,2026-03-09 23:30,2,
Cy Up,2026-03-08 09:00,,Team 1
Di Up,,1,Team 1
Ed Up,2026-03-07 10:00,,
"""
# The cut-down ladder has 7 points of cases, 2 for the stack and 4 for the write-up.
MARKS = {"Ann": "1111y", "Bob": "1101n", "Cy": "1100y", "Ed": "1000y", "Flo": "0001y"}
EXPECTED = {
    "upann_101": 9 + 4,
    "upbob_102": 9 + 3 - 2,  # on time by slip days, though the clocks changed
    "team_1_103": (9 + 2) * 0.9,
    "Up, Di": 9 + 2,  # the same work, but a slip day of her own
    "uped_105": 9 + 1,  # once the staff have mended a typing slip
    "upflo_106": (9 + 1) * 0.8,
}


def mark(page_file, folder):
    """With the keyboard alone. The page is loaded afresh before it is saved."""
    with open_page(page_file, viewport={"width": 360, "height": 700}) as page:
        count = page.locator("section").count()
        for _ in range(count):
            name = page.locator("section:visible h1").inner_text().split()[1]
            for key in [*MARKS[name], f"=For {name}"]:
                page.keyboard.type(key)
                page.keyboard.press("Control+Enter" if key.startswith("=") else "Enter")
        page.reload()
        assert page.locator("#progress").inner_text() == f"{count} of {count} marked"
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
        with page.expect_download() as saved:
            page.keyboard.press("Control+s")
        saved.value.save_as(folder / saved.value.suggested_filename)


def test_a_term(course):
    def grade(*more):
        done = ladderkit("grade", "ladder", *more, *common)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def work(name, slip=b""):
        files = course.right("ladder", name) | {"README.md": f"By {name}".encode()}
        return zipped(files | {"ladder.py": files["ladder.py"] + slip})

    late = "percent = 10\nper_day = true\ndue = 2026-03-07T23:59:00-06:00\nmax_days = 5"
    course.edit_settings("percent = 0", late, "ladder")
    common = ["--out", course.out, "--kit", course.kit.root, *ISOLATION_FLAGS]
    names = ["upann_101_9001", "upbob_LATE_102_9002", "team_1_LATE_103_9003", "uped_105_9005"]
    first = {f"{name}_work.zip": work(name, b"oops(" * ("ed" in name)) for name in names}
    home = write_files(course.folder, {"gradebook.csv": GRADEBOOK, "staff.csv": STAFF})
    options = ["--roster", home / "gradebook.csv", "--roster", home / "staff.csv"]
    options += ["--timezone", "America/Chicago", "--markers", "A,B,C"]

    arguments = ["grade", "ladder", course.zip(home / "class.zip", first), *options, *common]
    run = subprocess.Popen([sys.executable, "-m", "ladderkit", *map(str, arguments), "--jobs", "1"])
    while not list(course.out.glob("results/*")):
        assert run.poll() is None
        time.sleep(0.01)
    os.kill(run.pid, signal.SIGKILL)
    assert run.wait() == -signal.SIGKILL and not (course.out / "grades.csv").exists()
    (home / "class.zip").unlink()
    assert "--markers A,B,C" in grade()
    assert (course.column()["uped_105"], course.column("status")["Up, Flo"]) == ("0", "missing")

    write_files(home, {"staff.csv": STAFF + "Flo Up,2026-03-09 12:00,,\n"})
    write_files(course.out, {"fixes/105/ladder.py": course.right("ladder", names[3])["ladder.py"]})
    grade(course.zip(home / "straggler.zip", {"upflo_LATE_106_9006_work.zip": work("flo")}))
    assert set(course.column("status").values()) == {"pending"}
    assert "-oops(" in course.page("uped_105")

    pages = sorted(course.out.glob("marking/*"))
    assert [page.name for page in pages] == ["A.html", "B.html", "C.html"]
    for page in pages:
        mark(page, course.out / "marks")
    grade()
    assert course.column() == {student: f"{points:g}" for student, points in EXPECTED.items()}
    assert "=For Cy" in course.page("Up, Di") and "does not discuss" in course.page("upbob_102")

    course.edit_settings("points = 3", "points = 30", "ladder")  # an appeal is on the kit of then
    appeal = ladderkit("check", "ladder", course.out, "--student", "105", *ISOLATION_FLAGS)
    assert "Score: 10 / 11" in appeal.stdout and "This is the stored score" in appeal.stdout

    assert [row["ID"] for row in course.sheet("canvas.csv")] == [
        "103",
        "104",
        "101",
        "102",
        "105",
        "106",
    ]
    with zipfile.ZipFile(course.out / "return/canvas.zip") as returned:
        assert returned.namelist() == [f"feedback_10{n}_900{n}_feedback.zip" for n in "12356"]
        inner = zipfile.ZipFile(io.BytesIO(returned.read(returned.namelist()[0])))
    assert inner.read("feedback.html").decode() == course.page("upann_101")
    for page_file in (course.out / "report.html", course.out / "feedback/uped_105.html"):
        with open_page(page_file, viewport={"width": 360, "height": 700}) as page:
            page.evaluate("document.querySelectorAll('details').forEach(d => d.open = true)")
            assert page.evaluate("document.documentElement.scrollWidth") <= 360
