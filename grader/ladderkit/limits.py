"""Read a file that a user gave, and refuse it quickly if it is too large or too deeply nested."""

from collections.abc import Callable
from pathlib import Path
from typing import IO, Any

from ladderkit.errors import KitError

MB = 2**20
MAX_FILE_BYTES = 64 * MB  # of any file that has no limit of its own
MAX_NESTING = 100  # of the lists and tables in TOML, JSON and YAML
TOO_DEEP = f"it is nested more than {MAX_NESTING} deep"


def read_stream(stream: IO[bytes], name: str, most: int = MAX_FILE_BYTES) -> bytes:
    """Return all of a stream. Raises KitError if that is more than `most` bytes."""
    data = stream.read(most + 1)
    if len(data) > most:
        size = f"{most // MB} MB" if most >= MB else f"{most // 1024} KB"
        raise KitError(f"{name} is larger than the limit of {size}")
    return data


def read_file(path: Path, most: int = MAX_FILE_BYTES) -> bytes:
    """Return a file's bytes. Raises KitError if there are more than `most`."""
    with path.open("rb") as stream:
        return read_stream(stream, str(path), most)


def parse_nested(parse: Callable[[Any], Any], source: str | bytes) -> Any:
    """Return what a parser of JSON or TOML gives. Raises ValueError if it is nested too deeply."""
    try:
        data = parse(source)
    except RecursionError:
        raise ValueError(TOO_DEEP) from None
    level = [data]
    for _ in range(MAX_NESTING + 1):
        below: list[Any] = []
        for value in level:
            if isinstance(value, dict):
                below += value.values()
            elif isinstance(value, list):
                below += value
        if not below:
            return data
        level = below
    raise ValueError(TOO_DEEP)
