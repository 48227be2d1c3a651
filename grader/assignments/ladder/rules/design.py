"""Remark on code that does not use nodes and a deque, as the handout asks. No points are lost."""

import ast
from collections.abc import Iterator, Sequence

from ladderkit.rules import Remark, Source

NO_DEQUE = Remark(
    "the handout asks for a queue that is a collections.deque, and ladder.py makes none. The "
    "cases take no points for that, but your instructor is told.",
    "ladder.py searches without a deque for its queue",
)
NO_NODES = Remark(
    "the handout asks you to mark and link the nodes (visited, ancestor), and ladder.py does "
    "not. The cases take no points for that, but your instructor is told.",
    "ladder.py searches without marking or linking nodes",
)


def remarks(sources: Sequence[Source]) -> Iterator[Remark]:
    """Yield a remark if the code makes no deque, and another if it marks or links no node."""
    nodes = [node for source in sources for node in ast.walk(source.tree)]
    imports = [node for node in nodes if isinstance(node, ast.alias)]
    deque_names = {"deque"} | {alias.asname for alias in imports if alias.name == "deque"}
    called = [node.func for node in nodes if isinstance(node, ast.Call)]
    called += [base for node in nodes if isinstance(node, ast.ClassDef) for base in node.bases]
    if deque_names.isdisjoint(map(_last_name, called)):
        yield NO_DEQUE
    if not any(map(_touches_a_node, nodes)):
        yield NO_NODES


def _last_name(node: ast.expr) -> str:
    """Return the name that an expression ends in: `deque` for `collections.deque[str]`."""
    named = node.value if isinstance(node, ast.Subscript) else node
    return str(getattr(named, "id", "") or getattr(named, "attr", ""))


def _touches_a_node(node: ast.AST) -> bool:
    """Say whether this piece of code uses a node's marks, under the starter's names or others."""
    match node:
        case ast.Attribute(value=ast.Name(id="self")):
            return False
        case ast.Attribute(attr="ancestor" | "visited") | ast.Attribute(ctx=ast.Store()):
            return True
        case ast.Call(func=ast.Name(id=name)) if name.endswith("Node"):
            return len(node.args) + len(node.keywords) > 1  # made with its link
    return False
