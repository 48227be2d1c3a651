"""Compile a submission once, rather than once for each case."""

import functools
import importlib.util
import marshal
import posixpath
import sys
import warnings
from collections.abc import Mapping

MOST_BYTES = 200_000  # of source; anything beyond is compiled by the runs that import it
_UNCHECKED = (1).to_bytes(4, "little") + bytes(8)  # PEP 552: do not compare it with the source


def cache_files(files: Mapping[str, bytes]) -> dict[str, bytes]:
    """The __pycache__ entries for the files that compile, smallest first."""
    cached, budget = {}, MOST_BYTES
    for name in sorted(
        (name for name in files if name.endswith(".py")), key=lambda n: len(files[n])
    ):
        budget -= len(files[name])
        if budget >= 0 and (code := _compiled(name, files[name])):
            folder, file = posixpath.split(name)
            entry = f"{file.removesuffix('.py')}.{sys.implementation.cache_tag}.pyc"
            cached[posixpath.join(folder, "__pycache__", entry)] = code
    return cached


@functools.lru_cache(maxsize=32)  # probes and provided files are the same for everyone
def _compiled(name: str, source: bytes) -> bytes:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            code = compile(source, name, "exec", dont_inherit=True, optimize=0)
        return importlib.util.MAGIC_NUMBER + _UNCHECKED + marshal.dumps(code)
    except (SyntaxError, ValueError, LookupError, OverflowError, RecursionError, MemoryError):
        return b""  # the run will meet the same error, and report it
