"""One part of a download, and what its name says."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from ladderkit.course.intake.download import Part

System = Literal["folders", "Canvas", "Moodle", "Blackboard", "Brightspace", "Gradescope"]


@dataclass(frozen=True)
class Upload:
    part: Part
    system: System
    owner: str  # the same for all of one student's uploads, and for nobody else's
    name: str
    file: str | None  # its name as the student gave it; None if it is no file of theirs
    number: str = ""  # the system's id for the student
    order: int = 0  # Canvas numbers files as they arrive
    late: bool | None = None  # Canvas's marker
    stamp: datetime | None = None  # only Gradescope's names a zone
    team: str = ""
    aliases: tuple[str, ...] = ()  # what else a roster may call the student
