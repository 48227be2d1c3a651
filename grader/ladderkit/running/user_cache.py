"""The folder for what is slow to make, and safe to delete."""

import os
from pathlib import Path


def user_cache() -> Path:
    """Return the folder that LADDERKIT_CACHE names, or else the system's usual cache folder."""
    import platformdirs

    named = os.environ.get("LADDERKIT_CACHE")
    return Path(named or platformdirs.user_cache_dir("ladderkit", False))
