"""Lines that are valid Python but seldom what was meant. They are shown only beside a failure."""

import ast
from collections.abc import Collection, Iterable
from dataclasses import dataclass

from ladderkit.diagnosis.code import OwnCode
from ladderkit.diagnosis.slips import expressions, functions
from ladderkit.diagnosis.slips.facts import Facts
from ladderkit.text import visible

MOST_NODES = 10_000  # five times a long solution; nested code is walked once for each level


@dataclass(frozen=True)
class Slip:
    file: str
    line: int
    source: str
    message: str
    is_sure: bool  # otherwise a right program may well have it


def find_slips(code: OwnCode, stubs: Iterable[ast.Module], suspects: Collection[str]) -> list[Slip]:
    """In the suspected files, the surest first."""
    if sum(1 for _ in code.nodes()) > MOST_NODES:
        return []
    facts = Facts(code, stubs)
    slips = [
        Slip(file, line, code.text(file, line), visible(message, 300), is_sure)
        for file, tree in code.trees.items()
        if file in suspects
        for rules in (expressions, functions)
        for line, message, is_sure in rules.slips_in(tree, facts)
    ]
    by_line = {(slip.file, slip.line): slip for slip in sorted(slips, key=lambda s: s.is_sure)}
    return sorted(by_line.values(), key=lambda slip: (not slip.is_sure, slip.file, slip.line))
