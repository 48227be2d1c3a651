"""Write the first message: one failure, on its smallest input, with the lines behind it."""

import textwrap
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple

from ladderkit.diagnosis import causes
from ladderkit.diagnosis.clues import Clue
from ladderkit.diagnosis.stderr import StackFrame
from ladderkit.judge.results import CaseResult, Counterexample, Result, usual_traits
from ladderkit.text import counted, printable, visible

WIDTH = 88
SHORT_LINE = 12  # a line of output so short, such as a word, is shown before the first wrong one
_FOR_ONE_LINE = "Work out by hand what that line should do, and what should run before it."
_FOR_SEVERAL = "Work those lines out by hand. Which value is first not as you meant it?"
# What is left out first where there is too little room: the greatest first. 0 is always shown.
_SPARE_CLUES = (0, 0, 2, 4)
_SPARE_COMMAND, _SPARE_OUTPUT, _SPARE_CASE = 3, 5, 6


class Part(NamedTuple):
    """A paragraph of a message."""

    text: str
    kind: Literal["prose", "code", "paste"] = "prose"
    spare: int = 0


@dataclass(frozen=True)
class FirstMessage:
    """What to do first, and why."""

    headline: str
    parts: tuple[Part, ...]

    def text(self, most_lines: int | None = None) -> str:
        """Return the message as plain text, with the least needed parts left out to make it fit."""
        for spare in sorted({0, *(part.spare for part in self.parts)}, reverse=True):
            paragraphs = [_plain(part) for part in self.parts if part.spare <= spare]
            lines = "\n".join([wrapped(self.headline, 0), *paragraphs]).split("\n")
            if most_lines is None or len(lines) <= most_lines:
                return "\n".join(lines)
        return "\n".join([*lines[: (most_lines or 1) - 1], "  ..."])


def _plain(part: Part) -> str:
    if part.kind == "paste":
        return part.text
    return wrapped(part.text, 4 if part.kind == "code" else 2)


def wrapped(text: str, spaces: int = 2) -> str:
    """Wrap each line to WIDTH. A continuation keeps the line's own indent, or else gets two."""
    margin = " " * spaces
    return "\n".join(
        textwrap.fill(
            line,
            WIDTH,
            initial_indent=margin,
            subsequent_indent=margin + " " * (len(line) - len(line.lstrip()) or 2),
            break_on_hyphens=False,
        )
        for line in text.split("\n")
    )


def first_to_fix(result: Result) -> CaseResult | None:
    """Return the failure to fix first, if any. Extra credit that was never begun is not one."""
    return next((case for case in result.failures() if case.is_to_fix), None)


def first_message(result: Result, replay: str = "") -> FirstMessage | None:
    """Return the first thing to fix, if any. `replay` is the command that shows a named case."""
    lead, example = first_to_fix(result), result.counterexample
    if lead and not (example and lead.extra_credit):
        headline = f"{_opening(lead, result)}: {lead.summary}"
        parts = list(_failure(lead, result, replay))
    elif example:
        headline = (
            "The required cases pass, but a freshly drawn puzzle does not. Hidden ones may not."
        )
        parts = [*_example(example, result), *_clues(result, "")]
    elif result.style:
        is_fatal = any(change.reason == "all-or-nothing" for change in result.adjustments)
        price = f"makes the score 0 of {result.max_score:g}" if is_fatal else "costs points"
        headline = f"Fix this first: the style check fails, which {price}"
        found = enumerate(result.style[: len(_SPARE_CLUES)])
        parts = [Part(f"{f.file} line {f.line}: {f.message}", spare=n) for n, f in found]
    else:
        return None
    if example:
        parts.append(Part(f"Run it: {example.command}", spare=_SPARE_COMMAND))
    safe = (part._replace(text=printable(part.text)) for part in parts if part.text)
    return FirstMessage(printable(headline), tuple(safe))


def _opening(lead: CaseResult, result: Result) -> str:
    if lead.cause == causes.NOT_WRITTEN.name and result.public_only:
        return "Next step"
    return "For extra credit" if lead.extra_credit else "Fix this first"


