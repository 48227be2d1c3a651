"""Turn a folder from an earlier release into evidence. No other code knows the older formats.

Release 1.1.0 kept one merged class, with each student's files. Release 1.0.0 kept only results,
and stated its options only in its report.
"""

import contextlib
import csv
import html
import json
import re
import zipfile
from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import Any

from ladderkit.course.intake.attempts import Attempt, pack
from ladderkit.course.intake.students import FOLDERS, Student
from ladderkit.course.store.evidence import (
    About,
    Download,
    Drop,
    Evidence,
    KeptFix,
    Shown,
    stored_student,
)
from ladderkit.course.store.folder import OutFolder
from ladderkit.course.store.grade import Basis, writeup_doubt_key
from ladderkit.course.store.ledger import Change, Ledger, Standing
from ladderkit.course.store.options import Options
from ladderkit.course.systems.base import LOGIN, SIS
from ladderkit.course.systems.canvas import ANONYMOUS
from ladderkit.course.systems.moodle import group_and_name
from ladderkit.digests import digest
from ladderkit.records import read_table
from ladderkit.submission.unpack import BROKEN_ZIP, Unpacker

_NAME = "the work that was graded before"
_DEADLINE = re.compile(
    r"<li>due ([-+:\d ]+?)(?:, with a grace of (?:(\d+) days?, )?(\d+):(\d+):([\d.]+))?"
    r" \((?:times are in ([A-Za-z]+/[^)]+))?"
)


def earlier_evidence(out: OutFolder) -> Evidence:
    """Rebuild the evidence of a folder that has no evidence file. A new folder's is empty."""
    standings = (read_table(out.ledger) or {}).get("standings", {})
    evidence = _from_kept_class(out) or _from_results(out, standings)
    for student, standing in standings.items():
        now, marked = standing.get("writeup", ""), standing.get("marked", "")
        if now:
            evidence.shown.append(Shown(student, About(versions=(marked or now,))))
        if marked not in ("", now):  # that release kept such a mark, and the grade may be out
            evidence.accepted.append(writeup_doubt_key(marked, now))
        for name, digests in standing.get("fixed", {}).items():
            evidence.fixes.append(KeptFix(student, name, *digests.split()[:2]))
    evidence.rubrics += _last_rubric(out)
    return evidence


def earlier_ledger(out: OutFolder) -> Ledger | None:
    """Return a ledger of format 1 in today's form, or None if the folder has no sound one."""
    stored = read_table(out.ledger)
    if not stored or stored.get("format") != 1:
        return None
    with contextlib.suppress(KeyError, TypeError):
        standings = {
            student: Standing(
                old["status"],
                old["score"],
                tuple(old["passed_groups"]),
                Basis(_comparable(old["basis"]), old.get("parts", {})),
            )
            for student, old in stored["standings"].items()
        }
        return Ledger(2, standings, tuple(Change(**change) for change in stored["history"]))
    return None


def _comparable(basis: dict[str, str]) -> dict[str, str]:
    """Return a stored basis without its digest of the late rule.

    That rule has more keys today, so its digest differs even if the course changed nothing.
    """
    return {name: value for name, value in basis.items() if name != "late rule"}


def earlier_options(out: OutFolder) -> Options:
    """Recover the options of an earlier release's folder from its report and its gradebook."""
    options = Options()
    with contextlib.suppress(OSError, ValueError, StopIteration, IndexError):
        report = html.unescape(out.report.read_text("utf-8"))
        if said := _DEADLINE.search(report.partition('id="scores"')[0]):
            days, hours, minutes, seconds = (float(part or 0) for part in said.groups()[1:5])
            grace = (days * 24 + hours) * 60 + minutes + seconds / 60
            options = Options(
                due=said[1], timezone=said[6] or "", grace=f"{grace:g}m" if grace else ""
            )
        if "it is the best after penalties</li>" in report:
            options = replace(options, attempt="best")
        column = next(csv.reader((out.root / "canvas.csv").read_text("utf-8").splitlines()))[-1]
        if f"<h1>{column}: " not in report:
            options = replace(options, canvas_column=column)
    return options


