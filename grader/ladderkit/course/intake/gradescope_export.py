"""Gradescope's export: a folder for each submission, and one file that says whose each is."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime
from typing import Any

from ladderkit.course.intake.download import Part
from ladderkit.course.intake.upload import Upload
from ladderkit.errors import KitError

METADATA = "submission_metadata.yml"


def gradescope_uploads(parts: Sequence[Part]) -> list[Upload]:
    by_name = {part.name: part for part in parts}
    if METADATA not in by_name:
        return []
    import yaml

    try:
        # This loader builds only strings, lists and dicts, so an id such as 007 stays as it is.
        loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
        facts = yaml.load(by_name[METADATA].read(), loader)
        return [u for name in facts if name in by_name for u in _of(by_name[name], facts[name])]
    except (yaml.YAMLError, AttributeError, TypeError, ValueError) as error:
        problem = " ".join(str(error).split())
        raise KitError(f"{METADATA} is not as Gradescope writes it: {problem:.200}") from None


def _of(folder: Part, facts: Any) -> Iterator[Upload]:
    created = re.sub(r" (?=[-+Z])", "", facts.get(":created_at", ""))
    stamp = datetime.fromisoformat(created) if created else None
    people = facts.get(":submitters") or [{}]
    for person in people:
        name, sid, email = (str(person.get(key, "")) for key in (":name", ":sid", ":email"))
        owner = "_".join(filter(None, (name, sid or email))) or folder.name
        # Before the metadata was read, a roster knew the first submitter by the folder's name.
        aliases = filter(None, (email, folder.name if person is people[0] else ""))
        team = folder.name if people[1:] else ""
        upload = Upload(folder, "Gradescope", owner, name or owner, "", sid, stamp=stamp, team=team)
        yield replace(upload, aliases=tuple(aliases))
