"""Show a downloaded class, a folder or one zip, as a tree of files. Nothing is extracted."""

import bisect
import functools
import os
import re
import zipfile
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from ladderkit.errors import KitError, SubmissionError
from ladderkit.limits import read_file, read_stream
from ladderkit.submission.unpack import BROKEN_ZIP, Unpacker, entry_name, open_entry

MAX_ENTRIES = 1_000_000  # of a class's zip, in which many students may have left a .venv


@dataclass(frozen=True)
class DownloadPart:
    """A file or folder of the download. It is a small handle, so a worker can be sent one."""

    path: Path
    is_folder: bool
    inside: str | None = None  # where it lies in the zip at `path`; None if it is on disk

    @property
    def name(self) -> str:
        return self.inside.rpartition("/")[2] if self.inside else self.path.name

    def children(self) -> list["DownloadPart"]:
        """Return the files and folders directly inside this one, sorted by name."""
        if not self.is_folder:
            return []
        if self.inside is None:
            # A link is listed as a folder, so that `add_to` refuses it under its student's name.
            paths = sorted(self.path.iterdir())
            return [DownloadPart(path, path.is_symlink() or path.is_dir()) for path in paths]
        tops = {name.partition("/")[:2] for name in _open_zip(self.path).under(self).values()}
        return [
            DownloadPart(self.path, bool(slash), self._prefix + top)
            for top, slash in sorted(tops)
            if top
        ]

    def read(self, most: int) -> bytes:
        """Return the contents of one of the course system's own files, of at most `most` bytes.

        A student's files go through an Unpacker instead.
        """
        if self.inside is None:
            return read_file(self.path, most)
        bulk = _open_zip(self.path)
        try:
            with open_entry(bulk.archive, next(iter(bulk.under(self)))) as stream:
                return read_stream(stream, self.name, most)
        except BROKEN_ZIP as error:
            raise KitError(f"{self.name} is damaged in the download: {error}") from None

    def add_to(self, unpacker: Unpacker, name: str) -> None:
        """Add this file as `name`, or this folder's contents beneath `name`."""
        if self.inside is None:
            if self.path.is_symlink():
                raise SubmissionError(f"{self.name} is a symbolic link")
            unpacker.add_path(self.path, name)
            return
        bulk = _open_zip(self.path)
        entries = bulk.under(self)
        try:
            if self.is_folder:
                unpacker.add_entries(bulk.archive, entries, name)
            else:
                unpacker.add_entries(bulk.archive, dict.fromkeys(entries, name), "")
        except BROKEN_ZIP as error:
            raise SubmissionError(f"{self.name} is damaged in the download: {error}") from None

    @property
    def _prefix(self) -> str:
        """Return what the names of this part's entries in the zip begin with."""
        if not self.inside:
            return ""
        return f"{self.inside}/" if self.is_folder else self.inside


def open_download(path: Path) -> DownloadPart:
    """Return the root of a download. Raises KitError unless it is a folder or a readable zip."""
    if path.is_dir():
        return DownloadPart(path, True)
    if not path.is_file():
        raise KitError(f"{path}: there is no such folder or zip")
    _open_zip(path)
    return DownloadPart(path, True, "")


class _BulkZip:
    """An open zip of a whole class, with its entries sorted so that a part's are quick to find."""

    def __init__(self, path: Path) -> None:
        try:
            self.archive = zipfile.ZipFile(path)
        except BROKEN_ZIP as error:
            raise KitError(f"{path} is not a folder or a readable zip: {error}") from None
        if len(self.archive.infolist()) > MAX_ENTRIES:
            raise KitError(f"{path} has more than {MAX_ENTRIES:,} entries, which is the limit")
        named = [(re.sub(r"^(\.?/)+", "", entry_name(e)), e) for e in self.archive.infolist()]
        self._entries = sorted(named, key=lambda pair: pair[0])
        self._names = [name for name, _ in self._entries]

    def under(self, part: DownloadPart) -> dict[zipfile.ZipInfo, str]:
        """Return the part's entries, each with its path relative to the part."""
        prefix = part._prefix
        start = bisect.bisect_left(self._names, prefix)
        end = bisect.bisect_right(self._names, prefix + ("\U0010ffff" if part.is_folder else ""))
        paths = {entry: name.removeprefix(prefix) for name, entry in self._entries[start:end]}
        return {entry: path for entry, path in paths.items() if path or not part.is_folder}


def _open_zip(path: Path) -> _BulkZip:
    # Forked workers must not share a position in the file, so each process opens its own.
    status = path.stat()
    return _cached_zip(path, os.getpid(), status.st_mtime_ns, status.st_size)


@functools.lru_cache(maxsize=8)
def _cached_zip(path: Path, *_: int) -> _BulkZip:
    return _BulkZip(path)


@dataclass(frozen=True)
class Upload:
    """One file or folder of a download, with what its course system says of it and its owner."""

    part: DownloadPart
    system: str
    key: str  # the system's id for the owner: the same for all of theirs, and for nobody else's
    label: str  # what the student's id is made from
    name: str
    file: str | None  # as the student named it; "" for their folder; None if it is not theirs
    order: int = 0  # the system's number for it, if it numbers files as they arrive
    late: bool | None = None  # the system's late label
    when: str = ""  # the time as it is written, which tells one attempt from another
    stamp: datetime | None = None  # that time, if it could be read
    holder: str = ""  # the system's id for a submission that several people can share
    team: str = ""
    other_ids: dict[str, str] = field(default_factory=dict)
    aliases: tuple[str, ...] = ()  # what else a roster may call the student
    misread_as: tuple[str, ...] = ()  # the ids that a plainer reading of the name would give
