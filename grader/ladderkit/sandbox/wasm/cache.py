"""The interpreter, built once and kept in the user's cache."""

import contextlib
import functools
import os
import shutil
import subprocess
import sys
import tempfile
import time
import zlib
from collections.abc import Callable
from importlib import metadata
from pathlib import Path

from ladderkit.digests import sha256_prefix
from ladderkit.running import notes
from ladderkit.running.runner import LAUNCHER
from ladderkit.running.user_cache import user_cache
from ladderkit.sandbox import Unavailable

BUILT = "python.cwasm"
UNUSED_DAYS = 30
_STEPS = {"snapshot": "starting Python", "translate": "translating it for this processor"}
_SOURCES = (".py", ".wit", ".wat")
_HERE = Path(__file__).parent

_checked: set[Path] = set()


def guest_sources() -> dict[str, bytes]:
    """Return the kit's files that are built into the interpreter, by name."""
    own = [path for path in (_HERE / "guest").glob("[a-z]*.*") if path.suffix in _SOURCES]
    launcher = [Path(notes.__file__).with_name(f"{name}.py") for name in LAUNCHER]
    return {path.name: path.read_bytes().replace(b"\r\n", b"\n") for path in sorted(own + launcher)}


@functools.cache
def version() -> str:
    """Return a digest that changes with anything that goes into the interpreter."""
    tools = [metadata.version(name) for name in ("wasmtime", "componentize-py")]
    recipe = (_HERE / "build.py").read_text("utf-8")
    return sha256_prefix(ascii((tools, recipe, guest_sources())).encode(), 16)


def interpreter(say: Callable[[str], None] = lambda _: None) -> Path:
    """Return the path of an undamaged interpreter, and build one first if there is none."""
    import filelock

    folder = user_cache()
    path = Path(folder, f"python-{version()}.cwasm").absolute()
    if path in _checked or _is_sound(path):
        return path
    try:
        path.parent.mkdir(0o700, parents=True, exist_ok=True)
        lock = filelock.FileLock(path.with_name("build.lock"))
        try:
            lock.acquire(timeout=0)
        except filelock.Timeout:
            say("Another run is building Python for WebAssembly. Waiting for it.")
            lock.acquire()
        with contextlib.ExitStack() as held:
            held.callback(lock.release)
            if not _is_sound(path):
                _tidy(path.parent)
                _build(path, say)
    except OSError as error:
        way_out = "Set LADDERKIT_CACHE to a folder that you can write"
        raise Unavailable.because(f"{folder} cannot be used ({error})", way_out) from None
    return path


def _is_sound(path: Path) -> bool:
    """Say whether the interpreter matches its checksum and loads. If so, mark it as in use.

    It is machine code, so a damaged one must never be run.
    """
    try:
        if _checksum_file(path).read_bytes() != _checksum(path) or not _loads(path):
            return False
    except OSError:
        return False
    with contextlib.suppress(OSError):
        _checksum_file(path).touch()
    _checked.add(path)
    return True


def _loads(path: Path) -> bool:
    """Say whether the interpreter loads. It may be for another processor or engine settings."""
    import wasmtime.component

    from ladderkit.sandbox.wasm.machine import engine

    try:
        wasmtime.component.Component.deserialize_file(engine(), str(path)).close()
    except wasmtime.WasmtimeError:
        return False
    return True


def _checksum_file(path: Path) -> Path:
    return path.with_suffix(".crc")


def _checksum(path: Path) -> bytes:
    crc = 0
    with path.open("rb") as file:
        while chunk := file.read(2**20):
            crc = zlib.crc32(chunk, crc)
    return b"%08x" % crc


def _build(path: Path, say: Callable[[str], None]) -> None:
    say(f"Building Python for WebAssembly in {path.parent}. It takes about a minute, once.")
    scratch = tempfile.TemporaryDirectory("", "building-", path.parent, ignore_cleanup_errors=True)
    with scratch as at:
        for number, (step, words) in enumerate(_STEPS.items(), 1):
            say(f"  step {number} of {len(_STEPS)}: {words}")
            _run_step(step, Path(at))
        _checksum_file(path).write_bytes(_checksum(Path(at, BUILT)))
        os.replace(Path(at, BUILT), path)
    _checked.add(path)


def _run_step(step: str, folder: Path) -> None:
    command = [sys.executable, "-P", "-m", f"{__package__}.build", step, str(folder)]
    done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True)
    if done.returncode:
        said = done.stderr.decode(errors="replace").strip()[-1500:] or f"status {done.returncode}"
        raise Unavailable.because(f"the build for WebAssembly failed: {said}", "Try again")


def _tidy(folder: Path) -> None:
    """Remove what killed builds left, and interpreters that no install of the kit still uses."""
    for left in folder.glob("building-*"):
        shutil.rmtree(left, ignore_errors=True)
    for checksum in folder.glob("python-*.crc"):
        with contextlib.suppress(OSError):
            if time.time() - checksum.stat().st_mtime > UNUSED_DAYS * 86400:
                checksum.with_suffix(".cwasm").unlink(missing_ok=True)
                checksum.unlink()
