"""Set Markdown that anyone may have written as HTML that loads nothing and runs nothing."""

import contextlib
import functools
import re
from collections.abc import Iterator
from typing import Any

import mistune
from markupsafe import Markup, escape

from ladderkit.text import printable

# Past any of these limits a parser can take seconds, and the text is hardly prose.
MOST_SIGNS = 4_000
MOST_LINES = 2_000
_SIGNS = "*_`[]<>|\\"
_LONG_GAP_OR_DEEP_NEST = re.compile(r"[^\S\n]{200}|^(?: *(?:>|[-+*] |\d+[.)] )){12}", re.M)

SHORT_LINE = 50  # characters. A line that ends sooner was not ended by an editor's wrapping.
_FIELD = re.compile(r"[A-Z][\w ]{0,24}:")
_TAG = re.compile(r"<[^>]*>")

# Without these rules HTML, links and images stay as they were typed, address and all.
_LEFT_AS_TEXT = {"raw_html", "block_html", "ref_link", "inline_html"}
_LEFT_AS_TEXT |= {"link", "link_close", "auto_link", "auto_email"}


def as_prose(text: str, form: str = "") -> Markup:
    """Return Markdown as HTML, or as plain text if it is too tangled to set quickly.

    The HTML comments that `form` has are left out. Any other is shown, since it may be an answer.
    """
    text = re.sub(r"\r\n?", "\n", _without_comments_of(form, text))
    text = printable(text.expandtabs(4))
    if not _is_tangled(text):
        with contextlib.suppress(RecursionError):
            # The parser may have decoded an entity into a control character.
            return Markup(printable(str(_markdown()(text))))
    return Markup('<p class="prose">%s</p>') % text


def _comments(text: str) -> Iterator[str]:
    """Yield each HTML comment of a text, with its brackets."""
    for piece in text.split("<!--")[1:]:
        inside, closing, _ = piece.partition("-->")
        if closing:
            yield f"<!--{inside}-->"


def _without_comments_of(form: str, text: str) -> str:
    """Return the text without the comments that the form has, however they have been wrapped."""
    known = [comment.split() for comment in _comments(form)]
    for comment in dict.fromkeys(_comments(text)):
        if comment.split() in known:
            text = text.replace(comment, "")
    return text


def _is_tangled(text: str) -> bool:
    """Say whether a text has more markup, lines or nesting than it is safe to parse."""
    return (
        sum(map(text.count, _SIGNS)) > MOST_SIGNS
        or text.count("\n") > MOST_LINES
        or _LONG_GAP_OR_DEEP_NEST.search(text) is not None
    )


@functools.cache
def _markdown() -> mistune.Markdown:
    """Return a parser of Markdown with tables, and without HTML, links or images."""
    markdown = mistune.create_markdown(renderer=_Renderer(escape=True), plugins=["table"])
    block = markdown.block
    for rules in (block.rules, block.list_rules, block.block_quote_rules, markdown.inline.rules):
        rules[:] = [rule for rule in rules if rule not in _LEFT_AS_TEXT]
    return markdown


class _Renderer(mistune.HTMLRenderer):
    """Writes HTML that fits under a page's own heading, and keeps a form's lines apart."""

    def heading(self, text: str, level: int, **attrs: Any) -> str:
        return super().heading(text, min(level + 1, 6))

    def paragraph(self, text: str) -> str:
        """Return a paragraph that breaks after each short line and before each `Field:`."""
        lines = text.split("\n")
        words = [_TAG.sub("", line) for line in lines]
        for at, line in enumerate(lines[:-1]):
            is_meant = len(words[at]) < SHORT_LINE or _FIELD.match(words[at + 1])
            if is_meant and not line.endswith("<br />"):
                lines[at] += "<br />"
        return super().paragraph("\n".join(lines))

    def block_code(self, code: str, info: str | None = None) -> str:
        """Return a block of code. Words after its fence are shown, unless they name a language."""
        said = f"{info}\n" if info and " " in info.strip() else ""
        return f"<pre>{escape(said + code)}</pre>\n"

    # A list can hand the HTML that ends it to the parser, whatever rules are in force.
    def block_html(self, html: str) -> str:
        return f'<p class="prose">{escape(html.strip())}</p>\n'
