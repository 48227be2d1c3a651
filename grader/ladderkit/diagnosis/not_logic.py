"""Name what is in a file by accident: text that was pasted in, and lines for trying things out."""

import ast
import re
from collections.abc import Iterator

from ladderkit.diagnosis import causes
from ladderkit.diagnosis.causes import Finding
from ladderkit.diagnosis.code import OwnCode, dotted
from ladderkit.diagnosis.stderr import StackFrame
from ladderkit.text import printable

# Lines that are no code wherever they stand. Python may report only a later line that they upset.
_WHOLE_LINES = {
    r"(<{7} |>{7} |={7}$)": "Git left merge-conflict markers. Keep one version, without them.",
    r"\s*(```|~~~)": "This is a Markdown fence, and no code. Delete it, and its twin.",
}
# And what is looked for on the line that Python reports.
_ON_THE_LINE = {
    "[\u2018-\u201e]": "These quotes are curly, as in a document. Retype them as straight ones.",
    "[\u2013\u2014\u2212]": "This has a long dash, as in a document. Retype it as a plain -.",
    "[\xa0\u200b\u2009\u202f\u3000]": "This has a web page's special space. Retype its spaces.",
    r"^\s*(>>> |In \[\d+\]:|\$ )": "This begins with a prompt, which is no code. Delete that.",
}
_STARTS_THE_DEBUGGER = (
    "This call starts the debugger, which then reads the case's input. Delete it."
)
_RUNS_ON_IMPORT = "This is outside any function, so it runs when grading imports the file."


def not_code(reported: StackFrame, code: OwnCode) -> Finding | None:
    """Return a finding on pasted text that is behind a syntax error, if there is any."""
    lines = code.lines(reported.file)
    found = [
        (number, said)
        for number, line in enumerate(lines, 1)
        for pattern, said in _WHOLE_LINES.items()
        if number <= reported.line + 1 and re.match(pattern, line)
    ]
    line = lines[reported.line - 1]
    found += [(reported.line, said) for sign, said in _ON_THE_LINE.items() if re.search(sign, line)]
    for number, said in found:
        place = StackFrame(reported.file, number)
        quoted = f"\n  {place}: {printable(lines[number - 1].strip()[:100])}"
        return causes.NOT_CODE.found(said + quoted, safe=f"It is at {place}.")
    return None


def left_in(imported: set[str], output: str, code: OwnCode) -> Finding | None:
    """Return a finding on a debugger that started, input or output on import, or an idle main.

    Only the files in `imported` are searched for the second, since a script may read anywhere.
    """
    for file, node, said in _left_in(imported, output, code):
        place = code.place(file, getattr(node, "lineno", 0))
        cause = causes.NO_OUTPUT if isinstance(node, ast.FunctionDef) else causes.LEFT_IN
        return cause.found(said + code.quoted(place), diff="", safe=f"It is at {place}.")
    return None


def _left_in(imported: set[str], output: str, code: OwnCode) -> Iterator[tuple[str, ast.AST, str]]:
    """Yield the file and the node of each such thing, with a sentence on it."""
    if "(Pdb)" in output:
        for file, node in code.nodes():
            if _calls(node, "breakpoint", "set_trace"):
                yield file, node, _STARTS_THE_DEBUGGER
    for file in sorted(code.trees.keys() & imported):
        for node in _run_on_import(code.trees[file]):
            if _calls(node, "input", "print") and "stderr" not in ast.dump(node):
                yield file, node, _RUNS_ON_IMPORT
    if not output and not any(dotted(node) == "main" for _, node in code.nodes()):
        for file, node in code.nodes():
            if getattr(node, "name", "") == "main":
                yield file, node, "main is defined, but nothing calls it."


def _run_on_import(tree: ast.Module) -> Iterator[ast.AST]:
    for statement in tree.body:
        if isinstance(statement, ast.Assign | ast.Expr | ast.While):
            yield from ast.walk(statement)


def _calls(node: ast.AST, *names: str) -> bool:
    return isinstance(node, ast.Call) and dotted(node.func).rpartition(".")[2] in names
