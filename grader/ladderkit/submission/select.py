"""Find a student's work among the files that they handed in."""

import codecs
import hashlib
import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from ladderkit.assignment.settings import Settings
from ladderkit.errors import SubmissionError
from ladderkit.running.file_names import leaves_its_folder
from ladderkit.submission import own_check
from ladderkit.submission.own_check import OwnCheck, read_own_check
from ladderkit.submission.unpack import Unpacker
from ladderkit.text import unicode_text

MAX_SOURCE_BYTES = 256 * 1024
MAX_OTHER_BYTES = 2**20
MAX_NAME_BYTES = 200  # any file system can hold a name and a path within these two limits
MAX_PATH_BYTES = 600
NAMES_LISTED = 8

# What the student's zip holds or its commands write; none of it is the student's work.
_KIT_PARTS = re.compile(
    r"(check|sample|submit)\.py|pytest\.ini|search\.html|HANDOUT\.(md|html)|RUBRIC\.md"
    r"|.*\.(in|out|words2?)"
    r"|(cases|data|pictures|probes|tests|(?i:case\.words2?))(/.*)?"
)
_IMPORTABLE = re.compile(r"(^|/)\w+\.py$")
_COMPILED = (".pyc", ".pyo", ".pyd", ".so", ".dll", ".dylib", ".exe")
_COPY_MARK = r"(?:[ _-]?\(\d+\)|[ _-]\d+|-[0-9a-f-]{36}|[ _-]+copy(?: \d+)?){0,4}"
_TEXT_ENDINGS = r"(?:\.md|\.txt|\.markdown|\.rst)*"
_DOCUMENT = re.compile(
    r"\.(md|markdown|rst|tex|rtf|pdf|docx?|odt|pages)$|read.?me|write.?up|report|essay", re.I
)
_PROSE = re.compile(rb"(?: [A-Za-z]{1,20}){5}")


@dataclass(frozen=True)
class Submission:
    """The files of one student that are graded, and what was noticed while picking them."""

    files: Mapping[str, bytes]  # under the names they are graded by
    notes: tuple[str, ...] = ()  # what was renamed or left out
    flags: tuple[str, ...] = ()  # what a person should look at
    documents: Mapping[str, bytes] = field(default_factory=dict)  # any could be the write-up
    own_check: OwnCheck | None = None

    @property
    def checksum(self) -> str:
        """A digest of the graded files alone, which does not depend on how they were packed."""
        digest = hashlib.sha256()
        for name, content in sorted(self.files.items()):
            digest.update(name.encode() + b"\0" + hashlib.sha256(content).digest())
        return digest.hexdigest()[:16]


def read_submission(path: Path, settings: Settings, open_zips: bool = True) -> Submission:
    """Read the work in a folder or zip. Raises SubmissionError if it is unreadable or ambiguous."""
    unpacker = Unpacker(open_zips)
    unpacker.add_path(path)
    return gather(unpacker, settings)


def gather(unpacker: Unpacker, settings: Settings) -> Submission:
    """Pick the graded files out of everything unpacked, and account for the rest."""
    found = unpacker.files
    candidates = {name: candidates_for(name, found) for name in settings.student_files}
    root = _home_folder(candidates)
    notes: list[str] = []
    flags: list[str] = []
    files: dict[str, bytes] = {}
    for name, paths in candidates.items():
        if path := _choose(name, paths, root, found, flags):
            files[name] = _as_source(name, found[path], notes)
            if path != posixpath.join(root, name):
                notes.append(f"{path} was graded as {name}")
            copies = [other for other in paths if other != path and found[other] == found[path]]
            notes += _listed(f"the same as {path}", copies)
    flags += _unopened_flags(files, unpacker, settings)
    documents = _documents(found, root) if settings.writeup else {}
    provided = [name for name in settings.files.provided if posixpath.join(root, name) in found]
    record = posixpath.join(root, own_check.FILE)
    settled = {record, *_settled_candidates(candidates, found, files)}
    settled.update(posixpath.join(root, name) for name in provided)
    others = {path: content for path, content in found.items() if path not in settled}
    extras, left_out = _extra_files(others, root, settings)
    left_out = [name for name in left_out if name not in documents]
    if root and not root.lower().endswith(".zip"):
        notes.insert(0, f"the files were found in {root}")
    notes += _listed("replaced by clean copies", provided)
    notes += _listed("not used", left_out) + _listed("ignored", unpacker.ignored)
    files |= extras
    checked = read_own_check(found[record], files) if record in found else None
    return Submission(files, tuple(notes), tuple(flags), documents, checked)


def _settled_candidates(
    candidates: Mapping[str, list[str]], found: Mapping[str, bytes], chosen: Mapping[str, bytes]
) -> Iterator[str]:
    """Yield the paths of the candidates that need no more thought.

    One that lost but could be imported, such as `maze_2.py`, may be a module of the student's own.
    """
    for name, paths in candidates.items():
        for path in paths:
            if found[path] == chosen.get(name) or not _IMPORTABLE.search(path):
                yield path


def is_the_kits(path: str) -> bool:
    """Say whether a path, in any folder, is part of the student's zip or its commands' output."""
    parts = path.split("/")
    tails = ("/".join(parts[at:]) for at in range(len(parts)))
    return parts[-1] == own_check.FILE or any(map(_KIT_PARTS.fullmatch, tails))


def candidates_for(name: str, found: Mapping[str, bytes]) -> list[str]:
    """Return the paths that could be this file, such as `Ladder.PY` or `ladder-1.py`."""
    stem, ending = posixpath.splitext(name)
    endings = r"\.py(?:\.py|\.txt)?" if ending == ".py" else _TEXT_ENDINGS
    pattern = re.compile(re.escape(stem).replace("_", "[ _-]?") + _COPY_MARK + endings, re.I)
    return [path for path in found if pattern.fullmatch(posixpath.basename(path))]


