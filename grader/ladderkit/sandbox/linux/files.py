"""Which files a program may read, as a Landlock ruleset."""

import contextlib
import os
import re
import site
import sys
import sysconfig
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import ladderkit
from ladderkit.sandbox import Unavailable

if TYPE_CHECKING:
    from landlock import Ruleset

_DEVICES = ("/dev/urandom", "/etc/ld.so.cache", "/etc/localtime")


def standard_library() -> Path:
    """Return the folder of this Python's standard library."""
    return Path(sysconfig.get_path("stdlib")).resolve()


def require_landlock() -> None:
    """Raise Unavailable unless a Landlock ruleset can be made here."""
    os.close(_no_rules()._fd)


def _no_rules() -> "Ruleset":
    """Return a ruleset that allows nothing yet. Raises Unavailable if there is no Landlock."""
    try:
        from landlock import LandlockError, Ruleset
    except ImportError:
        raise Unavailable.because("the landlock package is not installed") from None
    try:
        return Ruleset()
    # On some kernels (6.1.85+), the package raises ValueError while it words its own error.
    except (LandlockError, ValueError):
        raise Unavailable.because("this kernel does not offer Landlock") from None


def python_only(secrets: Sequence[Path]) -> "Ruleset":
    """Return rules that allow reading only what Python itself needs, and writing to /dev/null."""
    rules = _no_rules()
    from landlock import FSAccess

    closed = _closed_paths(secrets)
    for path in _covering(_python_folders(), closed):
        _allow_reading(rules, path)
    rules.allow(*_shared_libraries(closed), rules=FSAccess.READ_FILE)
    rules.allow(*filter(os.path.exists, _DEVICES), rules=FSAccess.READ_FILE)
    rules.allow(os.devnull, rules=FSAccess.READ_FILE | FSAccess.WRITE_FILE)
    return rules


@contextlib.contextmanager
def descriptor_with(rules: "Ruleset | None", folder: Path) -> Iterator[int]:
    """Make `folder` readable too, and give the rules as a descriptor for another process.

    The descriptor is closed afterwards. It is -1 if there are no rules.
    """
    if rules is None:
        yield -1
        return
    try:
        _allow_reading(rules, folder)
        yield rules._fd  # the package can only apply rules to the process that built them
    finally:
        os.close(rules._fd)


def _allow_reading(rules: "Ruleset", path: Path) -> None:
    from landlock import FSAccess

    listing = FSAccess.READ_DIR if path.is_dir() else FSAccess(0)
    rules.allow(path, rules=FSAccess.READ_FILE | listing)


def _closed_paths(secrets: Sequence[Path]) -> set[Path]:
    """Return the paths that stay closed even inside an open folder, as site-packages can be."""
    packages = [standard_library() / name for name in ("site-packages", "dist-packages")]
    others = [*site.getsitepackages(), *ladderkit.__path__, tempfile.gettempdir()]
    return {
        path.resolve() for path in (*secrets, *packages, *map(Path, others)) if os.path.exists(path)
    }


def _python_folders() -> set[Path]:
    extensions = [Path(path) for path in sys.path if path.endswith("lib-dynload")]
    return {standard_library(), *(path.resolve() for path in extensions if path.exists())}


def _covering(paths: Iterable[Path], closed: set[Path]) -> Iterator[Path]:
    """Yield the fewest paths that hold everything under `paths` except what is closed."""
    above_closed = {parent for path in closed for parent in path.parents}
    waiting = list(paths)
    while waiting:
        path = waiting.pop()
        if path in above_closed and path not in closed:
            waiting += (Path(entry) for entry in os.scandir(path) if not entry.is_symlink())
        elif path not in closed:
            yield path


def _shared_libraries(closed: set[Path]) -> Iterator[Path]:
    """Yield the C libraries that modules such as zlib and hashlib load, or their folders."""
    loaded = re.findall(
        r"(/.*)/(?:libc[.-]|ld-musl)[^/]*$", Path("/proc/self/maps").read_text(), re.M
    )
    for folder in {*map(Path, loaded), Path(sys.base_prefix, "lib")}:
        folder = folder.resolve()
        if any(folder in path.parents for path in closed) or any(folder.glob("python[0-9]*")):
            yield from (path for path in folder.glob("*.so*") if path.is_file())
        elif folder.is_dir():
            yield folder
