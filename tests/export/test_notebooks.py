"""`ladderkit notebooks`, run in a kit whose notebooks were used in office hours."""

import json
import re
import shutil
import subprocess
import sys
from base64 import b64decode

import nbformat
import pytest
from click.testing import CliRunner

from ladderkit.authoring.faults import load_variants
from ladderkit.cli import main
from ladderkit.export import stock_cells
from ladderkit.export.stock_cells import saved_cells, write_stock
from support import KIT, ROOT, copy_kit, ladderkit, other_pythons, reference, write_files

MELT = "4-word-melt.ipynb"
STUDENT = "made_up_student"
VARIANTS = {variant.name: variant.submission for variant in load_variants(KIT.assignment("melt"))}
RIGHT_WORK = {"reference": reference("melt"), **VARIANTS}


def with_notebooks(folder):
    shutil.copytree(ROOT / "notebooks", copy_kit(folder).root / "notebooks")
    return folder


def hold_office_hours(kit, *more):
    """What autosave leaves: a folder's name, its output, and anything that was pasted in."""
    book = nbformat.read(kit / "notebooks" / MELT, as_version=4)
    cell = next(cell for cell in book.cells if cell.source.startswith("FOLDER"))
    cell.source = cell.source.replace('""', f'"/class/{STUDENT}"')
    cell.outputs = [nbformat.v4.new_output("stream", text=f"line 3: {STUDENT} = 1")]
    book.cells += more
    nbformat.write(book, kit / "notebooks" / MELT)


def everything_in(folder):
    return "\n".join(p.read_text("utf-8", "replace") for p in folder.rglob("*") if p.is_file())


def only(kit, *cells):
    """A kit of the first release, which has no stock, with one small notebook."""
    (kit / "notebooks").mkdir(exist_ok=True)
    book = nbformat.v4.new_notebook(cells=[*map(nbformat.v4.new_code_cell, cells)])
    nbformat.write(book, kit / "notebooks/mine.ipynb")
    return kit


@pytest.fixture(scope="module")
def exported(tmp_path_factory):
    kit = with_notebooks(tmp_path_factory.mktemp("course"))
    pasted = nbformat.v4.new_code_cell(f"{STUDENT} = 1"), nbformat.v4.new_markdown_cell(STUDENT)
    hold_office_hours(kit, *pasted)
    shutil.copy(kit / "notebooks" / MELT, kit / "notebooks/Untitled.ipynb")
    shutil.copy(kit / "solution/melt/driver.py", kit / "starter/melt/driver.py")
    shutil.copy(kit / "solution/melt/driver.py", kit / "notebooks/lab/driver.py")
    out = tmp_path_factory.mktemp("out") / "For Students é"
    done = ladderkit("notebooks", "4", "6", "--out", out, cwd=kit)
    assert done.returncode == 0, done.stderr
    return out, done.stdout


@pytest.fixture
def kit(tmp_path):
    return copy_kit(tmp_path / "kit").root


def test_the_stock_is_the_committed_notebooks():
    folder = ROOT / "notebooks"
    assert stock_cells.stock_notebooks(folder) == stock_cells.saved_notebooks(folder)


def test_nothing_from_office_hours_is_exported_and_the_instructor_is_told(exported):
    out, said = exported
    assert STUDENT not in everything_in(out)
    assert (out / MELT).read_bytes() == (ROOT / "notebooks" / MELT).read_bytes()
    assert f"  {MELT}\n  Untitled.ipynb\n" in said and "--adopt" in said
    pages = {path.name for path in (out / "site").iterdir()}
    assert pages == {"index.html", "4-word-melt.html", "6-information-hiding.html", "lab.html"}


def test_it_holds_no_solution_case_fault_or_readable_solver(exported):
    out, _ = exported
    names = [path.relative_to(out).as_posix() for path in out.rglob("*")]
    assert not [name for name in names if re.search(r"/cases/|\bfault|solution|recipe", name)]
    text = everything_in(out)
    text += "".join(b64decode(x).decode() for x in re.findall(r"xml;base64,([\w+/=]+)", text))
    public = everything_in(ROOT / "starter")
    secret = [*ROOT.glob("solution/*/*.py")]
    for part in ("words/graph", "draw/experiments/ring", "draw/experiments/sealed"):
        secret.append(ROOT / f"grader/ladderkit/{part}.py")
    for path in secret:
        lines = [line.strip() for line in path.read_text().splitlines()]
        telling = [x for x in lines if len(x) > 40 and x not in public and "import " not in x]
        assert not [line for line in telling if line in text], path


@pytest.mark.parametrize("python", [sys.executable, *other_pythons()])
def test_a_student_can_watch_their_driver_with_nothing_installed(exported, tmp_path, python):
    out = shutil.copytree(exported[0], tmp_path / "lessons")
    shutil.copytree(ROOT / "solution/melt", tmp_path / "melt")
    cells = json.loads((out / MELT).read_bytes())["cells"]
    code = "\n".join("".join(cell["source"]) for cell in cells if cell["cell_type"] == "code")
    code += '\nprint(ascii(draw.play_driver("../melt", "red rod cod", "red", "cod")))'
    done = subprocess.run([python, "-S", "-c", code], cwd=out, capture_output=True, text=True)
    assert done.stdout.startswith("Your driver printed the right answer."), done.stderr


