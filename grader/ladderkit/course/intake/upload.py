"""One part of a download, and what its name says."""

from dataclasses import dataclass, field
from datetime import datetime

from ladderkit.course.intake.download import Part


@dataclass(frozen=True)
class Upload:
    part: Part
    system: str
    key: str  # the system's id for the owner: the same for all of theirs, and for nobody else's
    label: str  # what the student's id is made from
    name: str
    file: str | None  # its name as the student gave it; None if it is no file of theirs
    order: int = 0  # Canvas numbers files as they arrive
    late: bool | None = None  # Canvas's marker
    when: str = ""  # the time as it is written, which tells one attempt from another
    stamp: datetime | None = None  # that time, if it could be read. Only Gradescope's has a zone.
    holder: str = ""  # the system's id for a submission that several people can share
    team: str = ""
    other_ids: dict[str, str] = field(default_factory=dict)
    aliases: tuple[str, ...] = ()  # what else a roster may call the student
    misread_as: tuple[str, ...] = ()  # the ids that a plainer reading of the name would give
