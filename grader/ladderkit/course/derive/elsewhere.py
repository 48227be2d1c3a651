"""Notice when a student's work seems to be in some file other than the one that is graded."""

import posixpath
import re
from collections.abc import Mapping
from dataclasses import dataclass

from ladderkit.assignment.settings import Settings
from ladderkit.diagnosis.code import Function, nodes_of
from ladderkit.submission.select import MAX_SOURCE_BYTES, Submission, is_the_kits
from ladderkit.submission.sources import Source, is_provided, is_stub, parse, used_sources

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
    found: Mapping[str, bytes],
    submission: Submission,
    starter: Mapping[str, bytes],
    settings: Settings,
) -> Elsewhere:
    """Return the files that were handed in and not graded, but may hold the work.

    `found` is all that was handed in, by path, and `submission` is what was picked out of it.
    """
    files, required = submission.files, settings.files.required
    spare = _spare_files(found, files, starter, settings)
    if not spare:
        return Elsewhere()
    unbegun = [n for n in required if _is_unbegun(n, files.get(n), starter.get(n, b""))]
    is_one_missing = any(name not in files for name in unbegun)

    documents = [path for path in spare if _is_a_document(path, settings)]
    if not unbegun:
        documents = []
    elif not is_one_missing and len(unbegun) < len(required):  # some of the work is in place
        documents = list(filter(_is_a_notebook, documents))

    code = {path: content for path, content in spare.items() if _is_code(path, content)}
    is_likely = bool(documents or (is_one_missing and code))
    rivals = {}
    for name in settings.files.code:
        rivals[name] = _alike(name, code, starter.get(name, b""))
        if name in unbegun and rivals[name]:
            is_likely = True
        elif name in unbegun:  # for want of a file that looks like it, any code is worth a try
            rivals[name] = list(code)
    return Elsewhere(_swaps(rivals, unbegun), tuple(documents[:MOST_TRIED]), is_likely)


def _spare_files(
    found: Mapping[str, bytes],
    graded: Mapping[str, bytes],
    starter: Mapping[str, bytes],
    settings: Settings,
) -> dict[str, bytes]:
    """Return the student's own files that are neither graded nor imported by one that is."""
    known = [*starter.values(), *(graded[n] for n in settings.student_files if n in graded)]
    known_texts = {content.replace(b"\r", b"") for content in known}
    spare = {}
    for path, content in sorted(found.items()):
        is_ours = is_the_kits(path) or posixpath.basename(path) in settings.files.provided
        if not is_ours and content.replace(b"\r", b"") not in known_texts:
            spare[path] = content
    if not spare:  # as for most students, whose imports then need not be read
        return {}
    used = used_sources(graded, settings.files.code)
    imported = {graded[source.name] for source in used}
    return {path: content for path, content in spare.items() if content not in imported}


def _is_a_notebook(path: str) -> bool:
    return path.lower().endswith(".ipynb")


def _is_a_document(path: str, settings: Settings) -> bool:
    """Say whether only a person can read a file, and it does not seem to be the write-up."""
    is_a_writeup = settings.writeup and _A_WRITEUP.search(posixpath.basename(path))
    return _is_a_notebook(path) or bool(_UNREADABLE.search(path) and not is_a_writeup)


def _is_code(path: str, content: bytes) -> bool:
    if len(content) > MAX_SOURCE_BYTES or _UNREADABLE.search(path):
        return False
    return bool(re.search(r"\.py\b", path.lower()) or _CODE.search(content))


def is_untouched(content: bytes, starter: bytes) -> bool:
    """Say whether a file is blank or, apart from its spacing, the starter's."""
    return content.split() in ([], starter.split())


def _is_unbegun(name: str, content: bytes | None, starter: bytes) -> bool:
    """Say whether a file is absent, blank, the same as the starter's, or nothing but stubs."""
    if content is None or is_untouched(content, starter):
        return True
    source = parse(name, content)
    nodes = nodes_of(source.tree) if isinstance(source, Source) else ()
    own = [n for n in nodes if isinstance(n, Function) and not is_provided(n)]
    return bool(own) and all(map(is_stub, own))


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
