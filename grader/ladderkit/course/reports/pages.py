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
from ladderkit.course.reports.score_reasons import score_reasons
from ladderkit.course.roster.spreadsheet import number
from ladderkit.course.store.grade import Grade, Lateness, Who
from ladderkit.judge.feedback import by_cause
from ladderkit.judge.message import first_message, first_to_fix
from ladderkit.judge.results import CaseResult, Result
from ladderkit.judge.scoring import Circumstances, score
from ladderkit.text import counted, printable

_TEMPLATES = Path(__file__).parent / "templates"


@functools.cache
def template(name: str, script_name: str = "sort.js") -> jinja2.Template:
    """Return the named template, set up with the one script that its page may run."""
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_TEMPLATES),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=_shown,
        auto_reload=False,
    )
    environment.filters |= {"number": number, "counted": counted, "with_code": _with_code}
    script = (_TEMPLATES / script_name).read_text("utf-8")
    # The page's policy names this one script, so no other could run even if it got in.
    checksum = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    return environment.get_template(name, globals={"script": Markup(script), "checksum": checksum})


def _with_code(text: str) -> Markup:
    """Return the text as HTML, with whatever stands between backticks set as code."""
    parts = printable(text).split("`")
    for at in range(1, len(parts), 2):
        parts[at] = Markup("<code>%s</code>") % parts[at]
    return Markup().join(parts)


def _shown(value: object) -> object:
    """Make the control characters visible in a value that a template is about to print."""
    if isinstance(value, str) and not isinstance(value, Markup) and not value.isprintable():
        return printable(value.expandtabs(4))
    return value


def feedback_page(grade: Grade, result: Result | None, settings: Settings) -> str:
    """Return a student's feedback page. The template is handed nothing that they may not see.

    The page of a held grade shows no result, since the work may turn out to be someone else's.
    """
    is_held = grade.status == "held"
    return _page(
        settings,
        None if is_held else result,
        grade.status,
        who=replace(grade.who, comment="") if is_held else grade.who,
        work=grade.work,
        score=grade.score,
        reason=grade.reason if grade.status == "refused" else "",
        remarks=[*(flag.text for flag in grade.flags if not flag.is_for_staff), *grade.notes],
    )


def group_page(grade: Grade, result: Result, settings: Settings) -> str:
    """Return the page that a whole group will see. It has nothing that is one member's own."""
    assert grade.work and grade.points  # since there is a result
    work = replace(grade.work, lateness=Lateness())
    circumstances = Circumstances(writeup=work.mark.points, undiscussed=grade.points.undiscussed)
    shared = score(result, settings, circumstances)
    who = Who("", grade.who.team or "your submission")
    return _page(settings, shared, "shared", who=who, work=work, score=shared.score)


def early_page(who: Who, result: Result | None, refusal: str, settings: Settings) -> str:
    """Return a page that gives no grade, and of the hidden cases only whether each group passes."""
    if result:
        lead, groups = first_to_fix(result), score(result, settings).groups
        result = replace(
            result, groups=groups, cases=tuple(c for c in result.cases if not c.hidden)
        )
        if lead and lead.hidden:  # these are about that failure
            result = replace(result, counterexample=None, slips=(), trail=())
    remarks = result.notes if result else ()
    return _page(settings, result, "early", who=Who("", who.name), reason=refusal, remarks=remarks)


def _page(settings: Settings, result: Result | None, status: str, **facts: object) -> str:
    """Fill in feedback.html, with only the part of the result that a student may see."""
    safe = result.for_student() if result else None
    return template("feedback.html").render(
        {"reason": "", "remarks": []} | facts,
        settings=settings,
        status=status,
        result=safe,
        score_reasons=score_reasons,
        message=first_message(safe) if safe else None,
        others=_other_failures(safe) if safe else [],
    )


def _other_failures(result: Result) -> list[list[CaseResult]]:
    """Return the failures that the first message is not about, in lists that share a cause."""
    lead, causes = first_to_fix(result), by_cause(result)
    is_about_a_puzzle = lead and lead.extra_credit and result.counterexample
    return causes if is_about_a_puzzle else causes[1:]


def result_file(grade: Grade, result: Result, kit_zip: str) -> str:
    """Return the text of results/STUDENT.json: a result, and what the class's rules added."""
    assert grade.work and grade.points  # since there is a result
    who, work = grade.who, grade.work
    added = {
        "student": who.id,
        "notes": grade.notes,
        "flags": [flag.text for flag in grade.flags],
        "name": who.name,
        "ids": who.ids,
        "status": grade.status,
        "doubts": grade.questions,
        "submitted": work.lateness.submitted,
        "due": work.lateness.due,
        "days_late": work.lateness.days,
        "comment": who.comment,
        "team": who.team,
        "slip_days": work.lateness.slip_days,
        "undiscussed": grade.points.undiscussed,
        "original": work.fixed.original if work.fixed else "",
        "kept": work.kept,
        "kit": kit_zip,
    }
    return json.dumps(vars(result) | added, default=vars, indent=1) + "\n"
