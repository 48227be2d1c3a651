"""The choice of confinement: the Linux kernel's, WebAssembly, or none.

docs/confinement.md says what is promised.
"""

import importlib.util
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Literal

from ladderkit.errors import KitError
from ladderkit.running.plain import PlainRunner
from ladderkit.running.runner import Runner

Isolation = Literal["auto", "kernel", "wasm", "none"]
Chosen = Literal["kernel", "wasm", "none"]

_KERNEL = "Grade on Linux 5.13 or later with libseccomp"
_WASM = "install ladderkit with its extra `wasm`"
_NONE = "pass --no-isolation to let submissions run with all of your rights"


class Unavailable(KitError):
    """This system cannot confine a program."""

    reason = ""

    @classmethod
    def because(
        cls, reason: object, way_out: str = f"{_KERNEL}, pass --isolation wasm"
    ) -> "Unavailable":
        """Return the error for this reason. Its message offers `way_out`, and --no-isolation."""
        error = cls(f"cannot confine student code here: {reason}. {way_out}, or {_NONE}")
        error.reason = str(reason)
        return error


def choose(isolation: Isolation) -> Chosen:
    """Return the confinement that `isolation` gives here. Raises Unavailable if it cannot be had.

    `auto` prefers the kernel's to WebAssembly.
    """
    if isolation == "none":
        return "none"
    if isolation == "kernel":
        _require_kernel()
        return "kernel"
    if isolation == "wasm":
        _require_wasm()
        return "wasm"
    try:
        return choose("kernel")
    except Unavailable as no_kernel:
        try:
            return choose("wasm")
        except Unavailable as no_wasm:
            reasons = f"{no_kernel.reason}, and {no_wasm.reason}"
            raise Unavailable.because(reasons, f"{_KERNEL}, {_WASM}") from None


def prepare(chosen: Chosen, say: Callable[[str], None]) -> None:
    """Do once, before any worker starts, whatever is slow. `say` is told of the progress."""
    if chosen == "wasm":
        from ladderkit.sandbox.wasm import cache

        cache.interpreter(say)


def identity(chosen: Chosen) -> str:
    """Return a cache key for everything about a confinement that could change a result."""
    if chosen != "wasm":
        return chosen
    from ladderkit.sandbox.wasm import cache

    return f"wasm {cache.version()}"


def open_runner(
    secrets: Sequence[Path], isolation: Isolation = "auto", fall_back_to_user: bool = False
) -> Runner:
    """Return a runner whose programs cannot read `secrets`, unless `isolation` is none.

    Raises Unavailable rather than confine less than was asked. `fall_back_to_user` accepts a kernel
    without Landlock or seccomp, provided that programs run as `nobody`. The caller must then have
    closed the secrets to that user.
    """
    is_lenient = fall_back_to_user and sys.platform == "linux"
    chosen = "kernel" if is_lenient and isolation in ("auto", "kernel") else choose(isolation)
    if chosen == "none":
        return PlainRunner()
    if chosen == "wasm":
        from ladderkit.sandbox.wasm.runner import WasmRunner

        return WasmRunner()
    from ladderkit.sandbox.linux.confined import ConfinedRunner

    return ConfinedRunner(secrets, fall_back_to_user)


def trusted_runner(secrets: Sequence[Path]) -> Runner:
    """Return a runner for the kit's own code: confined if the kernel can, and otherwise plain."""
    try:
        return open_runner(secrets, "kernel")
    except Unavailable:
        return PlainRunner()


def _require_kernel() -> None:
    if sys.platform != "linux":
        raise Unavailable.because("the kernel's confinement needs Linux")
    from ladderkit.sandbox.linux import files, syscalls

    files.require_landlock()
    syscalls.require_seccomp()


def _require_wasm() -> None:
    if not all(map(importlib.util.find_spec, ("wasmtime", "componentize_py"))):
        raise Unavailable.because("the packages for WebAssembly are missing", f"Either {_WASM}")
