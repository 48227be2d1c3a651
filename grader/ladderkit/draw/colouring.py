"""Colour Python source, even if it does not parse, with the standard library alone."""

import builtins
import html
import keyword
import re

# Only what every version of Python has, so that a page is the same wherever it is written.
_BUILT_IN = """
    abs all any bool chr dict enumerate filter float frozenset getattr hasattr hash id input int
    isinstance iter len list map max min next object open ord print range repr reversed round set
    sorted str sum super tuple type zip
"""
_BUILT_IN_NAMES = frozenset(_BUILT_IN.split())
_TOKEN = re.compile(
    r"""  (?P<comment> \#[^\n]* )
        | (?P<string> [rRbBfFuU]{0,2}
            (?: (?P<long> "{3}|'{3}) (?:\\.|(?!(?P=long)).)* (?P=long)?
              | (?P<short> ["']) (?:\\.|(?!(?P=short))[^\n])* (?P=short)? ) )
        | (?P<number> \d[\w.]* )
        | (?P<soft> ^[ ]* (?:match|case) (?=[ ][^\n]*:$) )
        | (?P<name> (?:(?:def|class)[ ]+ | [.@])? \w+ )
        | [ ]+
        | .
    """,
    re.S | re.M | re.X,
)
# The classes that a page colours: comment, string, digits, keyword, defined name and built-in.
_CLASSES = {"comment": "c", "string": "s", "number": "d"}


def coloured_lines(source: str) -> list[str]:
    """Return the HTML of each line. No element runs over the end of a line."""
    return "".join(map(_coloured, _TOKEN.finditer(source))).split("\n")


def _coloured(token: re.Match[str]) -> str:
    text, kind = token[0], token.lastgroup or ""
    if kind == "soft":
        word = text.lstrip()
        return text.removesuffix(word) + _span("k", word)
    if kind != "name":
        return _span(_CLASSES.get(kind, ""), text)
    first, space, defined = text.partition(" ")
    if defined:
        return _span("k", first) + space + _span("f", defined)
    return _span(_class_of_name(text), text)


def _class_of_name(name: str) -> str:
    if keyword.iskeyword(name):
        return "k"
    if name in _BUILT_IN_NAMES or (name.endswith("Error") and hasattr(builtins, name)):
        return "b"
    return "f" if name.startswith("@") else ""


def _span(name: str, text: str) -> str:
    escaped = html.escape(text, quote=False)
    if not name:
        return escaped
    return "\n".join(f'<span class="{name}">{line}</span>' for line in escaped.split("\n"))
