"""Read a folder or a zip from a stranger into memory, within limits. Nothing is extracted."""

import contextlib
import functools
import io
import os
import posixpath
import re
import stat
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import IO

from ladderkit.errors import SubmissionError

MAX_BYTES = 50 * 2**20
MAX_FILES = 2000
MAX_NESTING = 3
MAX_ZIP_ENTRIES = 100_000  # ignored ones included, such as a stray .venv's
MAX_DEPTH = 20
MAX_PATH = 2000

GRADER_ENDING = ".grader"  # of the grader's file in the student's zip
OLD_GRADER_FOLDER = "_grader"  # what older zips have in place of that file
_CLUTTER = {"__macosx", "__pycache__", "venv", "site-packages", "node_modules", OLD_GRADER_FOLDER}
_CLUTTER |= {"thumbs.db", "desktop.ini"}
_UTF8_FLAG = 0x800
BROKEN_ZIP = (zipfile.BadZipFile, zlib.error, RuntimeError, EOFError, ValueError, OSError)


class Unpacker:
    """Gathers one student's files, by path. A zip becomes a folder that keeps its name."""

    def __init__(self, open_zips: bool = True) -> None:
        self._open_zips = open_zips  # in a student's working folder, zips are only old copies
        self.files: dict[str, bytes] = {}
        self.ignored: list[str] = []  # clutter, by its topmost folder
        self.unopened: dict[str, str] = {}  # why each was not read; it matters if work is missing
        self._bytes = 0
        self._count = 0

    def add_path(self, path: Path, name: str = "") -> None:
        """Add a folder's contents, or one file, under `name`."""
        try:
            if path.is_dir():
                self._add_folder(path, name)
            else:
                self._add_file(path, name or path.name)
        except OSError as error:
            raise SubmissionError(f"cannot read {error.filename}: {error.strerror}") from None

    def add_stream(self, name: str, opener: Callable[[], IO[bytes]], depth: int = 0) -> None:
        """Add one file, opening it if it is a zip."""
        name = checked_name(name)
        self._count += 1
        if self._count > MAX_FILES:
            raise SubmissionError(f"it holds more than {MAX_FILES:,} files")
        if self._is_too_deep(name):
            return
        with opener() as stream:
            content = stream.read(MAX_BYTES - self._bytes + 1)
        self._bytes += len(content)
        if self._bytes > MAX_BYTES:
            raise SubmissionError(f"it unpacks to more than {MAX_BYTES >> 20} MB")
        if name.lower().endswith(".zip"):
            self._add_zip(name, content, depth + 1)
        elif self.files.setdefault(name, content) != content:
            self.unopened[name] = f"it holds two different files named {name}"

    def _is_too_deep(self, name: str) -> bool:
        """Say whether a path is too deep or too long to read. If so, note it in `unopened`."""
        is_too_deep = name.count("/") >= MAX_DEPTH or len(name) > MAX_PATH
        if is_too_deep:
            self.unopened[name] = f"the path {name[:80]}... is too long"
        return is_too_deep

    def _add_folder(self, folder: Path, prefix: str) -> None:
        for path in sorted(folder.iterdir()):
            name = checked_name(f"{prefix}/{path.name}" if prefix else path.name)
            is_old_copy = not self._open_zips and path.suffix.lower() == ".zip"
            if is_clutter(path.name) or is_old_copy or os.path.exists(path / "pyvenv.cfg"):
                self.ignored.append(name)
            elif path.is_symlink():
                raise SubmissionError(f"{name} is a symbolic link")
            elif not self._is_too_deep(name):
                self.add_path(path, name)

    def _add_file(self, path: Path, name: str) -> None:
        if not stat.S_ISREG(path.stat().st_mode):
            raise SubmissionError(f"{name} is not an ordinary file")
        self.add_stream(name, lambda: path.open("rb"))

    def add_entries(
        self,
        archive: zipfile.ZipFile,
        names: Mapping[zipfile.ZipInfo, str],
        folder: str,
        depth: int = 0,
    ) -> None:
        """Add some entries of an open zip, each under its given name in `folder`."""
        for entry, inner in self._wanted_entries(names, folder):
            opener = functools.partial(open_entry, archive, entry)
            self.add_stream(posixpath.join(folder, inner), opener, depth)

    def _add_zip(self, name: str, content: bytes, depth: int) -> None:
        if depth > MAX_NESTING:
            self.unopened[name] = f"it has zips nested more than {MAX_NESTING} deep"
            return
        try:
            with zipfile.ZipFile(io.BytesIO(content)) as archive:
                names = {entry: entry_name(entry) for entry in archive.infolist()}
                self.add_entries(archive, names, name, depth)
        except BROKEN_ZIP as error:
            problem = f"{name} is not a readable zip: {error}"
            if any(path.startswith(f"{name}/") for path in self.files):
                raise SubmissionError(problem) from None  # what it gave may be half of the work
            self.unopened[name] = problem

    def _wanted_entries(
        self, names: Mapping[zipfile.ZipInfo, str], folder: str
    ) -> Iterator[tuple[zipfile.ZipInfo, str]]:
        """Yield each file of a zip with its name, and note its clutter in `ignored`."""
        if len(names) > MAX_ZIP_ENTRIES:
            raise SubmissionError(f"{folder or 'it'} has more than {MAX_ZIP_ENTRIES:,} entries")
        venvs = {n.removesuffix("/pyvenv.cfg") for n in names.values() if "/pyvenv.cfg" in n}
        ignored: dict[str, None] = {}
        for entry, inner in names.items():
            if clutter := _topmost_clutter(inner, venvs):
                ignored[posixpath.join(folder, clutter)] = None
            elif not inner.endswith("/"):
                yield entry, inner
        self.ignored += ignored


