"""Keep the figures in a handout equal to those in assignment.toml.

A block between `<!-- NAME -->` and `<!-- /NAME -->` is rewritten from templates/NAME.md. A
`sample` block is the instructor's own text, and is dropped from a zip that has no sample. So is
a `group NAME ...` block, once none of its groups is enabled.
"""

import re
from collections.abc import Iterator
from pathlib import Path

import jinja2

from ladderkit.assignment.kit import Assignment, read_part
from ladderkit.export.manifest import HANDOUT
from ladderkit.staff_files import staff_text

_BLOCK = re.compile(r"(<!-- (worth|scoring|style|limits|sample) -->\n)(.*?)(<!-- /\2 -->\n)", re.S)
_GROUPS = re.compile(rb"<!-- group ([^>]+) -->\r?\n(.*?)<!-- /group \1 -->(?:\r?\n|\Z)", re.S)
_TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(Path(__file__).with_name("templates")),
    undefined=jinja2.StrictUndefined,
    finalize=lambda value: f"{value:g}" if isinstance(value, float) else value,
    trim_blocks=True,
    keep_trailing_newline=True,
)


def written_handout(assignment: Assignment) -> str:
    """Return the starter's handout, as the course wrote it."""
    path = assignment.starter / HANDOUT
    return staff_text(read_part(path), str(path))


def current_handout(assignment: Assignment, sample: bool = True) -> str:
    """Return the handout with its generated blocks written afresh."""

    def rewritten(block: re.Match[str]) -> str:
        opening, name, _, closing = block.groups()
        if name == "sample":
            return block[0] if sample else ""
        return opening + _generated(name, assignment) + closing

    return _BLOCK.sub(rewritten, written_handout(assignment))


def released_handout(assignment: Assignment, sample: bool = True) -> str:
    """Return the handout as students get it, without the text on what they do not get."""
    text = current_handout(assignment, sample and assignment.has_rules("sample"))
    return for_enabled_groups(text.encode(), assignment).decode()


def lost_lines(assignment: Assignment, stock: str) -> Iterator[tuple[str, str]]:
    """Yield each line of the course's own that a generated block replaces, after that block's name.

    A line is not the course's if `stock` has it, or if only its figures differ from the new text.
    """
    for _, name, text, _ in _BLOCK.findall(written_handout(assignment)):
        if name != "sample":
            known = set(map(_without_figures, (stock + _generated(name, assignment)).splitlines()))
            lines = filter(str.strip, text.splitlines())
            yield from ((name, line) for line in lines if _without_figures(line) not in known)


def _without_figures(line: str) -> str:
    return re.sub(r"\d+(\.\d+)?", "0", line.strip())


def _generated(name: str, assignment: Assignment) -> str:
    return _TEMPLATES.get_template(f"{name}.md").render(s=assignment.settings)


def for_enabled_groups(text: bytes, assignment: Assignment) -> bytes:
    """Return the text without its `group` markers, or any block whose groups are all off."""

    def kept(block: re.Match[bytes]) -> bytes:
        is_off = assignment.disabled.issuperset(block[1].decode(errors="replace").split())
        return b"" if is_off else for_enabled_groups(block[2], assignment)

    return _GROUPS.sub(kept, text)


def still_named(handout: bytes, assignment: Assignment) -> list[str]:
    """Return the files that were left out with their group, but that the handout still names."""
    return sorted(name for name in assignment.dropped_files if name.encode() in handout)
