"""Similar pairs."""

import functools
import random
import re
import zipfile

import pytest

from ladderkit.course.similarity.compare import Comparison, Program
from ladderkit.course.store.folder import OutFolder
from ladderkit.submission.select import Submission
from support import KIT, ROOT, write_files

SETTINGS = KIT.assignment("ladder").settings


def program(seed, lines=25):
    """Code that no other seed gives."""
    dice = random.Random(seed)
    terms = ["a", "b[a]", "len(b)", "-a", "b.c(a)", "(a, b)", "[a]", "min(a, 1)", "2", "None"]

    def line():
        parts = (f"{dice.choice(terms)} {dice.choice('+-*/%&|^')}" for _ in range(4))
        return f"    a = {' '.join(parts)} b\n"

    return "def work(a, b):\n" + "".join(line() for _ in range(lines))


def disguised(text):
    renamed = re.sub(r"\bb\b", "words", re.sub(r"\ba\b", "total", text))
    return '\n\n"""All my\nown work."""\n' + renamed.replace("\n", "  # note\r\n\r\n")


def comparison_in(folder, texts, starter=""):
    works = []
    for name, text in (texts | {"starter": starter}).items():
        submission = Submission({"ladder.py": text.encode()})
        kind = name if name in ("starter", "reference") else "classmate"
        works.append(Program(name, kind, submission.checksum, submission))
    return Comparison(works, SETTINGS, OutFolder(folder))


@pytest.fixture
def compare(tmp_path):
    return functools.partial(comparison_in, tmp_path)


def names(comparison):
    return [(pair.student.name, pair.other.name) for pair in comparison.pairs()]


def test_a_disguised_copy_is_the_only_pair_and_the_starter_is_discounted(compare):
    starter = program("starter", 60)
    texts = {f"s{n}": starter + program(n) for n in range(3)}
    texts["copy"] = disguised(texts["s1"] + program("more", 5))
    assert names(compare(texts, starter)) == [("s1", "copy")]
    assert len(names(compare(texts))) > 1


def test_what_most_of_the_class_wrote_is_no_match_unless_it_is_the_reference(compare):
    texts = {f"s{n}": program("natural") + program(n, 10) for n in range(8)}
    assert names(compare(texts)) == []
    leaked = names(compare(texts | {"reference": program("natural")}))
    assert sorted(leaked) == [(name, "reference") for name in texts]


def test_a_large_ring_of_copies_is_not_taken_for_the_natural_shape(compare):
    texts = {f"s{n}": f"# {n}\n" + program("ring") for n in range(9)}
    assert {name for pair in names(compare(texts)) for name in pair} == set(texts)


def test_the_copied_lines_are_the_ones_marked(compare):
    head = "class Long_name:\n    pass\n" + program("own")
    comparison = compare({"ann": program(1), "bob": disguised(head + program(1))})
    lines = comparison.side_by_side(comparison.pairs()[0])[1]["ladder.py"]
    code = [marked for text, marked in lines if " = " in text]
    assert code[:24] == [False] * 24
    assert code[25:] == [True] * 25


def test_earlier_terms_are_compared_and_no_score_changes(course):
    own = {name: {"ladder.py": program(name)} for name in ("ann", "bob")}
    course.hand_in(**own, cy=course.right("ladder"))
    course.grade("ladder")
    scores = course.column()
    earlier = {"old/ladder.py": disguised(program("bob")), "bad.zip": "x"}
    earlier["older/ladder.py"] = program("bob") + program(1)
    outcome = course.grade("ladder", prior=[write_files(course.folder / "2025", earlier)])
    assert {(row["student"], row["other"]) for row in course.sheet("similar.csv")} == {
        ("bob", "2025/old"),
        ("bob", "2025/older"),
        ("cy", "the reference"),
    }
    assert "2025/bad was not compared" in outcome.warnings[0]
    assert (course.column(), outcome.redone) == (scores, 0)
    assert "<mark>" in (course.out / "report.html").read_text()
    assert "2025" not in course.page("bob").replace(course.result("bob")["checksum"], "")


def test_docstrings_and_blank_runs_are_not_marked(compare):
    padded = program(1).replace(":\n", ':\n    """Given."""\n' + "\n" * 90_000, 1)
    comparison = compare({"ann": program(1), "bob": padded})
    lines = comparison.side_by_side(comparison.pairs()[0])[1]["ladder.py"]
    assert [text for text, marked in lines if marked] == program(1).splitlines()[1:]


def test_a_ring_is_one_group_even_when_it_is_half_of_the_class(tmp_path):
    with zipfile.ZipFile(ROOT / "tools/made-up-ladders.zip") as archive:
        texts = {name[9:-3]: archive.read(name).decode() for name in archive.namelist()[:24]}
        texts["c2"] = archive.read("tuning/c2.py").decode()
    starter = (KIT.assignment("ladder").starter / "ladder.py").read_text()
    chosen = {n: text for n, text in texts.items() if n[:2] == "c2" or len(n) == 2}
    comparison = comparison_in(tmp_path, chosen, starter)
    pairs = comparison.pairs()
    assert {name[:2] for pair in names(comparison) for name in pair} == {"c2"}
    assert len(pairs) == 6 and {pair.group for pair in pairs} == {1}
    lines = comparison.side_by_side(pairs[0])[0]["ladder.py"]
    marked = {text for text, is_marked in lines if is_marked}
    assert len(marked) > 15 and marked.isdisjoint(starter.splitlines())


def test_one_shared_helper_is_too_little_to_mean_anything(compare):
    assert names(compare({"ann": program(1, 1), "bob": program(1, 1)})) == []
