"""Make fingerprints of Python code that survive new names, comments, layout and order.

Each statement is reduced to its shape. A variable is then known by the shapes that it occurs in, so
two programs share fingerprints only as far as they pass the same values around in the same way.
"""

import hashlib
import json
from collections import defaultdict
from collections.abc import Iterator, Mapping
from pathlib import Path

from ladderkit.course.similarity.shapes import steps
from ladderkit.course.store.folder import OutFolder
from ladderkit.digests import digest
from ladderkit.submission.select import Submission

MAX_BYTES = 100_000  # of one submission
MOST_USES = 12  # of one variable, since each pair of uses is a fingerprint
_METHOD = 3  # raise this when the same code would get other fingerprints

# A fingerprint, and the file and the lines of the statement that gave it.
Fingerprint = tuple[int, str, int, int]


def sources(files: Mapping[str, bytes]) -> dict[str, bytes]:
    """Return the Python files to compare, cut off at MAX_BYTES in all.

    Small files get their room first, so that a huge one hides nothing.
    """
    chosen, room = {}, MAX_BYTES
    for name in sorted(files, key=lambda name: (len(files[name]), name)):
        if name.endswith(".py") and room:
            chosen[name] = files[name][:room]
            room -= len(chosen[name])
    return dict(sorted(chosen.items()))


def _cache_path(checksum: str, out: OutFolder) -> Path:
    """Return where the fingerprints of the submission with this checksum are cached."""
    return out.cache / "prints" / f"{digest(checksum, _METHOD)}.json"


def cached(checksum: str, out: OutFolder) -> list[Fingerprint] | None:
    """Return a submission's cached fingerprints, or None if they are absent or damaged."""
    try:
        return list(map(tuple, json.loads(_cache_path(checksum, out).read_bytes())))
    except (OSError, ValueError, TypeError):
        return None


def fingerprints(files: Mapping[str, bytes], out: OutFolder) -> list[Fingerprint]:
    """Return a submission's fingerprints, computing and caching them if need be."""
    checksum = Submission(files).checksum
    prints = cached(checksum, out)
    if prints is None:
        prints = [found for name, code in sources(files).items() for found in of_file(name, code)]
        out.save(_cache_path(checksum, out), prints)
    return prints


def of_file(name: str, code: bytes) -> Iterator[Fingerprint]:
    """Yield the fingerprints of one file.

    A statement gives one for its shape, for each of its parts, for what it is inside, for what it
    comes after, and for each other use of each of its variables.
    """
    found = steps(code)
    uses: dict[str, dict[tuple[str, int], None]] = defaultdict(dict)
    for step in found:
        for place, variable in enumerate(step.variables):
            if len(uses[variable]) < MOST_USES:
                uses[variable][step.shape, place] = None
    for step in found:
        facts: list[object] = [step.shape, *step.parts]
        facts += [("in", step.inside, step.shape), ("after", step.after, step.shape)]
        for place, variable in enumerate(step.variables):
            here = step.shape, place
            facts += [sorted([here, other]) for other in uses[variable] if other != here]
        for fact in dict.fromkeys(map(repr, facts)):
            value = int.from_bytes(hashlib.blake2b(fact.encode(), digest_size=6).digest())
            yield value, name, step.first, step.last