def retire_earlier_records(out: OutFolder) -> None:
    """Rename class.json, so that it is never read as current once the evidence is written."""
    with contextlib.suppress(FileNotFoundError):
        (out.state / "class.json").replace(out.state / "class-before-migration.json")


def _from_kept_class(out: OutFolder) -> Evidence | None:
    """Return the evidence in release 1.1.0's class.json, or None if there is no such record."""
    stored = read_table(out.state / "class.json")
    if stored is None:
        return None
    students = {key: _student(data, out) for key, data in stored["students"].items()}
    # Replaced work was recorded only as a digest of its file's name.
    digests = {each for earlier in stored["replaced"].values() for each in earlier}
    replaced = [path.name for path in out.kept.glob("*.zip") if digest([path.name]) in digests]
    download = Download(_NAME, tuple(students.values()), replaced=tuple(sorted(replaced)))
    drops = [Drop(students[key].id if key in students else key, 1) for key in stored["dropped"]]
    return Evidence([download], drops)


def _student(data: dict[str, Any], out: OutFolder) -> Student:
    """Convert a student of class.json to an entry, with the ids that a download would now give."""
    system, number = data["system"], data.pop("number")
    del data["in_order"]
    student = stored_student(data, out)
    if system == "Gradescope":
        email = next((alias for alias in student.aliases if "@" in alias), "")
        folder = next((alias for alias in student.aliases if "@" not in alias), "")
        attempts = [replace(attempt, holder=student.team or folder) for attempt in student.attempts]
        ids = {system: email.casefold() or student.id}
        if number:
            ids[SIS] = number
        return replace(student, ids=ids, attempts=tuple(attempts))
    if system == "Blackboard":
        login = student.id.partition("~")[0]
        return replace(student, ids={system: login, LOGIN: login})
    if system == "Moodle":
        group, own_name = group_and_name(student.name)
        ids = {system: number or student.name}
        return replace(student, ids=ids, team=group, aliases=(own_name,) if group else ())
    kind = ANONYMOUS if system == "Canvas" and not number else system
    return replace(student, ids={kind: number or student.name})


def _from_results(out: OutFolder, standings: dict[str, Any]) -> Evidence:
    """Return evidence made from the stored results, for a folder that kept no files."""
    graded = standings or [path.stem for path in out.root.glob("results/*.json")]
    students = tuple(filter(None, (_from_result(student, out) for student in graded)))
    return Evidence([Download(_NAME, students)] if students else [])


def _from_result(student: str, out: OutFolder) -> Student | None:
    """Make an entry from a student's stored result, or from the reason that they have none.

    Return None for someone who handed nothing in, since the roster still has them.
    """
    card = read_table(out.cache / "cards" / f"{student}.json") or {}
    result = read_table(out.result(student))
    number = card.get("canvas_id") or card.get("moodle_id") or ""
    system = "Canvas" if card.get("canvas_id") else "Moodle"
    if not (number and student.endswith(f"_{number}")):
        system, number = FOLDERS, student
    if result:
        stamp = datetime.fromisoformat(result["submitted"]) if result.get("submitted") else None
        late = result.get("days_late", 0) > 0 if system == "Canvas" else None
        kept = out.keep(out.result(student).read_bytes(), ".json")
        attempt = Attempt(_NAME, late=late, stamp=stamp, kept=kept)
    elif card.get("reason"):
        reason = card["reason"] if card["status"] == "refused" else "its download is needed again"
        attempt = Attempt(_NAME, kept=out.keep(pack(Unpacker(), reason)))
    else:
        return None
    name = (result or card).get("name", student)
    return Student(student, name, system, {system: number}, (attempt,))


def _last_rubric(out: OutFolder) -> Iterator[dict[str, float]]:
    """Yield the rubric, if any, of the kit that the results name. Marks were given under it."""
    for path in out.root.glob("results/*.json"):
        with (
            contextlib.suppress(*BROKEN_ZIP, KeyError, StopIteration),
            zipfile.ZipFile(out.root / (read_table(path) or {})["kit"]) as kit,
        ):
            name = next(n for n in kit.namelist() if Path(n).name == "assignment.json")
            if rule := json.loads(kit.read(name))["writeup"]:
                rows = {row["title"]: row["points"] for row in rule.get("rubric", ())}
                yield rows or {"Write-up": rule["points"]}
            return
