"""Imported once, at the build, which saves the interpreter's memory. Each run starts from that."""

# ruff: noqa: E402, I001 (launch must see what Python loads by itself)
TYPE_CHECKING = False
if TYPE_CHECKING:
    from ladderkit.running import launch, notes, refusals
    from ladderkit.sandbox.wasm.guest import gaps, imports, streams, system
else:
    import launch
    import gaps
    import imports
    import notes
    import refusals
    import streams
    import system

import atexit
import gc
import importlib.util
import json
import marshal
import os
import random
import sys
from types import CodeType
from typing import Any

import wit_world as host  # type: ignore[import-not-found]

FOLDER = "/work"
LOOKER = 4  # a tool's number in sys.monitoring
MOST_STEPS = 500  # between two looks at the fuel
TRACED_STEP_SECONDS = 2e-6
_UNCHECKED = (1).to_bytes(4, "little") + bytes(8)  # PEP 552
_seed = random.seed
_ALSO_PRELOADED = "copy dataclasses heapq linecache math traceback zlib"


class WitWorld(host.WitWorld):  # type: ignore[misc]
    """What the host calls, as world.wit declares it."""

    def run(self, order: str) -> None:
        """Compile a file or run a program, as the JSON in `order` says."""
        task = json.loads(order)
        for name in _own_modules:
            del sys.modules[name]
        vars(random)["seed"] = _seed
        streams.open_standard()
        if "compile" in task:
            _compile(task["compile"])
        else:
            _run(**task)


def _compile(name: str) -> None:
    """Turn the source on standard input into a .pyc file on standard output."""
    try:
        code = compile(sys.stdin.buffer.read(), name, "exec", dont_inherit=True)
        sys.stdout.buffer.write(importlib.util.MAGIC_NUMBER + _UNCHECKED + marshal.dumps(code))
        sys.stdout.flush()
    except Exception:  # the run will meet the same error, and report it
        _leave(1)
    _leave(0)


def _run(command: list[str], names: list[str], seconds: float, look_at: float | None) -> None:
    """Run a program, and leave with the status that Python would give. `names` are its files."""
    os.chdir(FOLDER)
    imports.offer(f"{FOLDER}/{name}" for name in names)
    launch.forget_shadowed_modules(names)
    system.allow_sleep(seconds, host.overslept)
    refusals.watch(notes.note_here, enforce=True)
    if look_at is not None:
        _look_for_loops_at(look_at)
    status: object = 0
    try:
        launch.run_program(command[0], command[1:])
    except SystemExit as leaving:
        status = leaving.code or 0
    except BaseException:
        sys.excepthook(*sys.exc_info())
        status = 1
    if not isinstance(status, int):
        print(status, file=sys.stderr)
        status = 1
    if launch.has_more_to_do():
        _finalise()
    streams.flush()
    _leave(status)


def _finalise() -> None:
    """Do the parts of Python's shutdown that can show: exit handlers, finalisers and open files."""
    atexit._run_exitfuncs()
    for module in reversed(list(sys.modules.values())):
        if (getattr(module, "__file__", "") or "").startswith(FOLDER):
            for name in reversed(list(vars(module))):  # so that what a finaliser uses outlasts it
                vars(module).pop(name, None)
    gc.collect()


def _leave(status: int) -> Any:
    streams.flush_errors()
    host.leave(status & 255)


def _lacks(what: str) -> None:
    notes.note_here("lacks", "")
    host.lacks(what)


def _look_for_loops_at(due: float) -> None:
    """Have `notes.look_for_loops` called once `due` seconds of fuel are burnt.

    No signal can reach a program here, so its jumps and calls are watched until it is time.
    """
    monitoring = vars(sys)["monitoring"]
    left = stride = 1
    before = traced = 0.0

    def count_traced() -> float:  # asking the host would cost more than the step itself
        nonlocal traced
        traced += TRACED_STEP_SECONDS
        return traced

    def step(_: CodeType, *__: int) -> None:
        nonlocal left, stride, before
        left -= 1
        if left:
            return
        now = host.spent()
        if now < due:
            halfway = (due - now) / 2 / (now - before) * stride
            left = stride = max(1, min(int(halfway), 2 * stride, MOST_STEPS))
            before = now
        else:
            monitoring.set_events(LOOKER, 0)
            vars(notes)["_clock"] = count_traced
            notes.look_for_loops(0, sys._getframe(1))

    monitoring.use_tool_id(LOOKER, "ladderkit")
    for event in (monitoring.events.JUMP, monitoring.events.PY_START):
        monitoring.register_callback(LOOKER, event, step)
    monitoring.set_events(LOOKER, monitoring.events.JUMP | monitoring.events.PY_START)


def _warm_up() -> list[str]:
    """Set up what every run starts with, and return the modules that no program should find."""
    system.install(host.spent, _leave)
    streams.install(host.point)
    vars(notes)["_leave"] = _leave
    imports.install(system.AFTER_IMPORT)
    for name in _ALSO_PRELOADED.split():
        __import__(name)
    gaps.watch(FOLDER, _lacks)
    # componentize-py seeds each run afresh, which is slow and would change the fuel.
    _seed(0)
    vars(random)["seed"] = lambda: None
    os.environ.clear()
    launch.preload()
    files = {name: getattr(module, "__file__", "") or "" for name, module in sys.modules.items()}
    return [name for name, file in files.items() if file and not file.startswith(imports.LIBRARY)]


_own_modules = _warm_up()
