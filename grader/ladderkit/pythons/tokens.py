"""Split the source of any Python up to the newest into tokens, which `tokenize` cannot do."""

import re
from dataclasses import dataclass, field

_CLOSER = {"(": ")", "[": "]", "{": "}"}
_TOKEN = re.compile(
    r"""(?P<gap>[ \t\f]+|\\\n|\#[^\n]*)
    |(?P<prefix>(?i:[rbuft]|r[bft]|[bft]r)?)(?P<quote>'''|\"\"\"|'|")
    |\w+|\*\*=?|[-+*/%&|^@<>=!]=|->|(?s:.)""",
    re.VERBOSE,
)


class Unreadable(Exception):
    """Raised for text that no Python could read, as when a string or a bracket is never closed."""


@dataclass
class Token:
    """A word, an operator, a string, or an opening bracket together with what it holds."""

    text: str
    start: int
    end: int
    inside: list["Token"] = field(default_factory=list)  # what a bracket holds
    prefix: str = ""  # of a string, in lower case
    fields: list[list["Token"]] = field(default_factory=list)  # the expressions of an f-string

    @property
    def is_string(self) -> bool:
        return self.text[-1] in "'\""


def read_tokens(text: str) -> list[Token]:
    """Return the tokens outside any bracket. Line ends are tokens; spaces and comments are not."""
    return _read_until(text, 0, ends=(), keeps_line_ends=True)[0]


def _read_until(
    text: str, at: int, ends: tuple[str, ...], keeps_line_ends: bool = False
) -> tuple[list[Token], int]:
    """Return the tokens from `at` up to any of `ends`, and the place of that end."""
    tokens: list[Token] = []
    while match := _TOKEN.match(text, at):
        if match[0] in ends:
            return tokens, at
        token = Token(match[0], at, match.end())
        if match["quote"]:
            token.prefix = match["prefix"].lower()
            token.end = _read_string(text, token, match["quote"])
            token.text = text[at : token.end]
        elif token.text in _CLOSER:
            token.inside, closer = _read_until(text, token.end, (_CLOSER[token.text],))
            token.end = closer + 1
        if not match["gap"] and (keeps_line_ends or token.text != "\n"):
            tokens.append(token)
        at = token.end
    if ends:
        raise Unreadable
    return tokens, at


def _read_string(text: str, string: Token, quote: str) -> int:
    """Return the place where a string ends, and add its fields to its token."""
    at, has_fields = string.end, "f" in string.prefix or "t" in string.prefix
    while not text.startswith(quote, at):
        pair = text[at : at + 2]
        if not pair or (pair[0] == "\n" and len(quote) == 1):
            raise Unreadable
        if has_fields and "r" not in string.prefix and text.startswith("\\N{", at):
            at = max(text.find("}", at), at) + 1
        elif pair[0] == "\\":
            at += 1 if has_fields and pair[1:] in ("{", "}") else 2
        elif has_fields and pair in ("{{", "}}"):
            at += 2
        elif has_fields and pair[0] == "{":
            at = _read_field(text, at + 1, string, quote)
        elif has_fields and pair[0] == "}":
            raise Unreadable
        else:
            at += 1
    return at + len(quote)


def _read_field(text: str, at: int, string: Token, quote: str) -> int:
    """Return where a field such as `{word!r:>{width}}` ends, given the place after its `{`."""
    expression, at = _read_until(text, at, ends=("}", "!", ":"))
    if expression and expression[-1].text == "=":
        expression.pop()
    string.fields.append(expression)
    if text[at] == "!":
        conversion, at = _read_until(text, at + 1, ends=("}", ":"))
        if [token.text for token in conversion] not in (["r"], ["s"], ["a"]):
            raise Unreadable
    while not text.startswith("}", at):
        if at >= len(text) or text.startswith(quote, at):
            raise Unreadable
        at = _read_field(text, at + 1, string, quote) if text[at] == "{" else at + 1
    return at + 1
