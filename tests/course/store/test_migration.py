"""Folders as release 1.1.0 left them, in the states that its stored sample does not have."""

import json
import shutil

import pytest

from ladderkit.course.store.folder import OutFolder
from ladderkit.course.store.kept_work import pack
from ladderkit.digests import digest
from ladderkit.errors import KitError
from ladderkit.submission.unpack import Unpacker
from tiny_course import DUE, moodle, named, program, work, worksheet


def kept(term, files):
    unpacker = Unpacker()
    unpacker.files = {name: text.encode() for name, text in files.items()}
    return OutFolder(term.out).keep(pack(unpacker))


def earlier_folder(term, student, system, number, files, replaced=None, score=7, **standing):
    attempt = {"label": "it", "parts": [], "late": None, "stamp": None, "notes": [], "order": 0}
    entry = {"id": student, "name": student.partition("_")[0], "system": system, "number": number}
    entry |= {"attempts": [attempt | {"kept": kept(term, files)}], "in_order": True, "aliases": []}
    earlier = {student: [digest([kept(term, replaced)])]} if replaced else {}
    stored = {"students": {student: entry}, "sources": {}, "replaced": earlier, "dropped": {}}
    standing |= {"status": "graded", "score": score, "passed_groups": [], "basis": {}}
    ledger = {"format": 1, "standings": {student: standing}, "history": []}
    for name, record in {"class": stored, "ledger": ledger}.items():
        term.put(f".ladderkit/{name}.json", json.dumps(record))


def test_work_that_had_been_replaced_does_not_come_back(term):
    earlier_folder(term, "ana", "folders", "", work("abc"), replaced=work("a"))
    assert term.grade(term.download(named("ana/", work("a")))) == {"ana": "held"}
    assert term.grade(answers=[f"{term.of('ana').questions[0].id}=old"]) == {"ana": 7}


def test_a_time_stays_with_the_old_work_when_new_work_comes_in_the_same_run(term):
    earlier_folder(term, "Bo_5", "Moodle", "5", work("a"), score=1)
    sheet = term.file("sheet.csv", worksheet((5, "Bo", 13)))
    download = term.download(moodle("Bo_5", work("abc")))
    assert term.grade(download, roster=sheet, due=DUE) == {"Bo_5": "held"}
    assert "How late" in term.sheet("changes.csv")[0]["why"]


def test_a_fix_that_was_out_of_date_is_held(term):
    fix = program("abc").encode()
    fixed = {"prog.py": f"{digest(fix)} {digest(program('').encode())}"}
    earlier_folder(term, "ana", "folders", "", work("a"), fixed=fixed)
    term.put("fixes/ana/prog.py", fix)
    assert term.grade() == {"ana": "held"} and term.choices("ana") == {"applies": 7, "outdated": 1}


def test_a_download_that_was_misread_replaces_its_misreading(term):
    name = "5-7 - Ana - 15 March, 2026 905 AM"
    earlier_folder(term, name, "folders", "", work("abc"))
    term.grade(due=DUE)
    assert term.grade(term.download(named(f"{name}/", work("abc")))) == {"Ana_5": 3.5}


def test_the_folder_is_converted_once_and_its_old_files_are_never_read_again(term):
    earlier_folder(term, "ana", "folders", "", work("a"), score=1)
    term.grade(term.download(named("ana/", work("abc"))))
    state = term.out / ".ladderkit"
    assert json.loads((state / "folder.json").read_text())["format"] == 3
    shutil.copy(state / "before-format-3/class.json", state)
    assert term.grade() == {"ana": 7}
    (state / "record.sqlite").unlink()
    with pytest.raises(KitError, match="restore it from a copy"):
        term.grade()