def _home_folder(candidates: Mapping[str, list[str]]) -> str:
    """Return the shallowest folder that holds any of the Python files asked for."""
    held = defaultdict(set)
    for name, paths in candidates.items():
        if name.endswith(".py"):
            for path in paths:
                held[posixpath.dirname(path)].add(name)
    return min(held, key=lambda folder: (_depth(folder), -len(held[folder]), folder), default="")


def _depth(folder: str) -> int:
    return folder.count("/") + 1 if folder else 0


def _choose(
    name: str, paths: list[str], root: str, found: Mapping[str, bytes], flags: list[str]
) -> str | None:
    """Return the one path that stands for `name`, and add any that differ from it to `flags`.

    Raises SubmissionError on a tie between different Python files, rather than guess.
    """

    def rank(path: str) -> tuple[int, int, bool]:
        folder = posixpath.dirname(path)
        # A write-up belongs beside the code; for code, two folders at one depth are a tie.
        away = not name.endswith(".py") and folder != root
        return away, _depth(folder), posixpath.basename(path) != name

    if not paths:
        return None
    best = min(paths, key=lambda path: (rank(path), posixpath.dirname(path) != root, path))
    rivals = [path for path in paths if found[path] != found[best]]
    tied = [path for path in rivals if rank(path) == rank(best)]
    if tied and name.endswith(".py"):
        raise SubmissionError(f"{best} and {tied[0]} differ, and either could be {name}")
    flags += [f"{best} was used, but {path} differs from it" for path in rivals[:NAMES_LISTED]]
    return best


def _as_source(name: str, content: bytes, notes: list[str]) -> bytes:
    """Return a file as it is graded: Python in UTF-16 becomes UTF-8, and must not be too large."""
    if not name.endswith(".py"):
        return content
    if len(content) > MAX_SOURCE_BYTES:
        raise SubmissionError(f"{name} is larger than {MAX_SOURCE_BYTES >> 10} KB")
    if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        notes.append(f"{name} was converted from UTF-16")
        return unicode_text(content).encode()
    return content


def unopened_files(unpacker: Unpacker) -> dict[str, str]:
    """Return why each file that could not be opened was not, by its path."""
    return unpacker.unopened | {
        path: f"{path} is an archive, but only zips can be opened"
        for path in unpacker.files
        if path.lower().endswith((".rar", ".7z", ".tar", ".gz", ".tgz", ".bz2", ".xz"))
    }


def _unopened_flags(
    files: Mapping[str, bytes], unpacker: Unpacker, settings: Settings
) -> list[str]:
    """Return flags for the files that could not be opened.

    Raises SubmissionError if the work may lie in one, since that needs a person and not a zero.
    """
    problems = unopened_files(unpacker)
    is_whole = files.keys() >= set(settings.files.required)
    for path, problem in problems.items():
        if not is_whole or (path in unpacker.files and path.lower().endswith(".py")):
            raise SubmissionError(problem)
    return [f"graded without it: {problem}" for problem in problems.values()][:NAMES_LISTED]


def _documents(found: Mapping[str, bytes], root: str) -> dict[str, bytes]:
    """Return each file that could hold the write-up. A wrong guess only costs a marker a glance."""
    documents = {}
    for path, content in found.items():
        name, base = path.removeprefix(f"{root}/"), posixpath.basename(path).lower()
        is_prose = base.endswith(".txt") and _PROSE.search(content)
        is_from_kit = _KIT_PARTS.fullmatch(name) or base.startswith("handout.")
        if (is_prose or _DOCUMENT.search(base)) and not (is_from_kit or base.endswith(".py")):
            documents[name] = content
    return documents


def _extra_files(
    others: Mapping[str, bytes], root: str, settings: Settings
) -> tuple[dict[str, bytes], list[str]]:
    """Return the student's own modules and small files, and the names of everything else."""
    prefix = f"{root}/" if root else ""
    reserved = {name.lower() for name in (*settings.student_files, *settings.files.provided)}
    folders = {str(parent) for path in others for parent in PurePosixPath(path).parents}
    extras, left_out = {}, []
    for path, content in others.items():
        name = path.removeprefix(prefix)
        if not path.startswith(prefix):
            left_out.append(path)
        elif path not in folders and _is_their_own(name, reserved) and _fits(name, content):
            extras[name] = content
        else:
            left_out.append(re.sub(r"/.*", "/", name))
    return extras, list(dict.fromkeys(left_out))


def _is_their_own(name: str, reserved: set[str]) -> bool:
    """Say whether a file is the student's own, and cannot take the place of a graded one."""
    lowered = name.lower()
    top = lowered.partition("/")[0]
    if top in reserved or f"{top}.py" in reserved:  # a package would be imported before a module
        return False
    return not (_KIT_PARTS.fullmatch(name) or lowered.endswith(_COMPILED) or ".zip/" in lowered)


def _fits(name: str, content: bytes) -> bool:
    """Say whether a file is small enough, and has a path that can be written in a run's folder."""
    if leaves_its_folder(name) or len(name.encode()) > MAX_PATH_BYTES:
        return False
    longest_name = max(map(len, name.encode().split(b"/")))
    most_bytes = MAX_SOURCE_BYTES if name.endswith(".py") else MAX_OTHER_BYTES
    return longest_name <= MAX_NAME_BYTES and len(content) <= most_bytes


def _listed(label: str, names: list[str]) -> list[str]:
    """Return one note that lists the first few names, or no note if there are none."""
    more = f" and {len(names) - NAMES_LISTED} more" if len(names) > NAMES_LISTED else ""
    return [f"{label}: {', '.join(names[:NAMES_LISTED])}{more}"] if names else []
