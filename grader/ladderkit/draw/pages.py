"""Turn notebooks that have been run into pages that need no kernel and no network.

nbconvert's templates load scripts from the network and have one theme, so these are the kit's own.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import mistune
import pygments
from jinja2 import Environment, PackageLoader, StrictUndefined
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

INDEX = "index.html"

_TEMPLATES = Environment(
    loader=PackageLoader("ladderkit.draw"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


@dataclass(frozen=True)
class Page:
    """One notebook, as the page templates see it."""

    name: str  # of the HTML file
    title: str
    opening: list[str]  # the paragraphs of the first cell, below the title, in Markdown
    cells: list[Any]


def _page(stem: str, cells: list[Any]) -> Page:
    """Return a notebook's page, titled by its opening heading or else by its file's name."""
    first = cells[0].source if cells else ""
    title, *opening = first.split("\n\n") if first.startswith("# ") else [stem]
    return Page(f"{stem}.html", title.removeprefix("# "), opening, cells)


def _highlight(source: str) -> str:
    return pygments.highlight(source, PythonLexer(), HtmlFormatter())


def site_pages(notebooks: Mapping[str, Any]) -> dict[str, str]:
    """Return the HTML of a page for each notebook, and of an index, by file name."""
    pages = [_page(name.removesuffix(".ipynb"), book.cells) for name, book in notebooks.items()]
    filters = {"markdown": mistune.html, "highlight": _highlight}
    texts = {INDEX: render("index.html", pages=pages, **filters)}
    for page, following in zip(pages, [*pages[1:], None], strict=True):
        texts[page.name] = render("page.html", page=page, following=following, **filters)
    return texts


def render(template: str, **values: object) -> str:
    """Return the text of a template in draw/templates, filled in with these values."""
    return _TEMPLATES.get_template(template).render(values)
