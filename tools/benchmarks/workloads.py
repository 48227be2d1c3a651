"""The kits, classes and puzzles that the benchmarks run on. All are made up, from fixed seeds."""

import itertools
import re
import shutil
from pathlib import Path

from ladderkit.assignment.kit import Kit
from ladderkit.assignment.word_lists import WordLists
from ladderkit.authoring.faults import load_faults
from ladderkit.export.zips import write_files
from ladderkit.stable_random import StableRandom
from ladderkit.submission.select import read_submission
from ladderkit.words.graph import MeltGraph
from ladderkit.words.puzzle import Puzzle
from ladderkit.words.shortest import shortest_path
from ladderkit.words.solve import melt_answer

ROOT = Path(__file__).resolve().parents[2]
KIT = Kit(ROOT)
SMALL_PUZZLES = 30
ENDLESS = ("search-never-marks", "search-never-removes")
RENAMED = ("frontier", "links", "neighbor", "here", "path", "position", "letter", "place", "twin")


def copy_of(kit, folder, *without):
    for part in ("starter", "solution", "grader/assignments", "data"):
        shutil.copytree(kit / part, folder / part, ignore=shutil.ignore_patterns(*without))
    return folder


def small_kit(folder):
    """A kit whose melt has only 30 puzzles of about a dozen words. Returns the cases' folder."""
    copy_of(ROOT, folder, "cases")
    settings = folder / "grader/assignments/melt/assignment.toml"
    head, *groups = settings.read_text().split("[[groups]]")
    settings.write_text(head + "[[groups]]" + next(g for g in groups if 'name = "puzzles"' in g))
    cases = settings.parent / "cases/hidden/puzzles"
    cases.mkdir(parents=True)
    rng, lists = StableRandom("small"), WordLists(KIT)
    for number in range(SMALL_PUZZLES):
        words = lists.made_up(rng, "abz", [2, 3, 4], 14)
        puzzle = Puzzle(words, words[0], words[-1])
        (cases / f"{number:02}.in").write_text(puzzle.text())
        (cases / f"{number:02}.out").write_text(melt_answer(puzzle))
    return cases


def write_submission(home, files):
    write_files(files, home)
    return home


def write_class(folder, size):
    """Correct submissions that all differ, in their names and in a helper of their own."""
    melt = KIT.assignment("melt")
    reference = read_submission(melt.solution, melt.settings).files
    for number in range(size):
        rng, home = StableRandom(f"class/{number}"), folder / f"made-up-{number:04}"
        home.mkdir(parents=True)
        shutil.copy(melt.starter / "fixed_array.py", home)
        for name, content in reference.items():
            text = content.decode()
            for old in RENAMED:
                text = re.sub(rf"(?<![\w.]){old}\b", rng.word("jkqvwxz", len(old)), text)
            steps = "".join(
                f"    x = (x {rng.pick('+-*|&^')} {rng.pick('12')})\n" for _ in range(12)
            )
            (home / name).write_text(f"{text}\n\ndef _own(x):\n{steps}    return x\n")
    return folder


def write_mixed_class(folder, size):
    """Every third student has one of the known faults. Returns how many of those never end."""
    write_class(folder, size)
    known = load_faults(KIT.assignment("melt"))
    faults, endless = itertools.cycle([f for f in known if f.name in ENDLESS] * 3 + known), 0
    for home, fault in zip(sorted(folder.iterdir())[::3], faults, strict=False):
        endless += fault.name in ENDLESS
        for name, content in fault.submission.files.items():
            (home / name).write_bytes(content + f"# {home.name}\n".encode())
    return folder, endless


def big_dictionary(source, target):
    """The dictionary's plain lower-case words, and 20 pairs of them: 15 connected, 5 not."""
    words = re.findall(r"^[a-z]{2,}$", source.read_text(encoding="utf-8"), re.MULTILINE)
    target.write_text("\n".join(words) + "\n")
    near, rng = MeltGraph(words).neighbours, StableRandom("pairs")
    short = [word for word in words if 3 <= len(word) <= 7]
    wanted, pairs = {True: 15, False: 5}, []
    while any(wanted.values()):
        pair = rng.pick(short), rng.pick(short)
        if wanted[connected := bool(shortest_path(*pair, near))]:
            wanted[connected] -= 1
            pairs.append(pair)
    return len(words), pairs
