"""Upgrade an assignment.toml key by key, keeping the course's layout and comments."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

import tomlkit

from ladderkit.assignment.settings import checked_settings
from ladderkit.authoring.unused_settings import Key, UnusedSetting
from ladderkit.errors import KitError
from ladderkit.staff_files import parse_toml

_ABSENT = object()


class _SettingChange(NamedTuple):
    """One key whose value the stock has changed, with `_ABSENT` where there is none."""

    key: Key
    old: Any
    new: Any


def merge_settings(origin: str, course: str, stock: str) -> tuple[str, bool]:
    """Return the course's settings with the stock's changes, and whether it has them all.

    A change is left out if the course has changed the same key, or if it would make the settings
    invalid. A table that the course has deleted stays so, and that is no clash.
    """
    own, theirs = parse_toml(course), tomlkit.parse(stock)
    wanted, is_whole = [], True
    for change in _changes(parse_toml(origin), parse_toml(stock), ()):
        if _find(own, change.key[:-1]) is _ABSENT:
            continue
        now = _find(own, change.key)
        if now == change.old:
            wanted.append(change.key)
        elif now is not _ABSENT and now != change.new:
            is_whole = False

    def with_keys(keys: Sequence[Key]) -> str:
        document = tomlkit.parse(course)
        for key in keys:
            _put(document, key, _find(theirs, key))
        return tomlkit.dumps(document)

    taken = wanted if _is_valid(with_keys, wanted) else []
    for key in wanted[len(taken) :]:
        if _is_valid(with_keys, [*taken, key]):
            taken.append(key)
    return with_keys(taken), is_whole and len(taken) == len(wanted)


def switched_off(text: str, unused: UnusedSetting) -> str:
    """Return the settings with one that does nothing moved into a comment at the top."""
    document = tomlkit.parse(text)
    value = tomlkit.item(_find(document, unused.key))
    written = f"{unused.name} = {value.as_string()} {value.trivia.comment}".strip()
    _put(document, unused.key, _ABSENT)
    note = f"Switched off by `ladderkit upgrade`, since {unused.why}:\n{written}"
    return "".join(f"# {line}\n" for line in note.split("\n")) + tomlkit.dumps(document)


def _changes(old: Any, new: Any, key: Key) -> Iterator[_SettingChange]:
    """Yield each difference between two values, looking inside tables and the list of groups."""
    if key == ("groups",):
        old, new = ({group["name"]: group for group in groups} for groups in (old, new))
    if isinstance(old, dict) and isinstance(new, dict):
        for name in old | new:
            yield from _changes(old.get(name, _ABSENT), new.get(name, _ABSENT), (*key, name))
    elif old != new:
        yield _SettingChange(key, old, new)


def _place(holder: Any, name: str) -> Any:
    """Return the key or index under which a table or a list has this name, or else None."""
    if isinstance(holder, dict):
        return name if name in holder else None
    if isinstance(holder, list):
        names = [item.get("name") if isinstance(item, dict) else item for item in holder]
        return names.index(name) if name in names else None
    return None


def _find(value: Any, key: Key) -> Any:
    for name in key:
        if (place := _place(value, name)) is None:
            return _ABSENT
        value = value[place]
    return value


def _put(document: Any, key: Key, value: Any) -> None:
    holder = _find(document, key[:-1])
    place = _place(holder, key[-1])
    if value is _ABSENT:
        del holder[place]
    elif isinstance(holder, list):
        holder.append(value)
    else:
        holder[key[-1]] = value


def _is_valid(with_keys: Callable[[Sequence[Key]], str], keys: Sequence[Key]) -> bool:
    """Say whether these keys can be set in the course's tables, and leave the settings sound."""
    try:
        checked_settings(parse_toml(with_keys(keys)))
    except (KitError, ValueError, TypeError):
        return False
    return True
