"""Open a folder's record, converting an earlier release's. No other code knows the older formats.

Release 1.2.0 kept JSON files, each with a spare. Release 1.1.0 kept one merged class, with each
student's files. Release 1.0.0 kept only results, and stated its options only in its report.
"""

import contextlib
import csv
import html
import json
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import fields, replace
from typing import Any

from ladderkit.course.intake.students import FOLDERS
from ladderkit.course.names import choice_name
from ladderkit.course.roster.marks import Marking
from ladderkit.course.store import record as parts
from ladderkit.course.store.database import damaged, load_options, load_record
from ladderkit.course.store.folder import FORMAT, OutFolder
from ladderkit.course.store.grade import Basis
from ladderkit.course.store.kept_work import RESULT, KeptWork, keep_files, keep_refusal
from ladderkit.course.store.last_kit import described
from ladderkit.course.store.options import Options
from ladderkit.course.store.record import FIX, Account, Download, KeptAttempt, Record, Standing
from ladderkit.course.systems.base import LOGIN, SIS
from ladderkit.course.systems.canvas import ANONYMOUS
from ladderkit.course.systems.moodle import group_and_name
from ladderkit.digests import digest, sha256_prefix
from ladderkit.errors import KitError, SubmissionError
from ladderkit.export.zips import read_zip
from ladderkit.records import build, read_record, read_table
from ladderkit.submission.unpack import BROKEN_ZIP

Table = dict[str, Any]

_NAME = "the work that was graded before"
_FILES = (
    "evidence.json options.json spare ledger.json class.json kit.json markers.json time-scale.json"
)
_DEADLINE = re.compile(
    r"<li>due ([-+:\d ]+?)(?:, with a grace of (?:(\d+) days?, )?(\d+):(\d+):([\d.]+))?"
    r" \((?:times are in ([A-Za-z]+/[^)]+))?"
)
_KIND_OF_ID = re.compile("^(Canvas|Moodle|OrgDefinedId|Username|student number) ")
# Release 1.2.0 showed an accepted hold as a flag. These words in it give today's topic.
_ACCEPTED = {
    "may be one person's attempts": "lookalikes",
    "several attempts differ": "which",
    "has files that the latest attempt lacks": "which",
    "earlier work has come again": "download",
    "changed after the staff's fix": "fix",
    "the work may be in": "files",
    "the time in the download could not be read": "time",
    "has no time of its own": "time",
    "is before the deadline": "extension",
    "turns on one hour": "zone",
    "would overspend": "slip days",
    "the worksheet has a submission": "newer work",
    "has changed since it was marked": "write-up",
    "marked in more than one way": "marks",
    "the same run as a change": "rubric",
    "on the worksheet": "group",
}


def open_record(out: OutFolder) -> Record:
    """Return the record of a folder that is held. A new folder's is empty."""
    if record := _current(out):
        return record
    try:
        evidence = _either_copy(out, "evidence.json", {"downloads", "marks", "times", "fixes"})
        record = _from_format_2(evidence, out) if evidence else _from_format_1(out)
        record.setup, record.history = _setup(record, evidence, out), list(_history(out))
        record.settled = list(_settled(record, evidence.get("accepted", []), out))
    except (KeyError, TypeError, ValueError) as error:
        raise KitError(f"{out.state} is damaged ({error!r}): restore it from a copy") from None
    return record


def remembered_options(out: OutFolder) -> Options:
    """Return the options that a folder remembers, without waiting for a run that holds it."""
    if options := load_options(out):
        return options
    has_them_all = (out.state / "evidence.json").exists()  # release 1.1.0 had fewer options
    keys = {option.name for option in fields(Options)} if has_them_all else {"due"}
    stored = _either_copy(out, "options.json", keys)
    return build(Options, stored) if stored else _options_in_the_report(out)


def standings_in(out: OutFolder) -> list[Standing]:
    """Return the grades that a folder's last run left. Raises KitError if they are damaged."""
    if record := _current(out):
        return record.standings
    standings = list(_standings(out))
    for each in standings:
        if each.status in ("graded", "pending") and not out.result_table(each.student):
            raise KitError(f"{out.result(each.student)} is damaged: grade that folder again")
    return standings


def retire_earlier_files(out: OutFolder) -> None:
    """Move an earlier release's records aside, once what they held has been stored."""
    for path in (out.state / name for name in _FILES.split() if (out.state / name).exists()):
        (out.state / "before-format-3").mkdir(exist_ok=True)
        with contextlib.suppress(OSError):  # they are never read again in any case
            path.replace(out.state / "before-format-3" / path.name)


