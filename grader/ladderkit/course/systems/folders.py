"""Read work that is in a folder or an archive named for its student."""

import re
import unicodedata
from collections.abc import Iterable, Sequence

from ladderkit.course.intake.download import DownloadPart, Upload
from ladderkit.course.intake.students import FOLDERS, Attempt
from ladderkit.course.systems.base import System, attempt_of

_ARCHIVE = re.compile(r"(.+?)\.(zip|rar|7z|tgz|tar(\.\w+)?)", re.I | re.S)


def plain_upload(part: DownloadPart) -> Upload | None:
    """Return a folder or archive as the work of the student that it is named for, or else None."""
    archive = _ARCHIVE.fullmatch(part.name)
    if part.is_folder:
        name, file = part.name, ""
    elif archive:
        name, file = archive[1], part.name
    else:
        return None
    return Upload(part, FOLDERS, unicodedata.normalize("NFC", name), name, name, file)


def plain_names(part: DownloadPart) -> tuple[str, ...]:
    """Return what the part's student would be called if its system were not recognised."""
    upload = plain_upload(part)
    return (upload.label,) if upload else ()


class Folders(System):
    """No course system: each folder or archive is one attempt, named for its student."""

    name = FOLDERS
    shows_only_current = True

    def uploads(self, parts: Sequence[DownloadPart]) -> list[Upload]:
        return list(filter(None, map(plain_upload, parts)))

    def attempts(self, files: Sequence[Upload]) -> Iterable[Attempt]:
        return [attempt_of(upload.part.name, [upload]) for upload in files]
