"""What import-linter cannot hold."""

import ast

from support import KIT, ROOT

PACKAGE = ROOT / "grader/ladderkit"
TREES = {path: ast.parse(path.read_text()) for path in PACKAGE.rglob("*.py")}


def test_only_the_command_line_names_an_assignment():
    for path, tree in TREES.items():
        texts = {node.value for node in ast.walk(tree) if isinstance(node, ast.Constant)}
        assert path.parent.name == "cli" or texts.isdisjoint(KIT.names()), path
