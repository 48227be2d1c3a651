"""Make short names for contents, to serve as keys of caches and names of stored files."""

import hashlib
from collections.abc import Mapping


def digest(*parts: object) -> str:
    """Return a digest of bytes, or of anything whose repr is the same in every process."""
    whole = hashlib.sha256()
    for part in parts:
        whole.update(
            hashlib.sha256(part if isinstance(part, bytes) else ascii(part).encode()).digest()
        )
    return whole.hexdigest()[:20]


def sha256_prefix(content: bytes, letters: int) -> str:
    """Return the start of a plain SHA-256. Use it where stored names must never change."""
    return hashlib.sha256(content).hexdigest()[:letters]


def files_digest(files: Mapping[str, bytes]) -> str:
    """Return a digest of the files' names and contents, whatever their order."""
    return digest(*(part for pair in sorted(files.items()) for part in pair))
