"""SVG and HTML from the standard library alone, so that a student's zip can draw too."""

import functools
from html import escape

from ladderkit.assignment.locate import PACKAGE


@functools.cache
def asset(name: str) -> str:
    return (PACKAGE / "draw/templates" / name).read_text("utf-8").strip()


def element(tag: str, text: str = "", /, **attributes: object) -> str:
    """One element. Its text and attributes are escaped, so words stay text."""
    named = (f' {key.rstrip("_")}="{escape(str(value))}"' for key, value in attributes.items())
    return f"<{tag}{''.join(named)}" + (f">{escape(text)}</{tag}>" if text else "/>")