def _topmost_clutter(name: str, venvs: set[str]) -> str | None:
    """Return the path up to its first part that is clutter or a virtual environment, if any."""
    parts = _safe_parts(name)
    for depth, part in enumerate(parts[:MAX_DEPTH], 1):
        top = "/".join(parts[:depth])
        if is_clutter(part) or top in venvs:
            return top
    return None


def open_entry(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> IO[bytes]:
    """Open a zip's entry, unless it is a link or could unpack to any size in one step."""
    if stat.S_ISLNK(entry.external_attr >> 16):
        raise SubmissionError(f"{entry_name(entry)} is a symbolic link")
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise RuntimeError(f"{entry_name(entry)} is compressed by a method other than Deflate")
    if entry.flag_bits & 1:
        raise RuntimeError(f"{entry_name(entry)} is locked with a password")
    return archive.open(entry)


def entry_name(entry: zipfile.ZipInfo) -> str:
    """Return a zip entry's path. macOS writes UTF-8 without saying so, and Windows may use `\\`."""
    name = entry.filename
    if not entry.flag_bits & _UTF8_FLAG:
        with contextlib.suppress(UnicodeError):
            name = name.encode("cp437").decode("utf-8")
    return name.replace("\\", "/")


def is_clutter(part: str) -> bool:
    """Say whether a file or folder of this name is hidden, the grader's, or left by a tool."""
    name = part.lower()
    is_the_grader = name.startswith("_") and name.endswith(GRADER_ENDING)
    return name.startswith(".") or name in _CLUTTER or is_the_grader


def checked_name(name: str) -> str:
    """Return a relative path in a standard form. Raises SubmissionError if it leaves its folder."""
    name = unicodedata.normalize("NFC", name).encode("utf-8", "replace").decode()
    return "/".join(_safe_parts(name))


def _safe_parts(name: str) -> list[str]:
    parts = [part for part in name.split("/") if part not in ("", ".")]
    if ".." in parts or re.match(r"/|[A-Za-z]:/", name):
        raise SubmissionError(f"the path {name[:80]} climbs out of its folder")
    return parts