def _current(out: OutFolder) -> Record | None:
    record = load_record(out)
    if record is None and (read_table(out.label) or {}).get("format") == FORMAT:
        raise damaged(out, "it is missing or empty")
    return record


def _either_copy(out: OutFolder, name: str, keys: set[str]) -> Table:
    """Return a file or its spare, whichever has these keys, or nothing if neither exists."""
    paths = [path for path in (out.state / name, out.state / "spare" / name) if path.exists()]
    whole = [table for table in map(read_table, paths) if table and table.keys() >= keys]
    if paths and not whole:
        raise KitError(f"{paths[0]} is damaged: restore it from a copy of this folder")
    return whole[0] if whole else {}


# What every release kept


def _ledger(out: OutFolder) -> Table:
    return read_table(out.state / "ledger.json") or {"standings": {}, "history": []}


def _standings(out: OutFolder) -> Iterator[Standing]:
    results = (path.stem for path in sorted(out.root.glob("results/*.json")))
    stored = _ledger(out)["standings"] or {
        student: out.result_table(student) for student in results
    }
    for student, old in ((student, old) for student, old in stored.items() if old):
        result, basis = out.result_table(student), old.get("basis", {})
        # The late rule has more keys today, so its digest differs even if nothing was changed.
        inputs = {k: v for k, v in basis.get("inputs", basis).items() if k != "late rule"}
        yield Standing(
            student,
            old["status"],
            None if old["status"] in ("held", "excused") else old["score"],
            result.get("name", ""),
            result.get("ids", {}),
            tuple(old.get("passed_groups", ())),
            Basis(inputs, basis.get("effects", old.get("parts", {}))),
            slip_days=0 if old["status"] == "excused" else result.get("slip_days", 0),
        )


def _history(out: OutFolder) -> Iterator[parts.Change]:
    """Yield the past changes, from history.csv if the ledger is damaged."""
    if ledger := read_table(out.state / "ledger.json"):
        yield from (build(parts.Change, change) for change in ledger["history"])
        return
    with contextlib.suppress(OSError, ValueError, csv.Error):
        lines = (out.root / "history.csv").read_text("utf-8").splitlines()
        for student, old, new, why, decrease, when in csv.reader(lines[1:]):
            was, now = (float(score) if score else None for score in (old, new))
            yield parts.Change(student, was, now, why, bool(decrease), when)


def _setup(record: Record, evidence: Table, out: OutFolder) -> parts.Setup:
    results = [result for each in record.standings if (result := out.result_table(each.student))]
    kit: dict[str, bytes] = {}
    for result in results:
        with contextlib.suppress(*BROKEN_ZIP, KeyError):
            kit = kit or read_zip(out.root / result["kit"])
    # Results from before one factor was kept may each have their own. The largest harms nobody.
    scales = [r.get("time_scale", 1) for r in results if r.get("confinement") != "wasm"]
    scale = (read_table(out.state / "time-scale.json") or {}).get("time_scale")
    if scales and not scale:
        scale = max(1, *scales)
    last_kit = read_record(parts.LastKit, out.state / "kit.json")
    if kit and not last_kit:
        last_kit = described("", kit)
    return parts.Setup(
        name=(read_table(out.label) or {}).get("name", ""),
        options=remembered_options(out),
        kit=last_kit,
        time_scale=scale or None,
        rubric=(evidence.get("rubrics") or [_rubric_of(kit)])[-1],
        markers=(read_table(out.state / "markers.json") or {}).get("markers", {}),
        downloads_graded=len(record.downloads),
    )


def _rubric_of(kit: dict[str, bytes]) -> dict[str, float]:
    settings = (json.loads(text) for name, text in kit.items() if name.endswith("assignment.json"))
    if not (rule := next((each["writeup"] for each in settings), None)):
        return {}
    return {row["title"]: row["points"] for row in rule.get("rubric", ())} or {
        "Write-up": rule["points"]
    }


