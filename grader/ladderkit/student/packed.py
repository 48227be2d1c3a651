"""Pack the solver, so that it cannot be read by accident. This deters; it is no secret."""

import json
import random
import sys
import zlib
from collections.abc import Mapping
from importlib.machinery import ModuleSpec
from pathlib import Path
from types import ModuleType

PACK = "solver.pack"


def pack(sources: Mapping[str, bytes]) -> bytes:
    """Return the bytes of a pack that holds these modules, which are given by name.

    They stay source code, so that any Python can load them.
    """
    texts = {name: source.decode() for name, source in sources.items()}
    return _masked(zlib.compress(json.dumps(texts).encode()))


def _masked(data: bytes) -> bytes:
    """Scramble bytes, or unscramble them: doing it twice gives the original."""
    noise = random.Random(len(data)).random
    return bytes(byte ^ int(noise() * 256) for byte in data)


class _PackedModules:
    """An import finder and loader for the modules of a pack."""

    def __init__(self, sources: Mapping[str, str]) -> None:
        self._sources = sources

    def find_spec(self, name: str, path: object, target: object = None) -> ModuleSpec | None:
        return ModuleSpec(name, self) if name in self._sources else None  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        exec(compile(self._sources[module.__name__], "<solver>", "exec"), vars(module))


def install(folder: Path) -> None:
    """Make the packed modules importable, if this zip has them."""
    if (folder / PACK).exists():
        sources = json.loads(zlib.decompress(_masked((folder / PACK).read_bytes())))
        sys.meta_path.append(_PackedModules(sources))
