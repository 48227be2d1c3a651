"""Where imports come from: the standard library from memory, and the rest from a list of names.

The library's folder is there only during the build. No folder is listed and no time is read, so
that an import burns the same fuel on every file system, and minds upper and lower case on all.
"""

import contextlib
import marshal
import os
import sys
import warnings
from _frozen_importlib_external import SourceFileLoader, spec_from_file_location
from collections.abc import Callable, Iterable, Mapping
from importlib.machinery import ModuleSpec
from types import CodeType, ModuleType

LIBRARY = "/python"
# These need a screen or C, and would only slow the build.
_LEFT_OUT = {
    *("__pycache__", "ctypes", "curses", "ensurepip", "idlelib", "pydoc_data"),
    *("site-packages", "tkinter", "turtle.py", "turtledemo", "venv"),
}

_library: dict[str, bytes] = {}
_paths: set[str] = set()
_after_import: dict[str, Callable[[ModuleType], None]] = {}


class _FromMemory(SourceFileLoader):
    """Loads a module of the standard library from the code that was compiled at the build."""

    def get_code(self, fullname: str) -> CodeType:
        code: CodeType = marshal.loads(_library[self.path])
        return code

    def exec_module(self, module: ModuleType) -> None:
        super().exec_module(module)
        if adjust := _after_import.get(self.name):
            adjust(module)


class _Folder:
    """Finds a folder's modules among the offered paths, without asking the file system."""

    def __init__(self, folder: str) -> None:
        self._folder = os.path.abspath(folder)

    def find_spec(self, name: str, target: object = None) -> ModuleSpec | None:
        stem = f"{self._folder}/{name.rpartition('.')[2]}"
        for path in (f"{stem}/__init__.py", f"{stem}.py"):
            if path in _paths:
                loader = _FromMemory if path in _library else SourceFileLoader
                return spec_from_file_location(name, path, loader=loader(name, path))
        if stem not in _paths:
            return None
        namespace = ModuleSpec(name, None)
        namespace.submodule_search_locations = [stem]
        return namespace


def offer(files: Iterable[str]) -> None:
    """Let these files be imported, and the folders that hold them."""
    for path in files:
        while path and path not in _paths:
            _paths.add(path)
            path = path.rpartition("/")[0]


def install(after_import: Mapping[str, Callable[[ModuleType], None]]) -> None:
    """Compile the standard library into memory, and make all imports from files come through here.

    `after_import` has, by a module's name, a function that adjusts it once it is imported.
    """
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        _compile_all(LIBRARY)
    offer(_library)
    _after_import.update(after_import)
    sys.path[:] = [LIBRARY]
    sys.path_hooks[:] = [_Folder]
    sys.path_importer_cache.clear()
    setattr(SourceFileLoader, "path_stats", lambda *_: {"mtime": 0, "size": 0})  # noqa: B010


def _compile_all(folder: str) -> None:
    for name in sorted(set(os.listdir(folder)) - _LEFT_OUT):
        path = f"{folder}/{name}"
        if name.endswith(".py"):
            with open(path, "rb") as source, contextlib.suppress(SyntaxError):
                _library[path] = marshal.dumps(compile(source.read(), path, "exec"))
        elif os.path.isdir(path):
            _compile_all(path)
