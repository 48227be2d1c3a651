"""Makes the handout into one HTML page, with its pictures drawn, that needs no other file."""

import base64
import mimetypes
import re
from html import escape, unescape
from pathlib import Path
from string import Template
from urllib.parse import unquote

import mistune

from ladderkit.assignment.kit import Assignment
from ladderkit.draw.players.searches import still_picture
from ladderkit.draw.primitives.markup import element
from ladderkit.errors import KitError
from ladderkit.export.handout import released_handout
from ladderkit.judge.hooks import Trial, load_rules
from ladderkit.limits import read_file

_TEMPLATE = Path(__file__).with_name("templates") / "handout.html"
_PICTURE_BLOCK = re.compile(r"^(<!-- picture [^>]*-->\n)(.*?)^<!-- /picture -->$", re.S | re.M)
_PICTURE = re.compile(r"<!-- picture (graph|links) from (\w+) to (\w+) in ([\w ]+) -->")
_COMMENT = re.compile(r"<!--.*?-->", re.S)
_CAPTIONS = {
    "graph": "Each line joins two neighbors. A row's number is its distance from {start}.",
    "links": "Each arrow is a back-link. The thick ones lead from {goal} back to {start}.",
}


def handout_page(assignment: Assignment, sample: bool = True) -> bytes:
    """Return the content of HANDOUT.html, with the course's own settings."""
    can_draw = load_rules(assignment).follow is not None
    text = _PICTURE_BLOCK.sub(
        r"\n\1\n" if can_draw else r"\2", released_handout(assignment, sample)
    )
    renderer = _Renderer(assignment)
    body = str(mistune.create_markdown(renderer=renderer, plugins=["table"])(text))
    body = body.replace("<table>", '<div class="wide"><table>')
    body = body.replace("</table>", "</table></div>")
    page = Template(_TEMPLATE.read_text("utf-8"))
    title, contents = escape(assignment.settings.title), " ".join(renderer.contents)
    body = body.replace("<h2", f"<nav>{contents}</nav>\n<h2", 1)
    return page.substitute(title=title, body=body).encode()


class _Renderer(mistune.HTMLRenderer):
    """Gives headings anchors, draws pictures, drops comments, and shows other HTML as text."""

    def __init__(self, assignment: Assignment) -> None:
        super().__init__()
        self._assignment = assignment
        self.contents: list[str] = []  # a link to each second-level heading

    def heading(self, text: str, level: int, **_: object) -> str:
        words = unescape(re.sub(r"<[^>]*>", "", text))
        anchor = re.sub(r"[^\w -]", "", words.lower()).replace(" ", "-")
        if level == 2:
            self.contents.append(element("a", words, href=f"#{anchor}"))
        return f'<h{level} id="{anchor}">{text}</h{level}>\n'

    def inline_html(self, html: str) -> str:
        return escape(_COMMENT.sub("", html))

    def block_html(self, html: str) -> str:
        if html.startswith("<!-- picture "):
            return self._picture(html.strip())
        rest = self.inline_html(html).strip()
        return f"<p>{rest}</p>\n" if rest else ""

    def image(self, text: str, url: str, title: str | None = None) -> str:
        """Return HTML that embeds an image from the starter, or that links to any other."""
        path = (self._assignment.starter / unquote(url)).resolve()
        kind = mimetypes.guess_type(path.name)[0] or ""
        is_the_starters = path.is_relative_to(self._assignment.starter.resolve()) and path.is_file()
        if not (is_the_starters and kind.startswith("image/")):
            return self.link(text or escape(url), url, title)
        address = f"data:{kind};base64,{base64.b64encode(read_file(path)).decode()}"
        return element("img", src=address, alt=unescape(text))

    def _picture(self, comment: str) -> str:
        """Return the figure that a `<!-- picture ... -->` comment asks for."""
        rules, asked = load_rules(self._assignment), _PICTURE.fullmatch(comment)
        if not asked or not rules.follow:
            raise KitError(
                f"HANDOUT.md has {comment:.80}. A picture is `<!-- picture graph from START to "
                "GOAL in WORD WORD ... -->`, or the same with `links`. It needs a closing "
                "`<!-- /picture -->`"
            )
        kind, start, goal, words = asked.groups()
        graph = rules.graph_of(Trial(tuple(words.split()), ((start, goal),)))
        canvas = still_picture(graph, start, goal, with_links=kind == "links")
        caption = _CAPTIONS[kind].format(start=start, goal=goal)
        image = element("img", src=canvas.uri(), alt=caption, width=canvas.width)
        return f"<figure>{image}{element('figcaption', caption)}</figure>\n"
