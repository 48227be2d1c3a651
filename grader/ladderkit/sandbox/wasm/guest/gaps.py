"""Finds each error that comes of what WebAssembly lacks, even one that the program swallows."""

import errno
import sys
from collections.abc import Callable
from types import CodeType, ModuleType

WATCHER = 3  # a tool's number in sys.monitoring
# In some Python that a student may have, and gone from this one.
_REMOVED = (
    "aifc asynchat asyncore audioop binhex cgi cgitb chunk crypt distutils imghdr imp lib2to3 "
    "mailcap nis nntplib ossaudiodev pipes smtpd sndhdr spwd sunau telnetlib uu xdrlib"
)
_WINDOWS_ONLY = {"msvcrt", "nt", "winreg", "winsound", "_winapi"}  # the kernel lacks them too
_MODULES = {
    name: f"the module {name.lstrip('_')}"
    for name in sorted({*sys.stdlib_module_names, *_REMOVED.split()} - _WINDOWS_ONLY)
}
# These modules are here, but lack some of their usual names.
_THINNED = {
    name: f"a part of the module {name}"
    for name in ("faulthandler", "os", "posix", "select", "selectors", "signal", "socket")
}
STACK, _CALL = "a deeper stack", "a call to the system"
# For each kind of error, the words in its message that show a gap, and what is then lacking.
_SIGNS: dict[type, dict[str, str]] = {
    RuntimeError: {"can't start new thread": "threads"},
    RecursionError: {"Stack overflow": STACK},
    OverflowError: dict.fromkeys(("C ssize_t", "C long", "index-sized"), "sizes of 2**31 or more"),
    ValueError: {"<= sys.maxsize": "sizes of 2**31 or more"},
    TypeError: {"NotImplemented should not be used": "a Python before 3.14"},
}
# The grader repeats no other words, since a program could fill them with a hidden case.
ALL = {_CALL, *_MODULES.values(), *_THINNED.values()}
ALL |= {what for signs in _SIGNS.values() for what in signs.values()}


def watch(folder: str, tell: Callable[[str], None]) -> None:
    """Call `tell` once for each thing that a program's errors show WebAssembly to lack.

    Only errors that reach code in `folder` count, since the library tries much and does without.
    """
    told = {""}
    kinds = {*_SIGNS, ModuleNotFoundError, ImportError, AttributeError, OSError}

    def raised(code: CodeType, _: int, error: BaseException) -> None:
        is_suspect = type(error) in kinds and code.co_filename.startswith(folder)
        if is_suspect and (lacked := _lacked(error)) not in told:
            tell(lacked)
            told.add(lacked)  # only now, since telling fails while the stack is full

    monitoring = vars(sys)["monitoring"]
    monitoring.use_tool_id(WATCHER, "ladderkit")
    monitoring.register_callback(WATCHER, monitoring.events.RAISE, raised)
    monitoring.set_events(WATCHER, monitoring.events.RAISE)


def _lacked(error: BaseException) -> str:
    """Return what an error shows WebAssembly to lack, or "" if it is an ordinary error."""
    if isinstance(error, ImportError):
        names = _MODULES if isinstance(error, ModuleNotFoundError) else _THINNED
        return names.get(error.name or "", "")
    if isinstance(error, AttributeError):
        return _THINNED.get(error.obj.__name__, "") if type(error.obj) is ModuleType else ""
    if isinstance(error, OSError):
        return _CALL if error.errno in (errno.ENOTSUP, errno.ENOSYS) else ""
    return next((what for sign, what in _SIGNS[type(error)].items() if sign in str(error)), "")
