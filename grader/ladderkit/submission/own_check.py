"""What `submit.py` saw on the student's own computer, which it stores in their zip.

A student could write anything here. So it never earns a point: it can only make the grader
withhold a grade, where the two computers disagree.
"""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from ladderkit.assignment.cases import Case
from ladderkit.digests import digest, files_digest
from ladderkit.errors import KitError
from ladderkit.records import build

FILE = "submitted-with.json"


@dataclass(frozen=True)
class OwnCheck:
    """The record of the check that `submit.py` ran on the student's computer."""

    format: Literal[1]
    python: str  # such as 3.14
    code: str  # the digest of the Python files that this is about
    parsed: tuple[str, ...] = ()  # the files that this Python could read
    passed: tuple[str, ...] = ()  # the keys of the public cases that passed
    release: str = ""  # the name of the zip that the student had

    def to_json(self) -> bytes:
        """Return the contents of submitted-with.json."""
        return json.dumps(self, default=vars).encode()


def code_digest(files: Mapping[str, bytes]) -> str:
    """Return a digest of the Python files among these."""
    return files_digest({name: text for name, text in files.items() if name.endswith(".py")})


def case_key(case: Case) -> str:
    """Return a digest of a case, which differs if the case has changed since it was tried."""
    return digest(case.name, case.input, case.expected, files_digest(case.files))


def read_own_check(content: bytes, files: Mapping[str, bytes]) -> OwnCheck | None:
    """Return the record, or None if it is damaged or the code has changed since it was written."""
    try:
        record = build(OwnCheck, json.loads(content))
    except (KitError, ValueError, RecursionError):
        return None
    is_plain = re.fullmatch(r"3\.[0-9]{1,3} [-0-9a-f]{0,20}", f"{record.python} {record.release}")
    return record if is_plain and record.code == code_digest(files) else None
