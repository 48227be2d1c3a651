"""Students of a folder that kept their results but not their files, as format 1 at first did."""

import contextlib
import json
from datetime import datetime
from pathlib import Path
from typing import Any

from ladderkit.course.intake.attempts import Attempt, pack
from ladderkit.course.intake.students import Student
from ladderkit.course.intake.upload import System
from ladderkit.course.store.folder import OutFolder
from ladderkit.submission.unpack import Unpacker

LABEL = "the work that was graded before"


def earlier_student(student: str, out: OutFolder) -> Student | None:
    """None for someone who handed nothing in, since the roster still has them."""
    facts = _json(out.cache / "cards" / f"{student}.json")
    facts = _json(out.cached_grade(student)).get("grade", facts)
    result = _json(out.result(student))
    number = facts.get("canvas_id") or facts.get("moodle_id") or ""
    system: System = "Canvas" if facts.get("canvas_id") else "Moodle"
    if not (number and student.endswith(f"_{number}")):
        system, number = "folders", ""
    if result:
        stamp = datetime.fromisoformat(result["submitted"]) if result.get("submitted") else None
        late = result.get("days_late", 0) > 0 if system == "Canvas" else None
        kept = out.keep(out.result(student).read_bytes(), ".json")
        attempt = Attempt(LABEL, late=late, stamp=stamp, kept=kept)
    elif facts.get("reason"):
        reason = facts["reason"] if facts["status"] == "refused" else "its download is needed again"
        attempt = Attempt(LABEL, kept=out.keep(pack(Unpacker(), reason)))
    else:
        return None
    return Student(student, (result or facts).get("name", student), system, number, (attempt,))


def _json(path: Path) -> dict[str, Any]:
    with contextlib.suppress(OSError, ValueError, TypeError):
        return dict(json.loads(path.read_bytes()))
    return {}
