"""Runs one job in a fresh instance of the interpreter, and counts its time in fuel."""

import random
import time
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import wasmtime
from wasmtime import _bindings, component

from ladderkit.running.runner import Capture, Run, Stop
from ladderkit.sandbox.wasm.guest import gaps

FUEL_PER_SECOND = 11e9  # what the machine that the limits were set on does in a second, natively
CALL_FUEL = 100_000  # for each write or other call to the host, whose own work burns none
STACK_BYTES = 128 * 2**20


@dataclass(frozen=True)
class GuestJob:
    """A task for the interpreter inside WebAssembly, and its limits."""

    task: str  # for guest/entry.py
    seconds: float
    memory_mb: int
    output_bytes: int


def engine() -> wasmtime.Engine:
    """Return an engine that counts fuel and has a deep stack. Builds and runs use the same one."""
    config = wasmtime.Config()
    config.consume_fuel = True
    config.max_wasm_stack = STACK_BYTES
    # The async stack is unused, but may not be smaller than that one. It has no public setting.
    _bindings.wasmtime_config_async_stack_size_set(config.ptr(), 2 * STACK_BYTES)
    return wasmtime.Engine(config)


class _Instance:
    """The state of one run, and the functions that it may call. guest/world.wit describes them."""

    def __init__(self, store: wasmtime.Store, job: GuestJob) -> None:
        self.store, self.fuel = store, int(job.seconds * FUEL_PER_SECOND)
        self.capture = Capture(job.output_bytes)
        self.status: int | None = None
        self.stop: Stop = ""
        self.lacked = ""
        self.targets = {1: 1, 2: 2}
        self.random = random.Random(0)  # chance would change the fuel
        store.set_fuel(self.fuel)
        store.set_limits(memory_size=job.memory_mb * 2**20)

    def spent(self) -> float:
        """Return the seconds' worth of fuel that the run has burnt."""
        return (self.fuel - self.store.get_fuel()) / FUEL_PER_SECOND

    def charge(self) -> None:
        """Take the price of one call to the host from the run's fuel."""
        self.store.set_fuel(max(0, self.store.get_fuel() - CALL_FUEL))

    def write(self, descriptor: int, chunk: bytes) -> None:
        """Keep a chunk of output. A flood ends the run, by taking away its fuel."""
        self.charge()
        if self.targets[descriptor] == 1:
            self.capture.add_stdout(chunk)
        elif self.targets[descriptor] == 2:
            self.capture.add_stderr(chunk)
        if self.capture.flooded:
            self.store.set_fuel(0)

    def point(self, descriptor: int, target: int) -> None:
        """Send a descriptor's output to standard output (1), error (2) or nowhere (0)."""
        self.targets[descriptor] = target

    def lacks(self, what: str) -> None:
        """Record what WebAssembly lacks. Only known words are kept, as a program could send any."""
        self.lacked = what if what in gaps.ALL else "a module"

    def overslept(self) -> None:
        """End a run that has slept for longer than its limit."""
        self.stop = "blocked"
        self.leave(1)

    def leave(self, status: int) -> None:
        """End the run with this exit status."""
        self.status = status
        raise wasmtime.WasmtimeError("the run has ended")

    def random_bytes(self, count: int) -> bytes:
        return self.random.randbytes(min(count, 4096))

    def random_number(self) -> int:
        return self.random.getrandbits(64)


class Machine:
    """Runs jobs in WebAssembly. A run sees only `root`, and has no network or environment."""

    def __init__(self, interpreter: Path, root: Path) -> None:
        self._engine, self._root = engine(), root
        self._python = component.Component.deserialize_file(self._engine, str(interpreter))
        self._linker = component.Linker(self._engine)
        self._linker.add_wasip2()
        self._linker.allow_shadowing = True
        imports = self._python.type.imports(self._engine)
        chance = next(name for name in imports if name.startswith("wasi:random/random@"))
        with self._linker.root() as world:
            for name in ("spent", "point", "lacks", "overslept", "leave"):
                world.add_func(name, self._call(name))
            with world.add_instance(chance) as interface:
                interface.add_func("get-random-bytes", self._call("random_bytes"))
                interface.add_func("get-random-u64", self._call("random_number"))

    def _call(self, method: str) -> Any:
        """Return a function for the guest, which calls this method of the current run."""

        def call(_: object, *args: object) -> object:
            self._now.charge()
            return getattr(self._now, method)(*args)

        return call

    def run(self, job: GuestJob) -> Run:
        """Run one job in a fresh instance of the interpreter."""
        with wasmtime.Store(self._engine) as store:
            self._now = now = _Instance(store, job)
            wasi = wasmtime.WasiConfig()
            wasi.stdout_custom = lambda chunk: now.write(1, chunk)
            wasi.stderr_custom = lambda chunk: now.write(2, chunk)
            wasi.preopen_dir(str(self._root), "/", fs_mutable=False)
            store.set_wasi(wasi)
            entry = self._linker.instantiate(store, self._python).get_func(store, "run")
            assert entry
            trap, began = "", time.thread_time()
            try:
                entry(store, job.task)
            except wasmtime.WasmtimeError as error:
                trap = str(error).strip().rpartition("\n")[2].strip()
            is_out_of_fuel = now.status is None and not store.get_fuel()
            stop = "timeout" if is_out_of_fuel else now.stop
            run = now.capture.as_run(1 if now.status is None else now.status, stop, now.spent())
        if not run.stop and now.status is None:
            now.lacked = gaps.STACK if "stack exhausted" in trap else f"a native Python ({trap})"
        return replace(run, lacked=now.lacked, real_seconds=time.thread_time() - began)