def _failure(lead: CaseResult, result: Result, replay: str) -> Iterator[Part]:
    """Yield the smallest input that shows a failed case, and then the lines behind it."""
    example = result.counterexample
    yield from _example(example, result) if example else _case(lead, result)
    # A slow program has a trail only where that says more than the hint does.
    yield from _clues(result, "" if result.trail and lead.verdict == "timeout" else lead.hint)
    if replay and not (example or lead.has("never-searched")):
        yield Part(f"To see the case in full: {replay} {lead.name}", spare=_SPARE_CASE)


def _case(case: CaseResult, result: Result) -> Iterator[Part]:
    if case.calls:
        yield Part("To repeat it, paste this into Python, in your folder:")
        yield Part(case.calls, "paste")
    elif not case.has("never-searched"):
        yield Part(f"Case {case.name} ({case.verdict})")
    yield from _said(case.message, result)
    if not (case.calls or case.has("says-no-path")):
        yield Part(_first_difference(case.diff), "code")


def _example(example: Counterexample, result: Result) -> Iterator[Part]:
    title = f"A puzzle of only {counted(example.words, 'word')}"
    if example.pairs:
        asked = ", and then ".join(f"{start} to {goal}" for start, goal in example.pairs)
        yield Part(f"{title} shows it: {asked}, with the list {' '.join(example.listed)}.")
    else:  # a result of an early release has only the files
        given = (text for name, text in example.files.items() if not name.endswith(".out"))
        yield Part(f"{title} shows it: {' / '.join(' '.join(given).split())}")
    yield from _said(example.message, result)
    if "says-no-path" not in usual_traits(example.cause):
        yield Part(_first_difference(example.diff), "code", _SPARE_OUTPUT)
    yield from _said(example.steps, result)


def _said(message: str, result: Result) -> Iterator[Part]:
    """Yield each line of a message. An indented one quotes code, and gives way to any clues."""
    for line in message.split("\n"):
        if not line.startswith("  "):
            yield Part(line)
        elif not (result.trail or result.slips):
            yield Part(line.strip(), "code")


def _first_difference(diff: str) -> str:
    """Return two lines, with what was expected and what was printed from where a diff begins."""
    lines = diff.split("\n")[3:]  # after its headings
    changed = next((at for at, line in enumerate(lines) if line[:1] in ("-", "+")), None)
    if changed is None:
        return ""
    while changed and len(lines[changed - 1]) <= SHORT_LINE:
        changed -= 1
    sides = []
    for title, other in (("expected:", "+"), ("yours:   ", "-")):
        own = [line[1:] for line in lines[changed:] if line[:1] not in (other, "@", ".")]
        # What follows the last difference is the same on both sides.
        while own and len(own[-1]) > SHORT_LINE and lines[-1] == f" {own[-1]}":
            own.pop()
        if not own and lines[-1] == "...":  # the diff was cut short before it came to this side
            continue
        text = f"{title} {' / '.join(own) or '(nothing)'}"
        sides.append(text if len(text) <= WIDTH - 4 else f"{text[: WIDTH - 8]} ...")
    return "\n".join(sides)


def _clues(result: Result, hint: str) -> Iterator[Part]:
    """Yield each line that is behind the failure, and then one thing to try."""
    odd_lines = [odd for odd in result.slips if odd.is_sure]
    for odd in odd_lines:
        yield Part("Look at this line:")
        yield Part(_quoted(odd), "code")
        yield Part(visible(odd.message, 300))
    for clue, spare in zip(result.trail, _SPARE_CLUES[len(odd_lines) :], strict=False):
        yield Part(clue.message, spare=0 if clue.advice else spare)
        yield Part(_quoted(clue), "code", 0 if clue.advice else spare)
    advice = hint or next((clue.advice for clue in result.trail if clue.advice), "")
    if result.trail and not advice:  # nothing points to one of the lines more than to another
        advice = _FOR_ONE_LINE if len(result.trail) == 1 else _FOR_SEVERAL
    if advice and not odd_lines:
        yield Part(f"Try this: {advice}")


def _quoted(clue: Clue) -> str:
    return f"{StackFrame(clue.file, clue.line, clue.function)}: {clue.source}"
