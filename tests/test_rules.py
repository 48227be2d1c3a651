"""The one API for an assignment's own code."""

import ast
import doctest
import pydoc

import pytest

from ladderkit import rules
from support import ISOLATION_FLAGS, ROOT, copy_kit, ladderkit


def test_its_examples_run():
    failed, tried = doctest.testmod(rules)
    assert tried > 5 and not failed


def test_it_is_all_that_the_assignments_import_of_the_engine():
    trees = [ast.parse(p.read_text()) for p in ROOT.glob("grader/assignments/*/rules/*.py")]
    nodes = [node for tree in trees for node in ast.walk(tree)]
    modules = {node.module or "" for node in nodes if isinstance(node, ast.ImportFrom)}
    modules |= {node.name for node in nodes if isinstance(node, ast.alias)}
    assert {name for name in modules if name.startswith("ladderkit")} == {"ladderkit.rules"}


@pytest.mark.parametrize(
    ("module", "added", "message"),
    [
        ("checks", "del CHECKS", "checks.py must define CHECKS"),
        ("checks", "CHECKS = []", "CHECKS must be a dict"),
        ("checks", "CHECKS['maze'] = lambda: None", "'maze' must be a function of 1 argument"),
        ("checks", "del CHECKS['maze']", "names the check 'maze'"),
        ("trials", "del as_case", "trials.py must define as_case"),
        ("trials", "command = 'python'", "command must be a function of 1 argument"),
        ("sample", "def main(:", "does not load: SyntaxError"),
        ("steps", "misspelt", "steps.py line"),
    ],
)
def test_a_broken_hook_is_named_before_anything_is_run(tmp_path, module, added, message):
    melt = copy_kit(tmp_path).assignment("melt")
    with (melt.folder / f"rules/{module}.py").open("a") as source:
        source.write(added)
    done = ladderkit("check", "melt", melt.solution, "--kit", tmp_path, *ISOLATION_FLAGS)
    assert done.returncode == 2 and message in done.stderr and done.stderr.count("\n") == 1


def test_help_shows_the_classes():
    text = pydoc.render_doc(rules, renderer=pydoc.plaintext)
    assert all(f"class {name}" in text for name in ("Cause", "Trial", "Workbench", "Recording"))
