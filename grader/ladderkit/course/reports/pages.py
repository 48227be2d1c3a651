"""Fill in the HTML templates. Every value is escaped, and shows its control characters."""

import base64
import functools
import hashlib
import json
from dataclasses import replace
from pathlib import Path

import jinja2
from markupsafe import Markup

from ladderkit.assignment.settings import Settings
from ladderkit.course.roster.spreadsheet import number
from ladderkit.course.store.grade import Grade
from ladderkit.judge.feedback import by_cause, hint_for
from ladderkit.judge.results import Result
from ladderkit.text import counted, printable

_TEMPLATES = Path(__file__).parent / "templates"


@functools.cache
def template(name: str, script_name: str = "sort.js") -> jinja2.Template:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_TEMPLATES),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=_shown,
        auto_reload=False,
    )
    environment.filters |= {"number": number, "counted": counted}
    script = (_TEMPLATES / script_name).read_text("utf-8")
    # The page's policy names this one script, so no other could run even if it got in.
    checksum = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    return environment.get_template(name, globals={"script": Markup(script), "checksum": checksum})


def _shown(value: object) -> object:
    if isinstance(value, str) and not isinstance(value, Markup) and not value.isprintable():
        return printable(value.expandtabs(4))
    return value


def feedback_page(grade: Grade, result: Result | None, settings: Settings) -> str:
    """The template is handed nothing that the student may not see."""
    safe = result.for_student() if result else None
    reason = grade.reason if grade.status == "refused" else ""
    return template("feedback.html").render(
        settings=settings,
        grade=replace(grade, reason=reason, failed=(), untried=(), shown=(), basis={}, parts={}),
        result=safe,
        hint_for=hint_for,
        causes=by_cause(safe) if safe else [],
    )


def result_file(grade: Grade, result: Result, kit_zip: str) -> str:
    """results/STUDENT.json: a result, and what the class's rules added to it."""
    keys = (
        "student",
        "notes",
        "flags",
        "name",
        "status",
        "submitted",
        "due",
        "days_late",
        "comment",
        "team",
        "slip_days",
        "undiscussed",
        "original",
        "kept",
    )
    added = {key: getattr(grade, key) for key in keys} | {"kit": kit_zip}
    return json.dumps(vars(result) | added, default=vars, indent=1) + "\n"
