"""Compile a submission once, rather than once for each case."""

import functools
import importlib.util
import marshal
import posixpath
import re
import sys
import warnings
from collections.abc import Callable, Mapping

# The compiler is not linear in every case, so whatever could stall it is left to the runs.
MOST_BYTES = 32_000
MOST_FILES = 16
MAX_MARKS = 5000
TAG = str(sys.implementation.cache_tag)
_UNCHECKED = (1).to_bytes(4, "little") + bytes(8)  # PEP 552: do not compare it with the source


@functools.lru_cache(maxsize=32)  # probes and provided files are the same for everyone
def compiled(name: str, source: bytes) -> bytes:
    """Return the contents of a .pyc file for the source, or b"" if it does not compile."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            code = compile(source, name, "exec", dont_inherit=True, optimize=0)
        return importlib.util.MAGIC_NUMBER + _UNCHECKED + marshal.dumps(code)
    except (SyntaxError, ValueError, LookupError, OverflowError, RecursionError, MemoryError):
        return b""  # the run will meet the same error, and report it


def cache_files(
    own: Mapping[str, bytes],
    support: Mapping[str, bytes],
    compiled: Callable[[str, bytes], bytes] = compiled,
    tag: str = TAG,
) -> dict[str, bytes]:
    """Return __pycache__ files for the kit's code, and for student's code that compiles quickly.

    `own` holds the student's files, and `support` the kit's.
    """
    safe = [
        (name, source)
        for name, source in own.items()
        # A finally clause is copied for each way out of its block, which doubles with each level.
        if name.endswith(".py") and len(source) <= MOST_BYTES and b"finally" not in source
        if not is_tangled(source)
    ]
    cached = {}
    for name, source in (dict(safe[:MOST_FILES]) | dict(support)).items():
        if name.endswith(".py") and (code := compiled(name, source)):
            folder, file = posixpath.split(name)
            entry = f"{file.removesuffix('.py')}.{tag}.pyc"
            cached[posixpath.join(folder, "__pycache__", entry)] = code
    return cached


def is_tangled(content: bytes) -> bool:
    """Say whether a line has so many dots and braces that it could stall Python's parser.

    The parser is quadratic in the dots of an import and the braces of an f-string.
    """
    lines = re.sub(rb"\\(\r\n?|\n)", b"", content).splitlines()
    return any(line.count(b".") + line.count(b"{") > MAX_MARKS for line in lines)
