"""Gather the questions that hold grades, each once, with the evidence to show beside it."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from ladderkit.course.derive.fixes import differences
from ladderkit.course.derive.work import WorkReader
from ladderkit.course.roster.spreadsheet import number
from ladderkit.course.store.grade import Choice, Exhibit, Grade, StaffQuestion
from ladderkit.text import unicode_text

MOST_SHOWN = 8000  # characters, of one exhibit


@dataclass
class OpenQuestion:
    """A question, the students whose grades wait for it, and their scores under each choice."""

    question: StaffQuestion
    students: list[str] = field(default_factory=list)
    scores: dict[str, set[float]] = field(default_factory=dict)

    @property
    def also_takes(self) -> str:
        """What else answers it, apart from its choices."""
        time = ", or the time, as in 2026-03-14 23:59" if self.question.time_id else ""
        return f"Give a choice, any number of days{time}." if self.question.takes_days else ""

    def score(self, choice: Choice) -> str:
        """Return the score that a choice gives, or the range of them, or "" if it gives none."""
        scores = self.scores.get(choice.name, ())
        return " to ".join(map(number, sorted({min(scores), max(scores)}))) if scores else ""

    def with_its_score(self, choice: Choice) -> str:
        """Return a choice's name, followed by its score in brackets if it has one."""
        return f"{choice.name} ({score})" if (score := self.score(choice)) else choice.name


def open_questions(grades: Iterable[Grade]) -> list[OpenQuestion]:
    """Return each open question once, those that hold most grades first."""
    found: dict[str, OpenQuestion] = {}
    for grade in grades:
        for asked in grade.questions:
            each = found.setdefault(asked.id, OpenQuestion(asked))
            each.students.append(grade.student)
            choices = {choice.name: choice for choice in (*each.question.choices, *asked.choices)}
            exhibits = each.question.exhibits or asked.exhibits
            each.question = replace(
                each.question, choices=tuple(choices.values()), exhibits=exhibits
            )
            for choice in asked.choices:
                if choice.score is not None:
                    each.scores.setdefault(choice.name, set()).add(choice.score)
    return sorted(found.values(), key=lambda each: -len(each.students))


def exhibit_text(exhibit: Exhibit, works: WorkReader) -> str:
    """Return the start of what an exhibit shows: its text, and then a file, some work or a diff."""
    text, work = exhibit.text, works.of(exhibit.kept) if exhibit.kept else None
    if work and exhibit.against:
        text = differences(
            works.files(works.of(exhibit.against)), works.files(work), "before", "after"
        )
    elif work and works.can_be_unpacked(work):
        files = works.files(work)
        if exhibit.path:
            files = {exhibit.path: works.handed_in(work)[exhibit.path]}
        for name, content in files.items():
            shown = "(not plain text)" if b"\0" in content else unicode_text(content[:MOST_SHOWN])
            text += f"\n\n{shown}" if exhibit.path else f"\n\n==== {name} ====\n{shown}"
    text = text.strip("\n").replace("\r\n", "\n") or "There is nothing to show."
    return text if len(text) <= MOST_SHOWN else f"{text[:MOST_SHOWN]}\n[cut short]"
