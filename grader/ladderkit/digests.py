"""Short names for contents, as keys of caches."""

import hashlib
from collections.abc import Mapping


def digest(*parts: object) -> str:
    """Of bytes, and of anything whose repr is the same in every process."""
    whole = hashlib.sha256()
    for part in parts:
        whole.update(
            hashlib.sha256(part if isinstance(part, bytes) else ascii(part).encode()).digest()
        )
    return whole.hexdigest()[:20]


def files_digest(files: Mapping[str, bytes]) -> str:
    return digest(*(part for pair in sorted(files.items()) for part in pair))
