"""Notice when a student's work seems to be in some file other than the one that is graded."""

import ast
import posixpath
import re
from collections.abc import Mapping
from dataclasses import dataclass

from ladderkit.assignment.settings import Settings
from ladderkit.diagnosis.code import Function, nodes_of
from ladderkit.submission.select import MAX_SOURCE_BYTES, Submission, is_the_kits
from ladderkit.submission.sources import Source, is_stub, parse, used_sources

MOST_TRIED = 4

_UNREADABLE = re.compile(r"\.(ipynb|pdf|docx?|odt|rtf|pages|png|jpe?g|heic)$", re.I)
_A_WRITEUP = re.compile(r"read.?me|write.?up|report|essay|handout", re.I)
_CODE = re.compile(rb"^[ \t]*(def \w+\(|class \w+[(:]|import \w+\s*$|print\()", re.M)
_DEFINED = re.compile(rb"^(?:class|def) (\w+)", re.M)

Swap = tuple[tuple[str, str], ...]  # each graded name, with the path to grade in its place


@dataclass(frozen=True)
class Elsewhere:
    """The files, other than the graded ones, that may hold a student's work."""

    swaps: tuple[Swap, ...] = ()  # other choices of files, which can be run
    unreadable: tuple[str, ...] = ()  # notebooks and documents, which only a person can judge
    is_likely: bool = False  # a required file is not begun, and one of these looks like it

    @property
    def paths(self) -> list[str]:
        """Return the paths of all those files, sorted."""
        return sorted({*self.unreadable, *(path for swap in self.swaps for _, path in swap)})


def work_elsewhere(
    found: Mapping[str, bytes], submission: Submission, starter: Mapping[str, bytes], rule: Settings
) -> Elsewhere:
    """Return the files that were handed in and not graded, but may hold the work.

    `found` is all that was handed in, by path, and `submission` is what was picked out of it.
    """
    asked_for, files = rule.files.required + rule.files.optional, submission.files
    known = {content.replace(b"\r", b"") for content in starter.values()}
    known |= {files[name].replace(b"\r", b"") for name in rule.student_files if name in files}
    spare = {
        path: content
        for path, content in sorted(found.items())
        if content.replace(b"\r", b"") not in known
        and not is_the_kits(path)
        and posixpath.basename(path) not in rule.files.provided
    }
    if not spare:
        return Elsewhere()
    imported = {files[source.name] for source in used_sources(files, asked_for)}
    spare = {path: content for path, content in spare.items() if content not in imported}
    code = {path: content for path, content in spare.items() if _is_code(path, content)}
    unbegun = [n for n in rule.files.required if _is_unbegun(n, files.get(n), starter.get(n, b""))]
    missing = [name for name in unbegun if name not in files]
    alike = {name: _alike(name, code, starter.get(name, b"")) for name in asked_for}
    # For want of a file that looks like it, any code at all is worth a try.
    rivals = alike | {name: list(code) for name in unbegun if not alike[name]}
    documents = [
        path for path in spare if _UNREADABLE.search(path) and not _is_a_writeup(path, rule)
    ]
    if not missing and len(unbegun) < len(rule.files.required):
        documents = [path for path in documents if unbegun and _is_a_notebook(path)]
    is_likely = documents or (missing and code) or any(alike[name] for name in unbegun)
    return Elsewhere(_swaps(rivals, unbegun), tuple(documents[:MOST_TRIED]), bool(is_likely))


def _is_a_notebook(path: str) -> bool:
    return path.lower().endswith(".ipynb")


def _is_a_writeup(path: str, rule: Settings) -> bool:
    is_named_so = _A_WRITEUP.search(posixpath.basename(path))
    return bool(rule.writeup and is_named_so) and not _is_a_notebook(path)


def _is_code(path: str, content: bytes) -> bool:
    if len(content) > MAX_SOURCE_BYTES or _UNREADABLE.search(path):
        return False
    return bool(re.search(r"\.py\b", path.lower()) or _CODE.search(content))


def _is_unbegun(name: str, content: bytes | None, starter: bytes) -> bool:
    """Say whether a file is absent, blank, the same as the starter's, or nothing but stubs."""
    if content is None or content.split() in ([], starter.split()):
        return True
    source = parse(name, content)
    nodes = nodes_of(source.tree) if isinstance(source, Source) else ()
    own = [n for n in nodes if isinstance(n, Function) and not _is_given(n)]
    return bool(own) and all(map(is_stub, own))


def _is_given(function: Function) -> bool:
    return function.name == "__init__" or (ast.get_docstring(function) or "").startswith("Provided")


def _alike(name: str, code: Mapping[str, bytes], starter: bytes) -> list[str]:
    """Return the files that could be this one, by their names or by what they define."""
    stem = re.compile(re.escape(name.removesuffix(".py")).replace("_", "[ _-]?"), re.I)
    defines = set(_DEFINED.findall(starter))
    names = {path: posixpath.basename(path) for path in code}
    named = [
        path for path in code if stem.search(names[path]) and "test" not in names[path].lower()
    ]
    defining = [path for path in code if defines and defines <= set(_DEFINED.findall(code[path]))]
    return list(dict.fromkeys([*named, *defining]))


def _swaps(rivals: Mapping[str, list[str]], unbegun: list[str]) -> tuple[Swap, ...]:
    """Return the choices of other files to try, the likeliest first.

    First all unbegun files are swapped at once, then all files that have a rival, and then each
    rival in turn along with the unbegun files.
    """
    firsts = {name: paths[0] for name, paths in rivals.items() if paths}
    choices = [{name: firsts[name] for name in unbegun if name in firsts}, firsts]
    choices += [choices[0] | {name: path} for name, paths in rivals.items() for path in paths]
    return tuple(dict.fromkeys(tuple(choice.items()) for choice in choices if choice))[:MOST_TRIED]
