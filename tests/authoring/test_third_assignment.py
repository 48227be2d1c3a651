"""The worked examples of docs/rules.md, built from the page itself."""

import re
import zipfile

import pytest

from support import ISOLATION_FLAGS, ROOT, copy_kit, ladderkit, student, write_files

PAGE = (ROOT / "docs/rules.md").read_text()
FILES = dict(re.findall(r"^`([\w/.-]+)`:\n\n```\w*\n(.*?)```", PAGE, re.MULTILINE | re.DOTALL))
SOLUTION = FILES["solution/maze/maze.py"]


def built(folder, without=(), name="maze"):
    write_files(copy_kit(folder).root, {k: v for k, v in FILES.items() if not k.endswith(without)})
    commands = re.findall(rf"^ladderkit (\w+ {name}.*)", PAGE, re.MULTILINE)
    said = [ladderkit(*command.split(), cwd=folder) for command in commands]
    statuses = [done.returncode for done in said]
    assert statuses == [0] * {"maze": 4, "heap": 2}[name], [done.stderr for done in said]
    return "".join(done.stdout for done in said)


@pytest.mark.parametrize(("without", "goldens"), [((), "21 goldens"), ("recipes.py", "1 golden")])
def test_the_pages_commands_work_and_the_audit_says_what_it_skipped(tmp_path, without, goldens):
    said = built(tmp_path, without)
    assert goldens in said and "Score: 10 / 10" in said and "Left out" not in said
    assert "The audit passed. It skipped 2 claims." in said


def test_its_zip_has_no_sample_and_its_check_judges_students(tmp_path):
    built(kit := tmp_path / "kit")
    with zipfile.ZipFile(kit / "maze.zip") as archive:
        archive.extractall(home := tmp_path / "home")
    assert not (home / "sample.py").exists() and "10 points" in (home / "HANDOUT.md").read_text()
    assert "walk" in student(home, "check.py").stdout
    works = {
        "other-way": SOLUTION.replace("MOVES.items()", "reversed(MOVES.items())"),
        "through-walls": SOLUTION.replace(' if mark != "#"', "").replace(
            "moves + move", "'RD' * 2"
        ),
    }
    for (name, text), status in zip(works.items(), (0, 1), strict=True):
        write_files(tmp_path / "class", {f"{name}/maze.py": text})
        checked = student(write_files(home, {"maze.py": text}), "check.py")
        assert checked.returncode == status
    assert "Move 2 goes to row 1, column 1." in checked.stdout
    ladderkit("grade", "maze", "../class", "--out", "../out", *ISOLATION_FLAGS, cwd=kit)
    grades = (tmp_path / "out/grades.csv").read_text()
    assert "other-way,10,10" in grades and "through-walls,0,10" in grades
    assert ladderkit("gradescope", "maze", "--out", "a.zip", cwd=kit).returncode == 0


def test_the_heap_is_probed_and_a_wrapper_around_heapq_earns_nothing(tmp_path):
    built(kit := tmp_path / "kit", name="heap")
    with zipfile.ZipFile(kit / "heap.zip") as archive:
        archive.extractall(home := tmp_path / "home")
    assert "heapq" in (home / "HANDOUT.md").read_text()
    right = FILES["solution/heap/heap.py"]
    assert student(write_files(home, {"heap.py": right}), "check.py").returncode == 0
    wrong = right.replace("item < items", "item > items")
    said = student(write_files(home, {"heap.py": wrong}), "check.py").stdout
    assert "comes out here" in said and "in pop: return smallest" in said and "in push:" in said
    wrapper = (
        "import heapq\nclass Heap(list):\n"
        "    def push(self, item): heapq.heappush(self, item)\n"
        "    def pop(self): return heapq.heappop(self)\n"
    )
    said = student(write_files(home, {"heap.py": wrapper}), "check.py").stdout
    assert "heapq may not be used" in said
    assert "Score: 0 / 10" in ladderkit("check", "heap", home / "heap.py", cwd=kit).stdout