def test_adopting_keeps_an_edit_but_never_a_students_folder(kit, tmp_path):
    only(kit, f'FOLDER = "{STUDENT}"\nprint(6 * 7, FOLDER)')
    command = "notebooks", "--all", "--out", tmp_path / "out"
    assert ladderkit(*command, "--adopt", cwd=kit).returncode == 0
    assert STUDENT not in everything_in(tmp_path / "out") + everything_in(kit / "notebooks")
    only(kit, "print(6 * 9)")
    assert "mine.ipynb" in ladderkit(*command, cwd=kit).stdout
    assert "<pre>42 \n</pre>" in (tmp_path / "out/site/mine.html").read_text()


@pytest.mark.parametrize(
    ("files", "cell", "flags", "reason"),
    [
        ({}, "x = 1\n1 / 0", ["--all"], "the cell that begins “x = 1” (ZeroDivisionError"),
        ({}, f'draw.play_driver("{STUDENT}")', ["--adopt"], "may be a student's"),
        ({}, "1", ["7"], "no notebook is named '7'"),
        ({}, "1", [], "every notebook is held back"),
        ({}, "1", ["--out", "notebooks"], "the kit's own notebooks folder"),
        ({"notebooks/bad.ipynb": "not JSON"}, "1", ["--adopt"], "cannot be read as a notebook"),
        ({"notebooks/stock.json": '{"notebooks": {"a": [1]}}'}, "1", [], "or damaged"),
        ({"out/grades.csv": ""}, "1", [], "holds grades.csv, which would be handed out"),
    ],
)
def test_an_export_that_cannot_be_right_is_refused_plainly(kit, files, cell, flags, reason):
    folder = only(kit, cell) / "notebooks"
    write_stock(folder, {path.name: saved_cells(path) for path in folder.glob("*.ipynb")})
    done = ladderkit("notebooks", "--out", "out", *flags, cwd=write_files(kit, files))
    assert done.returncode == 2 and reason in done.stderr
    assert not (kit / "out/site").exists()


def test_by_default_a_spoiler_is_adopted_but_neither_handed_out_nor_left_over(kit):
    folder = only(kit, "# <!-- safe for: ladder, melt -->") / "notebooks"
    spoiler = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell("the_answer = 1")])
    nbformat.write(spoiler, folder / "spoiler.ipynb")
    command = ["notebooks", "--kit", str(kit), "--out", str(kit / "out")]
    done = CliRunner().invoke(main, [*command, "--adopt"])
    assert "Held back spoiler.ipynb, which may give away ladder and melt." in done.stdout
    assert "the_answer" in (folder / "stock.json").read_text()
    handed_out = everything_in(kit / "out")
    assert "mine.html" in handed_out and not re.search(r"the_answer|spoiler\.", handed_out)
    (kit / "out/site/spoiler.html").write_text("from an earlier export")
    done = CliRunner().invoke(main, command)
    assert done.exit_code == 2 and "holds site/spoiler.html" in done.stderr


def test_the_patterns_of_the_fast_extra_cannot_be_called_without_their_notebook(exported):
    command = [sys.executable, "-S", "-c", "from ladderkit.draw.experiments.work import buckets"]
    done = subprocess.run(command, cwd=exported[0], capture_output=True, text=True)
    assert "No module named 'ladderkit.draw.experiments.work'" in done.stderr


@pytest.mark.parametrize("work", RIGHT_WORK)
def test_a_right_driver_does_the_lab_unchanged(exported, tmp_path, work):
    lab = shutil.copytree(exported[0] / "lab", tmp_path / "lab")
    shutil.copy(ROOT / "starter/melt/fixed_array.py", lab)
    own = RIGHT_WORK[work].files
    write_files(lab, {name: own[name] for name in own.keys() - {"location.py", "maze.py"}})

    def printed(maze):
        command = [sys.executable, "-S", "driver.py"]
        done = subprocess.run(command, input=maze, cwd=lab, capture_output=True, text=True)
        return " ".join(done.stdout.split())

    small, board = (lab / "small.txt").read_text(), (lab / "open.txt").read_text()
    assert printed(small) == "Solution found: 0,0 1,0 2,0 3,0 3,1 3,2"
    assert printed(small.replace(".###.", "####.")).count(",") == 1 + 9
    assert printed(small.replace(".###.", "#####")) == "No solution found"
    assert " 0,6 0,7 1,7 " in printed(board)
    knight = "MOVES = [(a, b) for a in range(-2, 3) for b in range(-2, 3) if abs(a * b) == 2]"
    write_files(lab, {"location.py": f"{(lab / 'location.py').read_text()}\n{knight}"})
    assert printed(board).count(",") == 1 + 6


def test_the_labs_maze_is_notebook_sixs():
    rows = re.sub("[SG]", ".", (ROOT / "notebooks/lab/small.txt").read_text()).split()
    cells = saved_cells(ROOT / "notebooks/6-information-hiding.ipynb")
    drawn = "".join(f'    "{row}",\n' for row in rows)
    assert any(drawn in "".join(cell["source"]) for cell in cells)


def test_without_a_stock_the_saved_cells_are_not_handed_out(kit):
    done = ladderkit("notebooks", "--out", "out", cwd=only(kit, "1"))
    assert done.returncode == 2 and "stock.json is missing" in done.stderr
