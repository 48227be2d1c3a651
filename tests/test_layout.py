"""What import-linter cannot hold."""

import ast
from collections import Counter

from support import KIT, ROOT

PACKAGE = ROOT / "grader/ladderkit"
TREES = {path: ast.parse(path.read_text()) for path in PACKAGE.rglob("*.py")}


def test_no_type_name_has_two_meanings():
    nodes = [node for tree in TREES.values() for node in tree.body]
    names = [node.name for node in nodes if isinstance(node, ast.ClassDef)]
    names += [ast.unparse(node.targets[0]) for node in nodes if isinstance(node, ast.Assign)]
    types = Counter(name for name in names if name[0].isupper() and not name.isupper())
    assert len(types) > 80 and max(types.values()) == 1, types.most_common(3)


def test_no_folder_is_crowded():
    folders = Counter(path.parent for path in TREES if not path.name.startswith("__"))
    assert max(folders.values()) <= 10


def test_only_the_command_line_names_an_assignment():
    for path, tree in TREES.items():
        texts = {node.value for node in ast.walk(tree) if isinstance(node, ast.Constant)}
        assert path.parent.name == "cli" or texts.isdisjoint(KIT.names()), path
