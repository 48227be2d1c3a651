"""grades.csv, and the files that Canvas and Moodle import."""

from collections.abc import Iterator, Sequence

from ladderkit.course.cards import Card
from ladderkit.course.sheets import Cell, csv_text
from ladderkit.judge.settings import Settings

_COLUMNS = "student score max_score pending status days_late name flags comment"


def gradebooks(cards: Sequence[Card], settings: Settings, column: str) -> dict[str, str]:
    """Each file's text. An import file has a row only where the grade is final."""
    return {
        "grades.csv": csv_text(_grades(cards, settings)),
        "canvas.csv": csv_text(_canvas(cards, column)),
        "moodle.csv": csv_text(_moodle(cards)),
    }


def _grades(cards: Sequence[Card], settings: Settings) -> Iterator[Sequence[Cell]]:
    yield _COLUMNS.split()
    for card in cards:
        flags = " | ".join(filter(None, (card.reason, *card.flags)))
        marks = [card.score, settings.max_score, card.pending, card.status, card.days_late]
        yield [card.student, *marks, card.name, flags, card.comment]


def _canvas(cards: Sequence[Card], column: str) -> Iterator[Sequence[Cell]]:
    yield ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", column]
    for card in cards:
        if card.status in ("graded", "excused"):
            grade = "EX" if card.status == "excused" else card.score
            yield [card.name, card.canvas_id, "", card.login, "", grade]


def _moodle(cards: Sequence[Card]) -> Iterator[Sequence[Cell]]:
    yield ["Identifier", "Full name", "Grade", "Last modified (grade)"]
    for card in cards:
        if card.status == "graded":
            yield [card.moodle_id and f"Participant {card.moodle_id}", card.name, card.score, "-"]
