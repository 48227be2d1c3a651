"""Find uses of the standard library that depend on the operating system, or on Python's build.

systems.txt lists the names that only some operating systems have, a module on each line.
tools/system_differences.py writes it.
"""

import functools
import re
import sys
from collections.abc import Sequence
from pathlib import Path

from ladderkit.diagnosis.code import OwnCode
from ladderkit.diagnosis.stderr import StackFrame

_NO_MODULE = re.compile(r"ModuleNotFoundError: No module named '(?P<name>\w+)'")
_NO_NAME = (
    re.compile(r"cannot import name '(?P<name>\w+)' from '(?P<module>[\w.]+)'"),
    re.compile(r"module '(?P<module>[\w.]+)' has no attribute '(?P<name>\w+)'"),
)


def lacking_here(frames: Sequence[StackFrame], error: str, code: OwnCode) -> str | None:
    """Return the part of the standard library whose absence caused a crash, if that was the cause.

    `frames` and `error` are those of the traceback. Another computer may well have that part.
    """
    # This lists every system's modules, whether or not they were built.
    if (match := _NO_MODULE.match(error)) and match["name"] in sys.stdlib_module_names:
        return match["name"]
    for pattern in _NO_NAME:
        if match := pattern.search(error):
            is_listed = match["name"] in _system_names().get(match["module"], ())
            return f"{match['module']}.{match['name']}" if is_listed else None
    # A module such as asyncio.windows_events is there on every system, but loads only on its own.
    own = code.own(frames)
    is_loading = bool(frames) and frames[-1].function == "<module>"
    if is_loading and own and Path(frames[-1].file).is_absolute():
        return f"what `{own[-1].source}` imports"
    return None


@functools.cache
def _system_names() -> dict[str, set[str]]:
    names: dict[str, set[str]] = {}
    for line in Path(__file__).with_name("systems.txt").read_text("utf-8").splitlines():
        module, *listed = line.split()
        names.setdefault(module, set()).update(listed)
    return names
