"""Which mark a write-up has."""

import pytest

from ladderkit.course.derive.markbook import WHOLE, GivenMark
from ladderkit.course.derive.marks import MarkFinder
from ladderkit.course.derive.questions import Asker
from ladderkit.course.roster.marks import Marking
from ladderkit.course.store.record import KeptMark
from made_up_plans import attempt

RUBRIC = {"Why": 5, "How": 5}


def row(*points, marker="A", version="v1", edited=1, is_present=True):
    marking = Marking(dict(zip(RUBRIC, points, strict=False)), marker=marker, edited=edited)
    return GivenMark(KeptMark(("ann",), marking, (), RUBRIC), "ann", (version,), (), is_present)


def cell(points):
    kept = KeptMark(("ann",), Marking({WHOLE: points}), (), {WHOLE: 10})
    return GivenMark(kept, "ann", ("v1",), (), True)


def mark(*given, rubric=RUBRIC):
    """The write-up's points, or else the points under each choice of the question about them."""
    hand_in = attempt("abc", writeup="v1")

    def points(asker):
        return MarkFinder(hand_in.work, hand_in, [hand_in], rubric, False, asker).mark(given).points

    found = points(asker := Asker({}))
    if not asker.unanswered:
        return found
    (asked,) = asker.unanswered.values()
    return {choice.name: points(Asker({asked.id: choice.name})) for choice in asked.choices}


def test_only_a_whole_row_is_a_mark():
    assert [mark(), mark(row(4)), mark(row(4, 3)), mark(row(0, 0))] == [None, None, 7, 0]


def test_a_markers_later_edit_stands_whichever_is_read_first():
    old, new = row(1, 1, edited=1), row(4, 3, edited=2)
    assert mark(old, new) == mark(new, old) == 7


def test_two_markers_are_a_question_only_if_they_differ_and_both_sheets_are_there():
    assert mark(row(4, 3), row(4, 3, marker="B")) == 7
    assert mark(row(4, 3), row(3, 4, marker="B")) == {"a": 7, "b": 7}
    assert mark(row(4, 3), row(1, 1, marker="B", is_present=False)) == 7


def test_a_mark_for_another_version_is_a_question():
    assert mark(row(4, 3, version="v0")) == {"stands": 7, "remark": None}


def test_the_rosters_mark_comes_before_the_markers():
    assert mark(row(4, 3), cell(9)) == 9


@pytest.mark.parametrize(
    ("given", "scaled", "kept"), [(row(5, 2), 10.8, 7), (row(0, 5), 2, 2), (cell(5), 6, 5)]
)
def test_a_change_of_rubric_is_a_question_and_no_mark_passes_its_rows_points(given, scaled, kept):
    rubric = {"Why": 10, "How": 2}
    assert mark(given, rubric=rubric) == {"scale": scaled, "keep": kept, "remark": None}
