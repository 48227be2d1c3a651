"""Keep the figures in a handout equal to those in assignment.toml.

A block between `<!-- NAME -->` and `<!-- /NAME -->` is rewritten from templates/NAME.md. A
`sample` block is the instructor's own text, and is dropped from a zip that has no sample. So is
a `group NAME ...` block, once none of its groups is enabled.
"""

import re
from pathlib import Path

import jinja2

from ladderkit.assignment.kit import Assignment, read_part
from ladderkit.export.manifest import HANDOUT

_BLOCK = re.compile(r"(<!-- (worth|scoring|style|limits|sample) -->\n)(.*?)(<!-- /\2 -->\n)", re.S)
_GROUPS = re.compile(rb"<!-- group ([^>]+) -->\r?\n(.*?)<!-- /group \1 -->(?:\r?\n|\Z)", re.S)
_TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(Path(__file__).with_name("templates")),
    undefined=jinja2.StrictUndefined,
    finalize=lambda value: f"{value:g}" if isinstance(value, float) else value,
    trim_blocks=True,
    keep_trailing_newline=True,
)


def current_handout(assignment: Assignment, sample: bool = True) -> str:
    def rewritten(block: re.Match[str]) -> str:
        opening, name, _, closing = block.groups()
        if name == "sample":
            return block[0] if sample else ""
        return (
            opening + _TEMPLATES.get_template(f"{name}.md").render(s=assignment.settings) + closing
        )

    text = read_part(assignment.starter / HANDOUT).decode("utf-8-sig", "replace")
    return _BLOCK.sub(rewritten, text.replace("\r\n", "\n"))


def for_enabled_groups(text: bytes, assignment: Assignment) -> bytes:
    def kept(block: re.Match[bytes]) -> bytes:
        is_off = assignment.disabled.issuperset(block[1].decode(errors="replace").split())
        return b"" if is_off else for_enabled_groups(block[2], assignment)

    return _GROUPS.sub(kept, text)


def still_named(handout: bytes, assignment: Assignment) -> list[str]:
    """Files that were left out with their group, in a handout that has no block around them."""
    return sorted(name for name in assignment.dropped_files if name.encode() in handout)
