"""Tell a group's folder from a student's, in a system that names and numbers both alike."""

from collections.abc import Iterator, Sequence

from ladderkit.course.derive.people import Person, RosterLine
from ladderkit.course.derive.questions import question
from ladderkit.course.names import bare_words, choice_name, listed, looks_like_a_group
from ladderkit.course.store.grade import StaffQuestion
from ladderkit.course.systems.base import System

_STUDENT, _UNKNOWN_GROUP = "student", "another-group"


class GroupFolders:
    """The groups that the rosters name, and which of one system's folders are theirs."""

    def __init__(
        self, system: System, lines: Sequence[RosterLine], people: Sequence[Person]
    ) -> None:
        self._system, self._default = system.name, system.default_group
        self._by_number = {line.ids[system.name]: line for line in lines if system.name in line.ids}
        self._members: dict[str, list[RosterLine]] = {}
        for line in lines:
            for team in {line.values.get("team", ""), line.values.get("group", "")} - {""}:
                self._members.setdefault(team, []).append(line)
        self._by_words = {
            tuple(bare_words(form)): team
            for team in self._members.keys() - {self._default}
            for form in (team, system.group_as_written(team))
        }
        folders = {tuple(bare_words(person.name)) for person in people}
        with_work = {team for words, team in self._by_words.items() if words in folders}
        self._vacant = {choice_name(t): t for t in sorted(self._members.keys() - with_work)}
        self._shares_the_default = False

    def sort_out(self, person: Person) -> StaffQuestion | None:
        """Mark a folder as a group's if it surely is, or return a question if that is in doubt."""
        account = person.accounts[0][1]
        if account.system != self._system or account.aliases:
            return None
        number, words = account.ids[self._system], bare_words(account.name)
        row = self._by_number.get(number)
        name_in_row = bare_words(row.values.get("name", "")) if row else []
        if row and name_in_row in ([], words):
            return None
        if team := self._by_words.get(tuple(words)):
            self._make_a_group(person, team)
            return None
        if row:
            is_in_doubt = set(name_in_row).isdisjoint(words)
        else:
            has_groups = any("group" in line.values for line in self._by_number.values())
            is_in_doubt = has_groups or looks_like_a_group(account.name)
        if not is_in_doubt:
            return None
        choices = {_STUDENT: f"it is participant {number}'s"} if number.isdecimal() else {}
        for name, team in self._vacant.items():
            members = listed(line.typed for line in self._members[team])
            choices[name] = f"it is the work of the group {team}: {members}"
        for line in self._members.get(self._default, []) if account.name == self._default else []:
            choices[line.ids.get(self._system, "")] = f"it is the work of {line.typed} alone"
        choices[_UNKNOWN_GROUP] = "it is a group's whose members no roster names, so leave it out"
        return question(
            "group", number, f"Whose is the {self._system} folder {account.id}?", choices
        )

    def take(self, person: Person, answer: str) -> bool:
        """Act on the answer about a folder, and say whether there was one."""
        if answer in self._vacant:
            self._shares_the_default |= self._vacant[answer] == self._default
            self._make_a_group(person, self._vacant[answer])
        elif answer in self._by_number:
            person.ids = {self._system: answer}
        elif answer != _STUDENT:
            self._make_a_group(person, "")
        return bool(answer)

    def give_teams(self, people: Sequence[Person]) -> None:
        """Put each member of a worksheet's group in that team."""
        for person in people:
            for group in (line.values["group"] for line in person.lines if "group" in line.values):
                if group != self._default or self._shares_the_default:
                    person.team = group

    def waiting(self, people: Sequence[Person]) -> Iterator[Person]:
        """Yield the members of the groups that have no folder."""
        lines = {line for team in self._vacant.values() for line in self._members[team]}
        return (person for person in people if lines.intersection(person.lines))

    def _make_a_group(self, person: Person, team: str) -> None:
        person.is_a_group, person.team = True, team
        person.ids = {f"{self._system}'s group": person.ids[self._system]}
