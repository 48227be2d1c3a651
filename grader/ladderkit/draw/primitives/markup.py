"""Writes SVG and HTML with the standard library alone, so that a student's zip can draw too."""

import functools
from html import escape

from ladderkit.assignment.locate import PACKAGE


@functools.cache
def asset(name: str) -> str:
    """Return the text of a file in draw/templates."""
    return (PACKAGE / "draw/templates" / name).read_text("utf-8").strip()


def element(tag: str, text: str = "", /, **attributes: object) -> str:
    """Return one HTML or SVG element, with its text and attributes escaped.

    A trailing underscore is dropped from an attribute's name, so `class_` gives `class`.
    """
    named = (f' {key.rstrip("_")}="{escape(str(value))}"' for key, value in attributes.items())
    opening = f"<{tag}{''.join(named)}"
    return f"{opening}>{escape(text)}</{tag}>" if text else f"{opening}/>"
