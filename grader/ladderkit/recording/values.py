"""Put recorded values into words."""

import ast

from ladderkit.recording.events import Event, Thing, Value
from ladderkit.text import visible

ITEMS_SHOWN = 8
_BRACKETS = {"list": "[{}]", "tuple": "({})", "set": "{{{}}}", "dict": "{{{}}}"}
_MISSING = object()


def describe(value: Value, depth: int = 2, most: int = ITEMS_SHOWN) -> str:
    """Write a value much as Python does, but an object as `Location('cat')` or by its attributes.

    It goes `depth` levels deep, and shows at most `most` items of each collection.
    """
    if not isinstance(value, Thing):
        return ascii(value)
    contents, inner = value.contents, depth - 1
    if contents.shape == "closed":
        return f"<{visible(value.kind, 40)}>"
    if contents.shape == "fields":
        return _describe_object(value, depth, most)
    if not contents.length:
        return "set()" if value.kind == "set" else _bracketed(value, [])
    if depth <= 0:
        return _bracketed(value, ["..."])
    parts = [describe(item, inner, most) for item in value.items]
    if value.kind.endswith("set"):
        parts.sort()
    parts += [f"{describe(k, inner, most)}: {describe(v, inner, most)}" for k, v in value.pairs]
    shown = parts[:most]
    hidden = contents.length - len(shown)
    if hidden > 0:
        shown.append(f"... {hidden:,} more")
    return _bracketed(value, shown)


def _bracketed(thing: Thing, parts: list[str]) -> str:
    inside = "{{{}}}" if thing.contents.shape == "pairs" else "[{}]"
    text = ", ".join(parts)
    if thing.kind == "tuple" and thing.contents.length == 1:
        text += ","
    if thing.kind in _BRACKETS:
        return _BRACKETS[thing.kind].format(text)
    return f"{visible(thing.kind, 40)}({inside.format(text)})"


def _describe_object(thing: Thing, depth: int, most: int) -> str:
    kind = visible(thing.kind, 40)
    if (word := own_word(thing)) is not None:
        return f"{kind}({word!a})"
    if (array := as_array(thing)) is not None:
        return f"{kind}({describe(array, depth, most)})"
    return f"{kind}({state_of(thing, depth - 1, most) if depth > 0 else '...'})"


def state_of(thing: Thing, depth: int = 1, most: int = ITEMS_SHOWN) -> str:
    """Write an object's attributes as `name=value`, with commas between."""
    fields = thing.fields.items()
    return ", ".join(f"{visible(name, 40)}={describe(v, depth, most)}" for name, v in fields)


def as_array(thing: Thing) -> Thing | None:
    """Return the list inside an object that is only a private list, as a fixed array is."""
    match list(thing.fields.items()):
        case [(name, Thing(kind="list") as array)] if name.startswith(f"_{thing.kind}__"):
            return array
    return None


def own_word(thing: Thing) -> str | None:
    """Return the string that an object stands for, if it has one.

    That is in the attribute where its class keeps the string that an object is made from. If no
    such attribute was seen, it is in `word` or `_word`.
    """
    name = thing.recording.word_fields.get(thing.kind)
    fields = thing.fields
    word = fields.get(name) if name else fields.get("word", fields.get("_word"))
    return word if isinstance(word, str) else None


def word_of(value: Value) -> str | None:
    """Return a string itself, or the string that an object stands for, or else None."""
    if isinstance(value, Thing):
        return own_word(value)
    return value if type(value) is str else None


def value_of(node: ast.expr, event: Event) -> object:
    """Return the recorded value of a name, an attribute or an item. Test it with `is_known`."""
    match node:
        case ast.Name(id=name):
            return event.variables.get(name, _MISSING)
        case ast.Constant(value=str() | int() as constant):
            return constant
        case ast.Attribute(value=owner, attr=name):
            thing = value_of(owner, event)
            if isinstance(thing, Thing):
                return thing.fields.get(field_name(thing, name), _MISSING)
        case ast.Subscript(value=owner, slice=index):
            thing, at = value_of(owner, event), value_of(index, event)
            items = thing.items if isinstance(thing, Thing) else []
            return items[at] if type(at) is int and 0 <= at < len(items) else _MISSING
    return _MISSING


def field_name(thing: Thing, attribute: str) -> str:
    """Return the name under which an object keeps an attribute, which differs for a `__name`."""
    return f"_{thing.kind}{attribute}" if attribute.startswith("__") else attribute


def is_known(value: object) -> bool:
    """Say whether `value_of` found a value."""
    return value is not _MISSING
