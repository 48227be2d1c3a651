"""Find lines that are valid Python but seldom what was meant.

Such a line is only a suspicion. It is shown, as a slip, when the program does better on the failing
input with the line mended.
"""

import ast
import copy
import warnings
from collections.abc import Iterator

from ladderkit.diagnosis.code import OwnCode
from ladderkit.diagnosis.slips import expressions, functions
from ladderkit.diagnosis.slips.facts import Facts, Mend, Suspicion
from ladderkit.recording.events import Recording

MOST_NODES = 10_000  # five times a long solution; nested code is walked once for each level


def suspicions(code: OwnCode, recording: Recording) -> Iterator[tuple[str, Suspicion]]:
    """Yield what looks odd in the code that the recorded run went through, each with its file."""
    if sum(1 for _ in code.nodes()) > MOST_NODES:
        return
    facts = Facts(code, recording)
    for file, tree in code.trees.items():
        if any(event.file == file for event in recording.events):
            found = [*expressions.suspicions(file, tree, facts)]
            found += functions.suspicions(file, tree, facts)
            yield from ((file, one) for one in sorted(found, key=lambda one: one.line))


def mended(tree: ast.Module, mend: Mend) -> bytes:
    """Return a file's source with each node of the mend replaced. It is run, but never shown."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        # deepcopy takes what its memo holds for a node as that node's copy.
        memo = {id(node): _parsed(text, node) for node, text in mend.items()}
    return ast.unparse(copy.deepcopy(tree, memo)).encode()


def _parsed(text: str, old: ast.AST) -> ast.AST:
    if isinstance(old, ast.expr):
        return ast.parse(f"({text})", mode="eval").body
    return ast.If(ast.Constant(True), ast.parse(text).body, [])  # one node for several statements
