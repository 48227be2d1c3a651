"""Fill in the HTML templates. Every value is escaped, and shows its control characters."""

import base64
import functools
import hashlib
from pathlib import Path

import jinja2
from markupsafe import Markup

from ladderkit.course.cards import Card, Grade
from ladderkit.course.sheets import number
from ladderkit.judge.feedback import by_cause
from ladderkit.judge.settings import Settings
from ladderkit.judge.text import counted, printable

_TEMPLATES = Path(__file__).parent / "templates"


@functools.cache
def template(name: str) -> jinja2.Template:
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
    script = (_TEMPLATES / "sort.js").read_text("utf-8")
    # The page's policy names this one script, so no other could run even if it got in.
    checksum = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    return environment.get_template(name, globals={"script": Markup(script), "checksum": checksum})


def _shown(value: object) -> object:
    if isinstance(value, str) and not isinstance(value, Markup) and not value.isprintable():
        return printable(value.expandtabs(4))
    return value


def feedback_page(card: Card, grade: Grade | None, settings: Settings, extended: bool) -> str:
    """The template is handed nothing that the student may not see."""
    result = grade.for_student() if grade else None
    return template("feedback.html").render(
        settings=settings,
        student=card.student,
        name=card.name,
        status=card.status,
        comment=card.comment,
        refusal=card.reason if card.status == "refused" else "",
        extended=extended,
        result=result,
        causes=by_cause(result) if result else [],
    )