def _settled(record: Record, accepted: list[str], out: OutFolder) -> Iterator[parts.Settled]:
    """Yield an answer for each hold that the staff accepted, and for each row with no work."""
    after, old = len(record.downloads), _ledger(out)["standings"]
    for key in accepted:  # these two kinds are in words, and the rest are digests
        kind, *about = key.split("\t")
        if kind == "same":
            owner = choice_name(_KIND_OF_ID.sub("", about[1])) if about[1] else "nobody"
            yield parts.Settled(about[0], "whose", after, owner)
        elif kind == "student":
            yield parts.Settled(about[0], "group", after)
    with_work = {account.id for download in record.downloads for account in download.accounts}
    for each in record.standings:
        result, topics = out.result_table(each.student), set[str]()
        for flag in result.get("flags", ()) if accepted else ():
            if not flag.endswith("it makes no difference"):
                topics |= {topic for words, topic in _ACCEPTED.items() if words in flag}
        if each.student not in with_work and each.status != "held":
            topics |= {"row", "unclaimed"} if accepted else {"row"}
        versions = old.get(each.student, {})
        if versions.get("marked", "") not in ("", versions.get("writeup")):  # 1.1.0 kept the mark
            topics.add("write-up")
        for topic in sorted(topics):
            choice = f"{result['days_late']}-days" if topic == "time" else ""
            yield parts.Settled(each.student, topic, after, choice)


def _account(stored: Table, out: OutFolder, renamed: dict[str, str]) -> Account:
    """Convert a student's entry. `renamed` gains the new key of any attempt whose key changes."""
    known = {part.name for part in fields(Account)} - {"attempts"}
    account = build(Account, {name: stored[name] for name in known if name in stored})
    attempts = []
    for facts in stored["attempts"]:
        values = {
            part.name: facts[part.name]
            for part in fields(KeptAttempt)
            if facts.get(part.name) is not None
        }
        old = new = build(KeptAttempt, values | {"kept": re.split(r"[/\\]", facts["kept"])[-1]})
        if old.kept.endswith(".json"):
            new = replace(old, kept=_kept_result(json.loads(out.read_kept(old.kept)), out))
        renamed[account.key_of(old)] = account.key_of(new)
        attempts.append(new)
    return replace(account, attempts=tuple(attempts))


def _kept_result(result: Table, out: OutFolder) -> str:
    """Keep a result in place of the files that release 1.0.0 did not keep."""
    if writeup := result.get("writeup"):
        words = " ".join(writeup.get("text", "").split()).encode(errors="replace")
        writeup["checksum"] = writeup.get("checksum") or sha256_prefix(words, 16)
    return keep_files({RESULT: json.dumps(result).encode()}, out)


# Release 1.2.0


def _from_format_2(evidence: Table, out: OutFolder) -> Record:
    record, renamed = Record(), dict[str, str]()

    def keys(old: list[str]) -> tuple[str, ...]:
        return tuple(renamed.get(key, key) for key in old) or (parts.NOTHING,)

    for download in evidence["downloads"]:
        accounts = tuple(_account(student, out, renamed) for student in download["students"])
        record.downloads.append(Download(download["name"], accounts, (), download["is_repeat"]))
    for drop in evidence["drops"]:
        record.drops.append(
            parts.Drop((drop["student"],) if drop["student"] else (), drop["after"])
        )
    record.rosters = [build(parts.KeptRoster, roster) for roster in evidence["rosters"]]
    for place, spent in {each["place"]: each["spent"] for each in evidence["earlier"]}.items():
        record.earlier.append(parts.EarlierFolder(place, tuple(map(_spender, spent))))
    for time in evidence["times"]:
        who, column = (time["student"],), "submitted" if time["is_typed"] else "modified"
        about = keys([time["attempt"]])
        record.ties.append(parts.Tie(who, column, time["time"], about, time["after"]))
    shown: dict[str, Table] = defaultdict(lambda: {"attempts": [], "versions": []})
    shown |= {each["student"]: each["about"] for each in evidence["shown"]}
    for fix in evidence["fixes"]:
        who, about = (fix["student"],), keys(fix["attempts"] or shown[fix["student"]]["attempts"])
        after = _downloads_until(about, record.downloads)
        record.ties.append(parts.Tie(who, FIX + fix["name"], fix["content"], about, after))
    for mark in evidence["marks"]:
        subject, now = mark["about"], shown[mark["student"]]
        if not subject["attempts"] and subject["versions"] == now["versions"]:
            subject = now
        who, marking = (mark["student"],), build(Marking, mark["marking"])
        rubric = mark["out_of"], mark["is_rubric_sure"]
        record.marks.append(parts.KeptMark(who, marking, keys(subject["attempts"]), *rubric))
    for each in _standings(out):
        record.standings.append(replace(each, attempts=keys(shown[each.student]["attempts"])))
    return record


def _spender(spent: Table) -> Standing:
    who = spent["name"], spent["ids"]
    return Standing(spent["student"], "graded", None, *who, slip_days=spent["days"])


