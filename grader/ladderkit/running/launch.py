"""Runs inside the student's process, and starts a program as `python PROGRAM` would.

It imports nothing of the kit but `notes`, which lies beside it.
"""

# ruff: noqa: E402 (what Python loads by itself must be noted before anything else is imported)
import os
import sys

_AT_START = {*sys.modules, "atexit", "faulthandler", "gc"}

import atexit
import builtins
import gc
from _frozen_importlib_external import SourceFileLoader  # importlib itself is slower to load
from types import GeneratorType

TYPE_CHECKING = False  # typing is slow to load
if TYPE_CHECKING or __package__:
    from ladderkit.running import notes
else:  # in a run, this folder stands alone
    import notes

# What most programs import. Loading these once, before forking, is most of the saving.
_PRELOADED = (
    "__future__ _sitebuiltins argparse collections.abc contextlib csv enum importlib io json "
    "locale pathlib re shutil string typing"
)


def preload() -> None:
    """Import the modules that most programs use, so that a run need not spend time on them."""
    for name in _PRELOADED.split():
        __import__(name)
    compile("pass", "", "exec")  # the first call builds the compiler's own classes
    gc.freeze()  # or each child's collector would copy every page


def forget_own_modules() -> None:
    """Take this folder's modules out of reach, so that none stands in for a student's own."""
    here = sys.path.pop(0)
    for name, module in list(sys.modules.items()):
        if name != "__main__" and os.path.dirname(getattr(module, "__file__", "") or "") == here:
            del sys.modules[name]


def forget_shadowed_modules(files: list[str] | None = None) -> None:
    """Forget the preloaded modules if a student's file has the name of one.

    A student's `string.py` must win, as in a fresh interpreter. By default, `files` are those of
    the current folder.
    """
    own = {name.removesuffix(".py") for name in files or os.listdir()}
    if own.intersection(sys.modules) - _AT_START:
        for name in sys.modules.keys() - _AT_START:
            del sys.modules[name]


def has_more_to_do() -> bool:
    """Say whether Python's normal shutdown could still change the program's output."""
    objects = gc.get_objects()  # the program's; the rest are frozen
    kinds = set(map(type, objects))
    has_finalisers = any(hasattr(kind, "__del__") for kind in kinds - {GeneratorType})
    if GeneratorType in kinds:  # closing one that has not finished runs its `finally`
        has_finalisers |= any(type(o) is GeneratorType and o.gi_frame for o in objects)
    is_plain = sys.stdout is sys.__stdout__ and sys.stderr is sys.__stderr__
    return not is_plain or has_finalisers or atexit._ncallbacks() > 0 or "threading" in sys.modules


def leave_early_if_nothing_is_left() -> None:
    """Exit at once, unless Python's normal shutdown could change the output.

    That shutdown costs as much time as a small case does.
    """
    if not has_more_to_do():
        for stream in (sys.stdout, sys.stderr):
            if not stream.closed:
                stream.flush()
        os._exit(0)


def run_program(program: str, args: list[str]) -> None:
    """Run a file as `__main__`, with the current folder first on the import path."""
    _offer_site_builtins()
    vars(builtins)["__annotation__"] = _annotation
    path = os.path.abspath(program)
    sys.argv = [program, *args]
    sys.path.insert(0, os.getcwd())
    main = sys.modules["__main__"] = type(sys)("__main__")
    main.__file__ = path
    sys.setrecursionlimit(sys.getrecursionlimit() + _depth() + 1)
    try:
        exec(SourceFileLoader("__main__", path).get_code("__main__") or "", vars(main))
    except MemoryError as error:
        try:
            notes.note_error("growing", error)
        finally:
            notes.stop(b"memory")
    except SystemExit as error:
        notes.note_error("exit", error)
        raise
    except Exception as error:
        _hide_own_frames(error)
        sys.excepthook(type(error), error, error.__traceback__)
        sys.exit(1)


def _hide_own_frames(error: BaseException | None) -> None:
    """Take this folder's frames out of the tracebacks of an error and those that led to it."""
    here, seen = os.path.dirname(__file__), set()
    while error and id(error) not in seen:
        seen.add(id(error))
        entry, kept = error.__traceback__, []
        while entry:
            if os.path.dirname(entry.tb_frame.f_code.co_filename) != here:
                kept.append(entry)
            entry = entry.tb_next
        for earlier in reversed(kept):  # link them up again, from the innermost outward
            earlier.tb_next, entry = entry, earlier
        error.__traceback__ = entry
        error = error.__context__


def _offer_site_builtins() -> None:
    """Put back `exit()` and `quit()`, which `python -S` takes away along with site-packages."""
    import _sitebuiltins

    for name in ("exit", "quit"):
        setattr(builtins, name, _sitebuiltins.Quitter(name, "Ctrl-D"))


def _annotation(text: str) -> object:
    """Return an annotation's value, or its text if it has none yet.

    The calls of this are written into a program by pythons/portable.py.
    """
    caller = sys._getframe(1)
    try:
        return eval(f"({text}\n)", caller.f_globals, caller.f_locals)
    except Exception:
        return text


def _depth() -> int:
    """Return the number of frames on the caller's stack, its own included."""
    frame, depth = sys._getframe(1), 1
    while frame.f_back:
        frame, depth = frame.f_back, depth + 1
    return depth
