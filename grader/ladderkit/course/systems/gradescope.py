"""Read Gradescope's export: a folder for each submission, and a file that says whose it is."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime
from typing import Any

from ladderkit.course.intake.download import Part, Upload
from ladderkit.course.systems.base import SIS, System
from ladderkit.errors import KitError

METADATA = "submission_metadata.yml"


class Gradescope(System):
    name = "Gradescope"
    shows_only_current = True

    def uploads(self, parts: Sequence[Part]) -> list[Upload]:
        by_name = {part.name: part for part in parts}
        if METADATA not in by_name:
            return []
        import yaml

        try:
            # This loader builds only strings, lists and dicts, so an id such as 007 stays as it is.
            loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
            facts = yaml.load(by_name[METADATA].read(), loader)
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

    def _uploads_of(self, folder: Part, facts: Any) -> Iterator[Upload]:
        """Yield an Upload of one submission's folder for each person who submitted it."""
        created = re.sub(r" (?=[-+Z])", "", facts.get(":created_at", ""))
        people = facts.get(":submitters") or [{}]
        for person in people:
            name, sid, email = (str(person.get(key, "")) for key in (":name", ":sid", ":email"))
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
