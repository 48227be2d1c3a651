"""Read stored JSON, and build dataclasses from it or from TOML, naming any key that is wrong."""

import dataclasses
import difflib
import functools
import json
import sys
import types
from pathlib import Path
from typing import Any, Literal, TypeVar, get_args, get_origin, get_type_hints

from ladderkit.errors import KitError
from ladderkit.limits import read_file

T = TypeVar("T")

_KINDS = {str: "text in quotes", bool: "true or false", int: "a whole number", float: "a number"}


def build(cls: type[T], data: Any, where: str = "") -> T:
    """Return a dataclass built from a table. Raises KitError on a bad or missing key.

    `where` is the table's dotted name in its file, for the error's message.
    """
    _expect(isinstance(data, dict), where, "a table", data)
    hints, required = _shape(cls)  # type: ignore[arg-type]
    prefix = f"{where}." if where else ""
    for key in data:
        if key not in hints:
            close = difflib.get_close_matches(key, hints, n=1)
            advice = f"did you mean {close[0]!r}?" if close else f"known: {', '.join(hints)}"
            raise KitError(f"unknown key {prefix + key!r}; {advice}")
    for key in required:
        if key not in data:
            raise KitError(f"the key {prefix + key!r} is missing")
    return cls(**{key: _convert(hints[key], value, prefix + key) for key, value in data.items()})


def read_table(path: Path) -> dict[str, Any] | None:
    """Return the JSON object in a file, or None if the file is absent or damaged."""
    try:
        data = json.loads(read_file(path))
    except (KitError, OSError, ValueError, RecursionError):
        return None
    return data if isinstance(data, dict) else None


def read_record(cls: type[T], path: Path) -> T | None:
    """Return the dataclass that a JSON file holds, or None if the file is absent or damaged."""
    try:
        return build(cls, read_table(path))
    except KitError:
        return None


@functools.cache
def _shape(cls: Any) -> tuple[dict[str, Any], list[str]]:
    """Return a dataclass's type for each field, and the names of the fields with no default."""
    fields = dataclasses.fields(cls)
    missing = dataclasses.MISSING
    required = [f.name for f in fields if f.default is missing and f.default_factory is missing]
    return get_type_hints(cls), required


def _convert(hint: Any, value: Any, where: str) -> Any:
    """Return the value as the type `hint`. Raises KitError if it is of another kind."""
    if hint in _KINDS:
        is_number = type(value) in (int, float) and abs(value) <= sys.float_info.max
        fits = is_number if hint is float else type(value) is hint
        _expect(fits, where, _KINDS[hint], value)
        return value
    origin, args = get_origin(hint), get_args(hint)
    if origin is Literal:
        _expect(value in args, where, " or ".join(map(repr, args)), value)
        return value
    if origin is types.UnionType:  # always `X | None`
        return None if value is None else _convert(args[0], value, where)
    if origin is tuple:
        _expect(isinstance(value, list | tuple), where, "a list", value)
        return tuple(_convert(args[0], v, f"{where}[{n}]") for n, v in enumerate(value, 1))
    if origin is dict:
        _expect(isinstance(value, dict), where, "a table", value)
        return {key: _convert(args[1], item, f"{where}.{key}") for key, item in value.items()}
    return build(hint, value, where)


def _expect(holds: bool, where: str, wanted: str, value: Any) -> None:
    if not holds:
        raise KitError(f"{where or 'the file'} must be {wanted}, not {value!r:.60}")
