"""Builds the interpreter in an empty folder: `build STEP FOLDER`. Each step is a process."""

import os
import sys
from pathlib import Path

import wasmtime
from wasmtime import component

from ladderkit.sandbox.wasm import machine
from ladderkit.sandbox.wasm.cache import BUILT, guest_sources

SNAPSHOT = "python.wasm"


def snapshot() -> None:
    """Start Python, import the guest's code, and save its memory."""
    import componentize_py  # type: ignore[import-untyped]

    guest = Path("guest")
    guest.mkdir()
    for name, source in guest_sources().items():
        (guest / name).write_bytes(source)
    extension = wasmtime.wat2wasm((guest / "environment.wat").read_text())
    (guest / "environment.cpython-314-wasm32-wasi.so").write_bytes(extension)
    # Without an empty virtual environment, componentize-py would search the user's own packages.
    Path("none/lib/site-packages").mkdir(parents=True)
    os.environ["VIRTUAL_ENV"] = os.path.abspath("none")
    os.environ["RUST_BACKTRACE"] = "0"
    sys.argv[1:] = f"-d guest/world.wit -w guest componentize -p guest -o {SNAPSHOT} entry".split()
    componentize_py.script()


def translate() -> None:
    """Compile the saved interpreter into this processor's own code."""
    Path(BUILT).write_bytes(component.Component.from_file(machine.engine(), SNAPSHOT).serialize())


if __name__ == "__main__":
    os.chdir(sys.argv[2])
    {"snapshot": snapshot, "translate": translate}[sys.argv[1]]()
