"""Take in the staff's answers, from questions.csv and the command line, and write that sheet."""

import contextlib
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace

from ladderkit.course.derive.people import Person
from ladderkit.course.derive.questions import TIME, days_in, days_name, own_id
from ladderkit.course.names import choice_name, folded, listed
from ladderkit.course.reports.open_questions import OpenQuestion
from ladderkit.course.roster.spreadsheet import (
    Rows,
    check_width,
    csv_text,
    errors_at,
    plain_cell,
    read_sheet,
    read_table,
    sheet_bytes,
    typed_cell,
    unguarded,
)
from ladderkit.course.store.folder import OutFolder
from ladderkit.course.store.record import Answer, Asked, Record
from ladderkit.errors import KitError
from ladderkit.times import Clock

_COLUMNS = ("question", "student", "asks", "choices", "answer")
_STUDENTS_SHOWN = 12
_CHOICES_SHOWN = 20


@dataclass
class Answers:
    """Adds answers to the record, in memory. A bad one raises KitError, which says where it is."""

    record: Record
    out: OutFolder
    clock: Clock
    warnings: list[str] = field(default_factory=list)
    _sheet: bytes | None = None  # questions.csv, as it was when it was read

    def __post_init__(self) -> None:
        self._asked = {asked.question: asked for asked in self.record.asked}
        self._standing, self._stored = self.record.latest_answers(), len(self.record.answers)

    def take_sheet(self) -> None:
        """Take what has been typed in questions.csv. An old copy of it undoes no later answer."""
        before, standing = set(self.record.answers), dict(self._standing)
        typed: dict[str, str] = {}
        for where, question, text in self._typed_rows(*self._read_sheet()):
            answer = self._read(where, question, text)
            if typed.setdefault(answer.question, answer.choice) != answer.choice:
                raise KitError(f"{where}: a row above has another answer to {answer.question}")
            if answer not in before:
                self._add(answer)
            elif standing[answer.question] != answer.choice:
                self.warnings.append(
                    f"{where} has an answer since replaced by {standing[answer.question]}, "
                    "so it was passed over. To go back to it, give it with --answer"
                )

    def take_typed(self, given: Sequence[str]) -> None:
        """Take each QUESTION=ANSWER of the command line."""
        for text in given:
            question, _, choice = text.partition("=")
            self._add(self._read(f"--answer {text}", question, choice))

    def accept(self, name: str, named: Callable[[str, str], Person]) -> None:
        """Give each of a student's questions its first choice, unless it has just been answered.

        `named` finds a student who is not called by the id that the last report showed.
        """
        held = {each.student: each.questions for each in self.record.standings}
        student = name if name in held else named("--accept", name).id
        if not (questions := held.get(student, {})):
            self.warnings.append(f"--accept {name}: the last report does not hold that grade")
        answered = {answer.question for answer in self.record.answers[self._stored :]}
        for asked in (self._asked[each] for each in questions if each not in answered):
            self._add(Answer(own_id(asked.question, student, asked.is_shared), asked.choices[0]))

    def write_sheet(self, questions: Sequence[OpenQuestion]) -> None:
        """Record the open questions, and write questions.csv if nothing would be lost."""
        self._note(questions)
        path = self.out.questions
        try:
            if (sheet_bytes(path) if path.exists() else None) not in (self._sheet, None):
                self.warnings.append(
                    f"{path.name} was saved during this run: grade again to take it in"
                )
            else:
                self._write([_COLUMNS, *map(_row, questions)])
        except (PermissionError, KitError):
            self.warnings.append(
                f"{path.name} is open elsewhere, so it is out of date: close it, and grade again"
            )

    def add_to_sheet(self, questions: Sequence[OpenQuestion]) -> None:
        """Record more open questions, and add them to questions.csv unless it has answers."""
        self._note(questions)
        with contextlib.suppress(KitError, PermissionError):
            first, table, delimiter = self._read_sheet()
            if any(self._typed_rows(first, table, delimiter)):
                return
            old = [list(map(unguarded, row)) for row in table if row]
            ids = {row[0] for row in old}
            new = [_row(each) for each in questions if each.question.id not in ids]
            if old[:1] == [list(_COLUMNS)]:
                self._write([*old, *new])

    def _write(self, rows: Sequence[Sequence[str]]) -> None:
        text = csv_text(rows)  # with a byte order mark, Excel reads names in any script
        self.out.update(self.out.questions, text if text.isascii() else "\ufeff" + text)

    def _note(self, questions: Sequence[OpenQuestion]) -> None:
        for each in questions:
            now, old = each.question, self._asked.get(each.question.id)
            names = dict.fromkeys(
                [*(choice.name for choice in now.choices), *(old.choices if old else ())]
            )
            self._asked[now.id] = Asked(
                now.id, tuple(names), now.is_shared, now.takes_days, now.time_id
            )
        self.record.asked = list(self._asked.values())

    def _read_sheet(self) -> tuple[int, Rows, str]:
        """Return what `read_table` finds in questions.csv. An absent file has no rows."""
        path = self.out.questions
        if not path.exists():
            return 0, [], ","
        self._sheet = sheet_bytes(path)
        text = read_sheet(path, self._sheet)[0]
        first, table, delimiter = read_table(text, path, _rating)
        if text.strip() and not table:
            raise KitError(
                f"{path} has no header with `question` and `answer`: mend it, or delete it"
            )
        return first, table, delimiter

    def _typed_rows(
        self, first: int, table: Rows, delimiter: str
    ) -> Iterator[tuple[str, str, str]]:
        """Yield the place, question and answer of each row that has an answer."""
        path = self.out.questions
        header = [folded(plain_cell(cell)) for cell in table[0]] if table else []
        if header.count("question") > 1 or header.count("answer") > 1:
            raise KitError(f"{path} has two columns called `question` or `answer`")
        for number, cells in enumerate(table[1:], first + 1):
            row = {title: typed_cell(cell) for title, cell in zip(header, cells, strict=False)}
            with errors_at(f"{path} row {number}"):
                check_width(cells, header, delimiter)
            if row.get("answer") and cells != table[0]:
                yield f"{path} row {number}", row.get("question", ""), row["answer"]

    def _read(self, where: str, question: str, text: str) -> Answer:
        """Return the answer that some text gives to a question."""
        if not (asked := self._asked.get(folded(question))):
            raise KitError(f"{where}: this folder has asked no question {question!r}")
        bare = re.sub(r" \([^()]*\)$", "", folded(text))  # a choice may be pasted with its score
        for name in asked.choices:
            if bare and _plain(name) == _plain(bare):
                return Answer(asked.question, name)
        if asked.takes_days and (days := days_in(bare)) is not None:
            return Answer(asked.question, days_name(days))
        problem = f"{text!r} is none of its choices"
        if asked.time_id and re.search(r"\d", text):
            try:
                time = self.clock.read(text)
                return Answer(asked.question, TIME + self.clock.as_written(time))
            except KitError as error:
                problem = str(error)
        raise KitError(
            f"{where}: {problem}. The choices are: {listed(asked.choices, _CHOICES_SHOWN)}"
        )

    def _add(self, answer: Answer) -> None:
        asked, standing = self._asked.get(answer.question), self._standing
        for question in filter(None, (answer.question, asked.time_id if asked else "")):
            if standing.get(question) != answer.choice:
                standing[question] = answer.choice
                self.record.answers.append(replace(answer, question=question))


def _rating(cells: list[str]) -> int:
    titles = {folded(plain_cell(cell)) for cell in cells}
    return len(titles.intersection(_COLUMNS)) if titles >= {"question", "answer"} else 0


def _plain(choice: str) -> str:
    """Return a choice without what typing it, or saving it from a spreadsheet, may change."""
    without_decimals = re.sub(r"^(\d+)[.,]0+$", r"\1", choice_name(choice))
    return re.sub(r"^0+(?=\d+$)", "", without_decimals)


def _row(each: OpenQuestion) -> list[str]:
    question = each.question
    choices = [each.with_its_score(choice) for choice in question.choices[:_CHOICES_SHOWN]]
    choices += ["more in report.html"] if len(question.choices) > _CHOICES_SHOWN else []
    meanings = "; ".join(f"{c.name} = {c.means}" for c in question.choices[:_CHOICES_SHOWN])
    asks = f"{question.asks} {each.also_takes or meanings}"
    return [question.id, listed(each.students, _STUDENTS_SHOWN), asks, " | ".join(choices), ""]
