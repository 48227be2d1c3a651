"""Work out where the grades go: which course systems, which column, and who is still in it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from ladderkit.course.derive.people import Person
from ladderkit.course.derive.questions import Asker, question
from ladderkit.course.derive.whose import ClassAsker
from ladderkit.course.intake.students import FOLDERS
from ladderkit.course.names import bare_words, choice_name, folded
from ladderkit.course.roster.roster import Roster
from ladderkit.course.systems import COURSE_SYSTEMS
from ladderkit.course.systems.base import GradeColumn, System

_NEW, _NONE = "new-column", "no-import-file"


@dataclass(frozen=True)
class Destination:
    """One course system of the class's, and the column that its import file is for."""

    system: System
    heading: str = ""  # "" while there is none, so that no import file is written
    sheets: tuple[Roster, ...] = ()  # its gradebooks that are current, the newest last
    is_by_logins: bool = False  # the class has no system, and its folders' names are the ids

    def takes(self, ids: Mapping[str, str]) -> bool:
        """Say whether the import file can name a student who has these ids."""
        return self.is_by_logins or self.system.can_import(ids)

    def lacks(self, person: Person) -> bool:
        """Say whether the system once knew this person, and its newest gradebook does not."""
        is_known = self.sheets and self.system.can_import(person.ids) and not person.is_a_group
        return bool(is_known) and not self._rows(person)

    def cell(self, person: Person) -> str:
        """Return what the gradebook already has for this person in the column."""
        rows = self._rows(person)
        return rows[-1].get(self.heading, "") if rows else ""

    def _rows(self, person: Person) -> list[dict[str, str]]:
        return [s.cells[n.number] for s in self.sheets for n in person.lines if n.roster is s]


def destinations(
    people: Sequence[Person],
    rosters: Sequence[Roster],
    title: str,
    points: float,
    asker: ClassAsker,
) -> Iterator[Destination]:
    """Yield each system that gave the class's work or a roster. `title` is the assignment's."""
    used = {roster.system for roster in rosters} | {s for p in people for s in p.systems}
    if used <= {"", FOLDERS}:
        for system in COURSE_SYSTEMS:
            if system.imports_by_login:
                yield Destination(system, system.heading(title), is_by_logins=True)
    for system in (system for system in COURSE_SYSTEMS if system.name in used):
        sheets = _current([roster for roster in rosters if roster.system == system.name], people)
        heading = system.heading(title) if system.gradebook_file else ""
        if heading and sheets and sheets[-1].grade_columns:
            heading = _heading(system, sheets[-1], title, points, asker, people)
        yield Destination(system, heading, sheets)


def _current(sheets: Sequence[Roster], people: Sequence[Person]) -> tuple[Roster, ...]:
    """Return the sheets that no later one replaces. Each section may have a sheet of its own."""
    current: list[Roster] = []
    covered: set[Person] = set()
    for sheet in reversed(sheets):
        listed = {p for p in people if any(line.roster is sheet for line in p.lines)}
        if 2 * len(listed & covered) <= len(listed):
            current.insert(0, sheet)
        covered |= listed
    return tuple(current)


def _heading(
    system: System,
    sheet: Roster,
    title: str,
    points: float,
    asker: ClassAsker,
    people: Sequence[Person],
) -> str:
    """Return the heading of this assignment's column, or "" if there is to be no import file."""
    columns = sheet.grade_columns
    named = [column for column in columns if _is_named(column, title)]
    fitting = named or [column for column in columns if _ends_with(column, title)]
    is_sure = False
    if len(fitting) == 1 and fitting[0].points in (None, points):
        is_empty = not any(row[fitting[0].heading] for row in sheet.cells.values())
        is_sure = bool(named) or is_empty

    by_name = {_name(column): column for column in (*fitting, *columns)}
    choices = {name: f"they go in {_described(column)}" for name, column in by_name.items()}
    if columns[0].title:
        new = {_NEW: f"they go in a new column, {system.heading(title)}"}
        choices = choices | new if fitting else new | choices
    choices[_NONE] = f"no {system.gradebook_file} is written"
    asks = f"Which column of {sheet.path.name} takes these grades, which are out of {points:g}?"
    asked = question("column", (system.name, title, points), asks, choices)
    if is_sure and Asker(asker.answers).answer(asked) in (None, _NEW):
        # Once these grades are in the column it is no longer empty, so remember it.
        answer = asker.to_store[asked.id] = _name(fitting[0])
    else:
        answer = asker.ask(asked, (), people)
    if answer == _NEW:
        return system.heading(title)
    return by_name[answer].heading if answer in by_name else ""


def _is_named(column: GradeColumn, title: str) -> bool:
    """Say whether a column has just this title, or has none, as on an assignment's own sheet."""
    return not column.title or folded(title) in (folded(column.title), folded(column.heading))


def _ends_with(column: GradeColumn, title: str) -> bool:
    return f" {_words(column.title)}".endswith(f" {_words(title)}")


def _words(title: str) -> str:
    return " ".join(bare_words(title.replace(":", " ").replace(",", " ")))


def _name(column: GradeColumn) -> str:
    """Return a column's name as a choice. A change of its points makes it another choice."""
    return choice_name(column.heading) + (f"-of-{column.points:g}" if column.points else "")


def _described(column: GradeColumn) -> str:
    return column.heading + (f", which is out of {column.points:g}" if column.points else "")
