"""Match the rosters' rows with students, and merge the rows that are about one person."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ladderkit.course.intake.students import Student, student_id
from ladderkit.course.roster.people import NearMisses, People
from ladderkit.course.roster.roster import Roster, Row, Values
from ladderkit.errors import KitError

Entry = tuple[Student, Row]

# Columns that name one person, with the system whose download has the same number.
_KEYS = {"canvas_id": "Canvas", "moodle_id": "Moodle", "sis_id": "Gradescope"}
_KEYS |= {"org_id": "OrgDefinedId", "username": "Username"}
_MAY_DIFFER = ("student", "name", "login")


@dataclass(frozen=True)
class _Line:
    path: Path
    number: int
    values: Values

    def __str__(self) -> str:
        return f"{self.path} row {self.number}"

    @property
    def keys(self) -> dict[str, str]:
        return {system: self.values[key] for key, system in _KEYS.items() if self.values.get(key)}


def match_rosters(
    rosters: Sequence[Roster], students: Sequence[Student]
) -> tuple[list[Entry], People]:
    """Every student with their row, and everyone who is on a roster alone."""
    people, lines_of = People(students), defaultdict(list)
    lines = [line for roster in rosters for line in _lines(roster, people)]
    # Rows with a system's id go first, since they teach the names that the others use.
    for line in sorted(lines, key=lambda line: not line.keys):
        try:
            student = _whose(line, people) or _absent(line, people)
        except KitError as error:
            raise KitError(f"{line}: {error}") from None
        lines_of[student.id].append(line)
        for system, number in line.keys.items():
            people.number(student, system, number)
        if line.keys:
            people.call(student, line.values["student"], line.values.get("login", ""))
    rows = {student: _merged(found) for student, found in lines_of.items()}
    _refuse_shared_keys(lines_of)
    unlisted = [student for student in students if student.id not in rows]
    misses, handed_in = NearMisses(unlisted), {student.id for student in students}
    for name, found in lines_of.items():
        # A system's id leaves no doubt who is meant, unless absent work has marks.
        is_unmarked = rows[name].writeup is None and not rows[name].adjust
        is_sure = name in handed_in or (is_unmarked and any(line.keys for line in found))
        if not is_sure and (problem := _why_unknown(rows[name], misses, unlisted)):
            raise KitError(f"{found[0]}: {problem}")
    return [(s, rows.get(s.id, Row())) for _, s in sorted(people.by_id.items())], people


def _lines(roster: Roster, people: People) -> list[_Line]:
    """A column called ID is Canvas's if it has the id of someone in a download from Canvas."""
    ids = (values.get("some_id", "") for values in roster.rows.values())
    is_canvas = any(people.numbered("Canvas", number) for number in ids)
    lines = [_Line(roster.path, number, dict(values)) for number, values in roster.rows.items()]
    for line in lines:
        if (number := line.values.pop("some_id", "")) and is_canvas:
            line.values.setdefault("canvas_id", number)
    return lines


def _whose(line: _Line, people: People) -> Student | None:
    typed = line.values["student"]
    exact = people.exactly(typed)
    for system, number in line.keys.items():
        if student := people.numbered(system, number):
            if exact and exact.attempts and exact is not student and student.attempts:
                raise KitError(f"{typed!r} has the id {number}, which is also {student.id}'s")
            return student
    if exact and (exact.attempts or not line.keys):
        return exact
    # Folders are often named for a login or a student number.
    others = [line.values.get(key, "") for key in ("login", "sis_id", "username", "org_id")]
    for name in filter(None, [*others, others[0].partition("@")[0]]):
        if student := people.exactly(name) or people.named(name, line.keys):
            return student
    return people.named(typed, line.keys)


def _absent(line: _Line, people: People) -> Student:
    typed = line.values["student"]
    own = f"{typed}_{''.join(line.keys.values())}" if people.exactly(typed) else typed
    people.add(student := Student(student_id(own), line.values.get("name") or typed))
    return student


def _merged(lines: Sequence[_Line]) -> Row:
    said: dict[str, _Line] = {}
    in_file: dict[Path, _Line] = {}
    for line in lines:
        if (twin := in_file.setdefault(line.path, line)) is not line:
            first, second = sorted((twin, line), key=lambda line: line.number)
            raise KitError(f"{second}: {second.values['student']!r} is also in row {first.number}")
        for column, value in line.values.items():
            other = said.setdefault(column, line)
            if other.values[column] != value and column not in _MAY_DIFFER:
                raise KitError(
                    f"{other} and {line} disagree on `{column}`: {other.values[column]} and {value}"
                )
    return replace(Row(), **{column: line.values[column] for column, line in said.items()})


def _refuse_shared_keys(lines_of: dict[str, list[_Line]]) -> None:
    """An import file must never have two rows for one person."""
    holders: dict[tuple[str, str], tuple[str, _Line]] = {}
    for student, lines in lines_of.items():
        for line in lines:
            for key in line.keys.items():
                holder, other = holders.setdefault(key, (student, line))
                if holder != student:
                    raise KitError(f"{other} and {line} give two students the id {key[1]}")


def _why_unknown(row: Row, misses: NearMisses, unlisted: Sequence[Student]) -> str:
    """A row with no submission is a missing student, unless it may be meant for someone else."""
    unknown = f"unknown student {row.student!r}"
    has_marks = row.submitted or row.writeup is not None or row.adjust
    has_entries = has_marks or row.due or row.excused or row.comment or row.team or row.slip_days
    if has_entries and (close := misses.closest(row.student)):
        return f"{unknown}; did you mean {close!r}? If not, give {close!r} a row too"
    if has_marks and not row.team:
        return f"{unknown}: the row has a time or a mark, but no submission has that name"
    if (row.due or row.slip_days) and unlisted and not row.team:
        return (
            f"{unknown} has an extension. Correct the name or, if they have handed nothing in, "
            f"clear the extension or give a row to everyone (such as {unlisted[0].id!r})"
        )
    return ""
