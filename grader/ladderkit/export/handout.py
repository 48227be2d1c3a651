"""Keep the figures in a handout equal to those in assignment.toml.

A block between `<!-- NAME -->` and `<!-- /NAME -->` is rewritten from templates/NAME.md. A
`sample` block is the instructor's own text, and is dropped from a zip that has no sample.
"""

import re
from pathlib import Path

import jinja2

from ladderkit.assignment.kit import Assignment, read_part
from ladderkit.export.manifest import HANDOUT

_BLOCK = re.compile(r"(<!-- (scoring|style|limits|sample) -->\n)(.*?)(<!-- /\2 -->\n)", re.DOTALL)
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
