"""Read Gradescope's export: a folder for each submission, and a file that says whose it is."""

import itertools
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime
from typing import Any

from ladderkit.course.intake.download import DownloadPart, Upload
from ladderkit.course.systems.base import SIS, System, plain_title
from ladderkit.errors import KitError
from ladderkit.limits import MAX_NESTING, MB, TOO_DEEP

METADATA = "submission_metadata.yml"
MAX_METADATA_BYTES = 200 * MB
MAX_VALUES = 1_000_000  # outside the keys below

_COLUMNS = {"firstname": "first_name", "lastname": "last_name", "name": "name", "email": "login"}
_COLUMNS |= {"sid": "sis_id", "sections": "system_section", "sectionname": "system_section"}
_UNUSED_KEYS = (":results", ":history")  # they are nearly all of a real file


class Gradescope(System):
    name = "Gradescope"
    index_file = METADATA
    shows_only_current = True
    times_name_a_zone = True
    ids_are_typed = True

    def uploads(self, parts: Sequence[DownloadPart]) -> list[Upload]:
        by_name = {part.name: part for part in parts}
        if METADATA not in by_name:
            return []
        import yaml  # slow to load, and most classes are not Gradescope's

        try:
            facts = _Metadata(by_name[METADATA].read(MAX_METADATA_BYTES)).read()
            found: list[Upload] = []
            for name in facts:
                if name in by_name:
                    found += self._uploads_of(by_name[name], facts[name])
        except (yaml.YAMLError, AttributeError, TypeError, ValueError) as error:
            problem = " ".join(str(error).split())
            raise KitError(f"{METADATA} is not as Gradescope writes it: {problem:.200}") from None
        # Students type their own number, so two may have the same one.
        owners = Counter(number for number, _ in {(u.other_ids.get(SIS), u.key) for u in found})
        return [replace(u, other_ids={}) if owners[u.other_ids.get(SIS)] > 1 else u for u in found]

    def wrote(self, header: Sequence[str], below: Sequence[Sequence[str]]) -> bool:
        titles = list(map(plain_title, header))
        return "sid" in titles and any(title.endswith("maxpoints") for title in titles)

    def column(self, title: str) -> str | None:
        return _COLUMNS.get(plain_title(title), "")

    def _uploads_of(self, folder: DownloadPart, facts: Any) -> Iterator[Upload]:
        """Yield an Upload of one submission's folder for each person who submitted it."""
        created = re.sub(r" (?=[-+Z])", "", _text(facts, ":created_at"))
        people = facts.get(":submitters") or [{}]
        for person in people:
            name, sid, email = (_text(person, key) for key in (":name", ":sid", ":email"))
            label = "_".join(filter(None, (name, sid or email))) or folder.name
            own_folder = (folder.name,) if person is people[0] else ()
            yield Upload(
                folder,
                self.name,
                key=email.casefold() or label,
                label=label,
                name=name or label,
                file="",
                when=created,
                stamp=datetime.fromisoformat(created) if created else None,
                holder=folder.name,
                team=folder.name if len(people) > 1 else "",
                other_ids={SIS: sid} if sid else {},
                aliases=tuple(filter(None, (email, *own_folder))),
                misread_as=own_folder,
            )


def _text(table: Any, key: str) -> str:
    """Return the text under a key, or "" if it is absent. Raises ValueError for a list or table."""
    value = table.get(key, "")
    if not isinstance(value, str):
        raise ValueError(f"{key} is not text")
    return value


class _Metadata:
    """Reads YAML as text, lists and tables, so that an id such as 007 stays as it is.

    `yaml.load` would hold every test's output in memory, and has no limit on nesting.
    """

    def __init__(self, content: bytes) -> None:
        import yaml

        self._events = yaml.parse(content, getattr(yaml, "CBaseLoader", yaml.BaseLoader))
        self._anchors: dict[str, Any] = {}
        self._kept = 0

    def read(self) -> Any:
        """Return the file's one document. Raises ValueError if it passes a limit."""
        events = (event for event in self._events if hasattr(event, "anchor"))
        return self._value(next(events, None), depth=0, is_used=True)

    def _value(self, event: Any, depth: int, is_used: bool) -> Any:
        """Return the value that begins with this event. Of one that is not used, little is kept."""
        self._kept += is_used
        if depth > MAX_NESTING:
            raise ValueError(TOO_DEEP)
        if self._kept > MAX_VALUES:
            raise ValueError(f"it has more than {MAX_VALUES:,} values, which is the limit")
        kind = type(event).__name__
        if kind == "AliasEvent":
            return self._anchors.get(event.anchor)
        value: Any
        if kind == "SequenceStartEvent":
            value = []
            for start in self._inside():
                item = self._value(start, depth + 1, is_used)
                if is_used:
                    value.append(item)
        elif kind == "MappingStartEvent":
            value = {}
            for start in self._inside():
                key = self._value(start, depth + 1, is_used)
                is_kept = is_used and key not in _UNUSED_KEYS
                item = self._value(next(self._events), depth + 1, is_kept)
                if is_kept:
                    value[key] = item
        else:
            value = event.value
        if event.anchor and is_used:
            self._anchors[event.anchor] = value
        return value

    def _inside(self) -> Iterator[Any]:
        """Yield the first event of each value, up to the end of the list or table that is open."""
        return itertools.takewhile(lambda event: hasattr(event, "anchor"), self._events)
