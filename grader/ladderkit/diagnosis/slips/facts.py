"""What the rules need to know of the whole program."""

import ast
from collections.abc import Iterable, Iterator

from ladderkit.diagnosis.code import Function, OwnCode, nodes_of

Found = Iterator[tuple[int, str, bool]]  # a line, what is odd about it, and whether that is sure

_SCOPES = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef, ast.Lambda)


class Facts:
    def __init__(self, code: OwnCode, stubs: Iterable[ast.Module]) -> None:
        nodes = [node for _, node in code.nodes()]
        self.parents = {child: node for node in nodes for child in ast.iter_child_nodes(node)}
        self.classes = {node.name for node in nodes if isinstance(node, ast.ClassDef)}
        self.functions = [node for node in nodes if isinstance(node, Function)]
        self.calls = [node for node in nodes if isinstance(node, ast.Call)]
        self.called = {last_name(call.func) for call in self.calls}
        self.called_for_a_value = {last_name(c.func) for c in self.calls if self.is_used(c)}
        attributes = [node for node in nodes if isinstance(node, ast.Attribute)]
        self.stored = {node.attr for node in attributes if isinstance(node.ctx, ast.Store)}
        self.read = {node.attr for node in attributes if isinstance(node.ctx, ast.Load)}
        self.first_read = sorted(self.read)[:100]  # each is compared with every unread name
        names = [node for node in nodes if isinstance(node, ast.Name)]
        self.names_read = {node.id for node in names if isinstance(node.ctx, ast.Load)}
        self.variables = {node.id for node in names if isinstance(node.ctx, ast.Store)}
        self.variables |= {node.arg for node in nodes if isinstance(node, ast.arg)}
        plain = [function for function in self.functions if not function.decorator_list]
        self.methods = {f.name for f in plain if isinstance(self.parents[f], ast.ClassDef)}
        self.members = self.stored | self.methods
        # For each function of the starter, whether its stub promises a value.
        self.promises = {
            node.name: getattr(node.returns, "value", True) is not None
            for tree in stubs
            for node in nodes_of(tree)
            if isinstance(node, Function) and node.returns
        }

    def is_used(self, call: ast.AST) -> bool:
        return not isinstance(self.parents[call], ast.Expr | ast.Return | ast.Lambda)


def last_name(node: ast.AST) -> str:
    return str(getattr(node, "attr", "") or getattr(node, "id", ""))


def inside(scope: ast.AST) -> Iterator[ast.AST]:
    """The nodes of a function or a loop, without those of functions within it."""
    waiting = list(ast.iter_child_nodes(scope))
    while waiting:
        yield (node := waiting.pop())
        waiting += () if isinstance(node, _SCOPES) else ast.iter_child_nodes(node)
