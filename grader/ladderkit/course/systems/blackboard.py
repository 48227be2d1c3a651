"""Read Blackboard's download: `TITLE_USER_attempt_STAMP_FILE`, and each attempt's receipt."""

import contextlib
import itertools
import re
from collections.abc import Sequence
from datetime import datetime

from ladderkit.course.intake.download import DownloadPart, Upload
from ladderkit.course.systems.base import LOGIN, System
from ladderkit.errors import KitError
from ladderkit.submission.unpack import Unpacker
from ladderkit.text import decode

_NAME = re.compile(
    r"(?P<owner>.+?)_attempt_(?P<stamp>\d{4}(?:-\d\d){5})(?:\.txt|_(?P<file>.+)|)", re.S
)
_RECEIPT_NAME = re.compile(r"[^:\n]{1,20}: *(?P<name>.*?) *\((?P<login>[^()\n]+)\) *$", re.M)


class Blackboard(System):
    name = "Blackboard"

    def uploads(self, parts: Sequence[DownloadPart]) -> list[Upload]:
        matches = {part: match for part in parts if (match := _NAME.fullmatch(part.name))}
        people = _logins_and_names(matches)
        uploads = []
        for part, match in matches.items():
            login, name = people[match["owner"]]
            upload = Upload(
                part,
                self.name,
                key=login,
                label=login,
                name=name or login,
                file=match["file"] or ("" if part.is_folder else None),
                when=match["stamp"],
                stamp=_stamp(match["stamp"]),
                other_ids={LOGIN: login},
            )
            uploads.append(upload)
        return uploads


def _logins_and_names(matches: dict[DownloadPart, re.Match[str]]) -> dict[str, tuple[str, str]]:
    """Return the login and name behind each `TITLE_USER`. Both halves may hold underscores.

    The name comes from a receipt, and is "" without one.
    """
    owners = {match["owner"] for match in matches.values()}
    # Failing a receipt, the title is whatever all of the names begin with.
    columns = zip(*(owner.split("_")[:-1] for owner in owners), strict=False)
    title = list(itertools.takewhile(lambda words: len(set(words)) == 1, columns))
    people = {owner: (owner.split("_", len(title))[-1], "") for owner in owners}
    for part, match in matches.items():
        if match["file"] or part.is_folder:  # it is work, and no receipt
            continue
        said = _RECEIPT_NAME.match(_text(part))
        if said and match["owner"].endswith(f"_{said['login']}"):
            people[match["owner"]] = said["login"], said["name"]
    return people


def _stamp(text: str) -> datetime | None:
    """Return the time in a stamp such as 2026-03-14-23-59-00, or None if there is no such time."""
    with contextlib.suppress(ValueError):
        return datetime.fromisoformat(f"{text[:10]} {text[11:].replace('-', ':')}")
    return None


def _text(receipt: DownloadPart) -> str:
    """Return the beginning of a receipt, or "" if it cannot be read."""
    unpacker = Unpacker()
    with contextlib.suppress(KitError):
        receipt.add_to(unpacker, "receipt")
        return decode(unpacker.files["receipt"][:1000], receipt.name)
    return ""
