"""Keep the record in SQLite, with a table for each of its parts and a row for each item."""

import contextlib
import json
import sqlite3
from collections.abc import Iterator
from dataclasses import fields
from typing import Any, get_args, get_type_hints

from ladderkit.course.store.folder import OutFolder
from ladderkit.course.store.options import Options
from ladderkit.course.store.record import Record, Setup
from ladderkit.digests import digest
from ladderkit.errors import KitError
from ladderkit.records import build

_PARTS = [part.name for part in fields(Record)]
_WAIT_SECONDS = 60  # for a reader, while another run commits
_NOT_DAMAGE = ("SQLITE_FULL", "SQLITE_IOERR", "SQLITE_BUSY", "SQLITE_READONLY", "SQLITE_CANTOPEN")

Rows = dict[str, list[str]]  # each item as JSON, by the name of its part


def save_record(record: Record, out: OutFolder) -> None:
    """Store the record, whole or not at all."""
    rows = {name: _as_rows(getattr(record, name)) for name in _PARTS}
    with _connected(out) as database:
        stored = _stored_rows(database) or {}
        if stored == rows:
            return
        database.execute("BEGIN IMMEDIATE")
        for name, items in (rows | {"checksum": [digest(rows)]}).items():
            if stored.get(name) != items:
                database.execute(f"CREATE TABLE IF NOT EXISTS {name} (item TEXT)")
                database.execute(f"DELETE FROM {name}")
                database.executemany(f"INSERT INTO {name} VALUES (?)", zip(items))
        database.execute("COMMIT")


def load_record(out: OutFolder) -> Record | None:
    """Return the folder's record, or None if it has none. Raises KitError if it is damaged."""
    if not out.record.exists():
        return None
    with _connected(out) as database:
        database.execute("BEGIN")
        rows = _stored_rows(database)
    if rows is None:
        return None
    record = Record(build(Setup, json.loads(rows.pop("setup")[0])))
    hints = get_type_hints(Record)
    for name, items in rows.items():
        (kind,) = get_args(hints[name])
        setattr(record, name, [build(kind, json.loads(item)) for item in items])
    return record


def load_options(out: OutFolder) -> Options | None:
    """Return the record's options quickly, or None if it has none. They are not yet checked."""
    with contextlib.suppress(KitError, ValueError, TypeError):
        if out.record.exists():
            with _connected(out) as database:
                (item,) = database.execute("SELECT item FROM setup").fetchone()
            return build(Setup, json.loads(item)).options
    return None


def damaged(out: OutFolder, why: object) -> KitError:
    """Return the error for a record that cannot be trusted."""
    return KitError(f"{out.record} is damaged ({why}): restore it from a copy of this folder")


def _as_rows(part: Any) -> list[str]:
    items = part if isinstance(part, list) else [part]
    return [json.dumps(item, default=vars) for item in items]


def _stored_rows(database: sqlite3.Connection) -> Rows | None:
    """Return what is stored, or None if nothing ever was committed."""
    if not database.execute("SELECT name FROM sqlite_master").fetchone():
        return None

    def items(name: str) -> list[str]:
        return [row[0] for row in database.execute(f"SELECT item FROM {name} ORDER BY rowid")]

    rows = {name: items(name) for name in _PARTS}
    # SQLite notices damage to its structure, but not to the text in a row.
    if items("checksum") != [digest(rows)]:
        raise sqlite3.DatabaseError("its checksum is wrong")
    return rows


@contextlib.contextmanager
def _connected(out: OutFolder) -> Iterator[sqlite3.Connection]:
    try:
        database = sqlite3.connect(out.record, _WAIT_SECONDS, isolation_level=None)
        with contextlib.closing(database):
            yield database
    except (sqlite3.DatabaseError, UnicodeError) as error:
        if getattr(error, "sqlite_errorname", "").startswith(_NOT_DAMAGE):
            raise KitError(f"cannot use {out.record}: {error}") from None
        raise damaged(out, error) from None
