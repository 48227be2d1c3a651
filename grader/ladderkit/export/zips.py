"""Write files, loose or as a zip, and read such a zip back."""

import io
import os
import zipfile
import zlib
from collections.abc import Mapping
from datetime import datetime, timedelta
from pathlib import Path

from ladderkit.errors import KitError
from ladderkit.limits import MB
from ladderkit.running.file_names import can_be_written
from ladderkit.submission.unpack import open_entry

MAX_UNPACKED_BYTES = 256 * MB
_ZIP_DATE = datetime(2020, 1, 1)  # fixed, so that the same kit gives the same zip
_MINUTES = 500_000  # nearly a year


def zipped(files: Mapping[str, bytes], dated_by_content: bool = False) -> bytes:
    """Return a zip of the files, in which any that begins with #! is executable.

    Python takes a file of the same size and date to be unchanged, and runs its stale bytecode. So a
    zip that may be unpacked over another is `dated_by_content`.
    """
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in sorted(files.items()):
            date = _ZIP_DATE
            if dated_by_content:
                date += timedelta(minutes=zlib.crc32(content) % _MINUTES)
            entry = zipfile.ZipInfo(name, date.timetuple()[:6])
            entry.external_attr = (0o100755 if content.startswith(b"#!") else 0o100644) << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return packed.getvalue()


def write_zip(files: Mapping[str, bytes], out: Path) -> None:
    """Write a zip of the files, whole or not at all."""
    write_whole(zipped(files), out)


def write_whole(content: bytes, out: Path) -> None:
    """Write a file whole or not at all."""
    out.parent.mkdir(parents=True, exist_ok=True)
    partial = out.with_name(f".{out.name}.partial")
    try:
        partial.write_bytes(content)
        os.replace(partial, out)
    finally:
        partial.unlink(missing_ok=True)


def write_files(files: Mapping[str, bytes], folder: Path) -> None:
    """Write each file beneath the folder. Raises KitError for a name that would not lie there."""
    for name, content in files.items():
        if not can_be_written(name):
            raise KitError(f"{name!r} cannot be the name of a file in {folder}")
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)


def read_zip(path: Path) -> dict[str, bytes]:
    """Return the files of a zip that ladderkit wrote. Raises KitError if they are too large."""
    with zipfile.ZipFile(path) as archive:
        entries = archive.infolist()
        if sum(entry.file_size for entry in entries) > MAX_UNPACKED_BYTES:
            raise KitError(f"{path} unpacks to more than {MAX_UNPACKED_BYTES // MB} MB")
        files = {}
        for entry in entries:
            with open_entry(archive, entry) as stream:
                files[entry.filename] = stream.read(entry.file_size)
        return files