def _downloads_until(attempts: tuple[str, ...], downloads: list[Download]) -> int:
    """Return how many downloads had been given when the last of these attempts first came."""
    missing = set(attempts)
    for count, download in enumerate(downloads, 1):
        missing -= download.attempt_keys()
        if not missing:
            return count
    return 0


# Releases 1.0.0 and 1.1.0


def _from_format_1(out: OutFolder) -> Record:
    record = Record(standings=list(_standings(out)))
    if stored := _either_copy(out, "class.json", {"students", "replaced", "dropped"}):
        _add_merged_class(record, stored, out)
    elif any(out.result_table(each.student).get("kept") for each in record.standings):
        raise damaged(out, "it is missing")  # only release 1.0.0 had results and no other record
    else:
        found = tuple(filter(None, (_from_result(each.student, out) for each in record.standings)))
        record.downloads = [Download(_NAME, found)] if found else []
    return record


def _add_merged_class(record: Record, stored: Table, out: OutFolder) -> None:
    """Add the class of release 1.1.0: a download of any replaced work, and one of the latest."""
    accounts = {key: _merged_student(data, out) for key, data in stored["students"].items()}
    # Replaced work was recorded only as a digest of its file's name.
    names = {digest([path.name]): path.name for path in out.kept.glob("*.zip")}
    earlier = []
    for key, digests in stored["replaced"].items():
        account = accounts.get(key)
        if account and account.system in ("Moodle", FOLDERS):
            replaced = (KeptAttempt("replaced work", names[d]) for d in digests if d in names)
            earlier.append(replace(account, attempts=tuple(replaced)))
    for batch in filter(None, [tuple(earlier), tuple(accounts.values())]):
        record.downloads.append(Download(_NAME, batch))
    for key in stored["dropped"]:
        student = accounts[key].id if key in accounts else key
        record.drops.append(parts.Drop((student,), len(record.downloads)))
    for account in accounts.values():
        record.ties += _outdated_fixes(account, out)


def _merged_student(data: Table, out: OutFolder) -> Account:
    """Convert a student of class.json, giving them the ids that a download would now give."""
    system, number, name = data["system"], data["number"], data["name"]
    if system == "Gradescope":
        email = next((alias for alias in data["aliases"] if "@" in alias), "")
        holder = data["team"] or next((alias for alias in data["aliases"] if "@" not in alias), "")
        data["attempts"] = [attempt | {"holder": holder} for attempt in data["attempts"]]
        data["ids"] = {system: email.casefold() or data["id"]} | ({SIS: number} if number else {})
    elif system == "Blackboard":
        data["ids"] = dict.fromkeys((system, LOGIN), data["id"].partition("~")[0])
    else:
        data["ids"] = {ANONYMOUS if system == "Canvas" and not number else system: number or name}
    if system == "Moodle":
        group, own_name = group_and_name(name)
        data |= {"team": group, "aliases": [own_name] if group else []}
    return _account(data, out, {})


def _outdated_fixes(account: Account, out: OutFolder) -> Iterator[parts.Tie]:
    """Yield a tie to unknown work for each fix whose original the student has since replaced."""
    present = {digest(b""), digest(None)}
    for attempt in account.attempts[-1:]:
        with contextlib.suppress(SubmissionError):
            present |= set(map(digest, KeptWork(out, attempt.kept).unpacked().files.values()))
    for name, digests in _ledger(out)["standings"].get(account.id, {}).get("fixed", {}).items():
        content, original = digests.split()[:2]
        if original not in present:
            yield parts.Tie((account.id,), FIX + name, content, (), 0)


def _from_result(student: str, out: OutFolder) -> Account | None:
    """Make an account from a result, or from the reason for none. The missing have neither."""
    card = read_table(out.cache / "cards" / f"{student}.json") or {}
    result = out.result_table(student)
    number = card.get("canvas_id") or card.get("moodle_id") or ""
    system = "Canvas" if card.get("canvas_id") else "Moodle"
    if not (number and student.endswith(f"_{number}")):
        system, number = FOLDERS, student
    if result:
        late = result.get("days_late", 0) > 0 if system == "Canvas" else None
        attempt = KeptAttempt(_NAME, _kept_result(result, out), late, result.get("submitted") or "")
    elif card.get("reason"):
        reason = card["reason"] if card["status"] == "refused" else "its download is needed again"
        attempt = KeptAttempt(_NAME, keep_refusal(reason, out))
    else:
        return None
    return Account(
        student, (result or card).get("name", student), system, {system: number}, (attempt,)
    )


def _options_in_the_report(out: OutFolder) -> Options:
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
