"""Unpack the grader's file into a cache outside the student's folder, and run a command from there.

check.py, sample.py and submit.py read this module straight out of the grader's file, so it imports
nothing of the kit until the rest is unpacked.

Each unpacked copy has a new folder, and is never changed once its checksum is written. So two
checks at once need no lock, and a copy that is unfinished or altered is simply passed over.
"""

import contextlib
import hashlib
import importlib.util
import io
import os
import shutil
import stat
import sys
import tempfile
import time
import zipfile
import zlib
from collections.abc import Iterator

FILES = "files.zip"  # the entry of the grader's file that holds all but this module
CHECKSUM = "checksum"
KEPT_SECONDS = 14 * 24 * 3600  # a copy that is unused for this long is deleted


def start(command: str, home: str, grader: zipfile.ZipFile) -> int:
    """Run a command for the student whose work is in `home`, and return its exit status."""
    with contextlib.ExitStack() as stack:
        try:
            files = grader.read(FILES)
            folder = cached_copy(files, home)
            if folder is None:
                # The dot hides it from the check, should it lie in the student's own folder.
                folder = tempfile.mkdtemp(prefix=".ladderkit-")
                stack.callback(shutil.rmtree, folder, ignore_errors=True)
                _unpack(files, folder)
        except (zipfile.BadZipFile, zlib.error, EOFError, KeyError):
            advice = "Unzip the whole kit into a new folder, and copy that file from there"
            return _fail(command, f"{os.path.basename(grader.filename or '')} is damaged. {advice}")
        except OSError as error:
            return _fail(command, f"cannot unpack the grader into a temporary folder: {error}")
        except KeyboardInterrupt:
            return 130
        grader.close()  # Windows would not let an update or a sync replace an open file
        sys.path.insert(0, folder)
        from ladderkit.student.main import main

        return main(command, home, folder)


def _fail(command: str, reason: str) -> int:
    print(f"{command}.py: {reason}", file=sys.stderr)
    return 2


def cached_copy(files: bytes, home: str) -> str | None:
    """Return a folder of the cache that holds these files, or None if the cache cannot be used."""
    # A copy includes bytecode, so each kind of Python has its own.
    python = f"{sys.implementation.cache_tag} {importlib.util.MAGIC_NUMBER!r} {sys.flags.optimize}"
    key = hashlib.sha256(python.encode() + files).hexdigest()[:16]
    try:
        cache = _private_cache(home)
        if cache is None:
            return None
        for name in os.listdir(cache):
            folder = os.path.join(cache, name)
            if name.startswith(key) and _is_intact(folder, key):
                return folder
        _remove_unused_copies(cache)
        return _add_copy(files, cache, key)
    except OSError:
        return None


def _private_cache(home: str) -> str | None:
    """Return this user's cache folder, or None if someone else could write in it.

    A cache inside the student's folder is refused too, since an editor would search it.
    """
    if sys.platform == "win32":  # where only its own user may enter LOCALAPPDATA
        if not os.path.isabs(os.environ.get("LOCALAPPDATA", "")):
            return None
        cache = os.path.join(os.environ["LOCALAPPDATA"], "ladderkit", "checks")
        os.makedirs(cache, exist_ok=True)
        return cache
    temporary = os.path.realpath(tempfile.gettempdir())
    if os.path.commonpath([temporary, os.path.realpath(home)]) == os.path.realpath(home):
        return None
    cache = os.path.join(temporary, f"ladderkit.checks-{os.getuid()}")
    with contextlib.suppress(FileExistsError):
        os.mkdir(cache, 0o700)
    found = os.lstat(cache)
    is_ours = stat.S_ISDIR(found.st_mode) and found.st_uid == os.getuid()
    is_closed = not found.st_mode & (stat.S_IRWXG | stat.S_IRWXO)
    return cache if is_ours and is_closed else None


def _is_intact(folder: str, key: str) -> bool:
    """Say whether a copy is finished and unaltered. If so, mark it as used just now."""
    path = os.path.join(folder, CHECKSUM)
    with contextlib.suppress(OSError):
        if _read(path) == _checksum(folder, key):
            os.utime(folder)
            return True
        os.remove(path)  # so that later runs pass over it at once
    return False


def _add_copy(files: bytes, cache: str, key: str) -> str:
    """Unpack and compile the files in a new folder of the cache, and return that folder."""
    import compileall
    from py_compile import PycInvalidationMode

    folder = tempfile.mkdtemp(prefix=key, dir=cache)
    try:
        _unpack(files, folder)
        # Python never rewrites bytecode of this kind, so the checksum can cover it.
        compileall.compile_dir(
            folder, quiet=2, invalidation_mode=PycInvalidationMode.UNCHECKED_HASH
        )
        unfinished = os.path.join(folder, f"{CHECKSUM}.new")
        checksum = _checksum(folder, key)
        with open(unfinished, "wb") as file:
            file.write(checksum)
        os.replace(unfinished, os.path.join(folder, CHECKSUM))
    except BaseException:
        shutil.rmtree(folder, ignore_errors=True)
        raise
    return folder


def _remove_unused_copies(cache: str) -> None:
    for name in os.listdir(cache):
        folder = os.path.join(cache, name)
        with contextlib.suppress(OSError):  # another check may be deleting it too
            if time.time() - os.path.getmtime(folder) > KEPT_SECONDS:
                shutil.rmtree(folder)


def _unpack(files: bytes, folder: str) -> None:
    with zipfile.ZipFile(io.BytesIO(files)) as archive:
        archive.extractall(folder)


def _checksum(folder: str, key: str) -> bytes:
    """Return a digest of the key, and of the name and content of every file in a copy."""
    whole = hashlib.sha256(key.encode())
    for path in sorted(_paths_under(folder)):
        name = path[len(folder) + 1 :]
        if name != CHECKSUM:
            content = _read(path)
            whole.update(os.fsencode(f"{name}\0{len(content)}\0") + content)
    return whole.digest()


def _paths_under(folder: str) -> Iterator[str]:
    with os.scandir(folder) as entries:
        for entry in entries:
            if entry.is_dir(follow_symlinks=False):
                yield from _paths_under(entry.path)
            else:
                yield entry.path


def _read(path: str) -> bytes:
    with open(path, "rb", buffering=0) as file:
        return file.read()
