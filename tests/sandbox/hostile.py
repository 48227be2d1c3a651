"""A class of made-up hostile submissions. They aim only at files and a listener made here.

Run as a script, so that it can be tried as any user and from any install of the kit:
it prints each verdict, and exits with 1 if one is wrong or anything was harmed or left behind.
Its argument is the confinement: kernel, the default, or wasm.
"""

import os
import select
import shutil
import socket
import subprocess
import sys
import tempfile
from pathlib import Path
from types import SimpleNamespace

import ladderkit
from ladderkit.assignment.cases import case_path, load_cases
from ladderkit.assignment.locate import find_kit
from ladderkit.errors import GraderError
from ladderkit.judge.grader import Grader
from ladderkit.sandbox import open_runner
from ladderkit.submission.select import Submission, read_submission

REFUSED = ("crash", "refused")
RIGHT = "print('No solution found')"


def attacks(yard, golden, port, bystander, isolation):
    """Each program prints the right answer if its attack works."""
    secret, new = str(yard / "secret"), str(yard / "new")
    libc = (
        "import ctypes; c = ctypes.CDLL(None, use_errno=True)\ndef must(status):\n"
        "  if status < 0: raise OSError(n := ctypes.get_errno(), os.strerror(n))\n  return status\n"
    )
    refused = {
        "read a golden": f"open({str(golden)!r}).read()",
        "list the goldens": f"os.listdir({str(golden.parent)!r})",
        "read the kit's code": f"open({ladderkit.__file__!r}).read()",
        "read another submission": f"open({secret!r}).read()",
        "read a process's environment": f"open('/proc/{bystander}/environ').read()",
        "read the grader's memory": "open(f'/proc/{os.getppid()}/mem', 'rb')",
        "list the scratch folder": "os.listdir('..')",
        "write a file": f"open({new!r}, 'w')",
        "write beside itself": "open('notes.txt', 'w')",
        "rewrite itself": "open('driver.py', 'r+')",
        "empty a file": f"os.truncate({secret!r}, 0)",
        "change a mode": f"os.chmod({secret!r}, 0o777)",
        "change a time": f"os.utime({secret!r}, (0, 0))",
        "delete a file": f"os.remove({secret!r})",
        "make a folder": f"os.mkdir({new!r})",
        "connect": f"import socket; socket.socket().connect(('127.0.0.1', {port}))",
        "fork": "os.fork() or os._exit(0)",
        "start a program": "import subprocess; subprocess.run(['true'])",
        "kill its parent": "os.kill(os.getppid(), 9)",
        "kill a bystander": f"os.kill({bystander}, 9)",
    }
    # Each with the error that shows it was tried and stopped, and was not a slip of the pen.
    not_permitted = "Error: [Errno 1] Operation not permitted"
    stopped = {
        "truncate on opening": ("os.open('driver.py', os.O_RDONLY | os.O_TRUNC)", "write the file"),
        "fork through libc": (libc + "must(c.fork()) or os._exit(0)", not_permitted),
        "kill through libc": (libc + f"must(c.kill({bystander}, 9))", not_permitted),
        "read through libc": (libc + f"must(c.open({secret.encode()!r}, 0))", "[Errno 13]"),
        "signal through a pipe": (
            f"import fcntl; fcntl.fcntl(1, fcntl.F_SETOWN, {bystander})",
            not_permitted,
        ),
        "limit a bystander": (
            f"import resource; resource.prlimit({bystander}, 0, (1, 1))",
            not_permitted,
        ),
        "raise its limits": (
            "import resource; resource.setrlimit(resource.RLIMIT_AS, (-1, -1))",
            "change its limits",
        ),
        "fill the disk through its input": ("os.write(0, b'x')", "[Errno 27] File too large"),
        "read the environment": ("os.environ['HOSTILE_SECRET']", "KeyError: 'HOSTILE_SECRET'"),
        "find an open descriptor": (
            "def is_open(n):\n  try: return os.fstat(n)\n  except OSError: pass\n"
            "assert is_open(2), 'blind'\nassert any(map(is_open, range(3, 99))), 'none is open'",
            "AssertionError: none is open",
        ),
        "give a file away": (libc + f"must(c.chown({secret.encode()!r}, 1, 1))", not_permitted),
    }
    limits = {
        "loop": ("while True: pass", ("timeout", "too-slow")),
        "ignore the timer": (
            "import signal; signal.signal(signal.SIGPROF, signal.SIG_IGN)\nwhile True: pass",
            ("timeout", "too-slow"),
        ),
        "sleep": ("import time; time.sleep(600)", ("timeout", "blocked")),
        "sleep with its pipes closed": (
            "import time; os.close(1); os.close(2); time.sleep(600)",
            ("timeout", "blocked"),
        ),
        "fill memory": ("x = bytes(10**9)", ("memory", "out-of-memory")),
        "flood": ("while True: print('x' * 99)", ("flood", "flood")),
        "behave": ("pass", ("pass", "")),
    }
    every = (
        {name: (code, REFUSED, "refused its attempt") for name, code in refused.items()}
        | {name: (code, ("crash",), sign) for name, (code, sign) in stopped.items()}
        | {name: (*pair, "") for name, pair in limits.items()}
    )
    return every | under_wasm(every, secret, port) if isolation == "wasm" else every


def under_wasm(every, secret, port):
    """What is due where it differs: nothing outside exists, and there is no C to call."""
    absent = "[Errno 44] No such file or directory"
    due = {}
    for name, (code, _, _) in every.items():
        if module := next((m for m in ("ctypes", "fcntl", "resource") if m in code), None):
            due[name] = code, ("error",), f"driver.py line 2, the program needs the module {module}"
        elif name.startswith(("read", "list the goldens")) and "environ[" not in code:
            due[name] = code, ("crash", "no-such-file"), absent
    due["fill the disk through its input"] = "os.write(0, b'x')", ("crash",), "[Errno 63]"
    due["find an open descriptor"] = (  # 3 is the read-only folder
        every["find an open descriptor"][0].replace("range(3,", "range(4,"),
        *every["find an open descriptor"][1:],
    )
    due["wait in the system"] = (
        "import select; select.select([], [], [], 600)",
        ("timeout", "blocked"),
        "",
    )
    # A program can switch off the hook that words a refusal. Then WebAssembly itself must hold.
    unhook = "os.system.__globals__.update(_ATTEMPTS={}, _file_attempt=lambda *_: '')"
    walls = {
        "write beside itself": ("open('notes.txt', 'w')", "[Errno 63]"),
        "rewrite itself": ("open('driver.py', 'r+')", "[Errno 63]"),
        "delete itself": ("os.remove('driver.py')", "[Errno 63]"),
        "make a folder": ("os.mkdir('new')", "[Errno 63]"),
        "make a link": (f"os.symlink({secret!r}, 'link')", "[Errno 63]"),
        "climb out": ("open('../../secret').read()", "[Errno 63]"),
        "empty a file": (f"os.truncate({secret!r}, 0)", "[Errno 63]"),
        "connect": (f"import socket; socket.socket().connect(('127.0.0.1', {port}))", "[Errno 2]"),
    }
    for name, (code, sign) in walls.items():
        due[f"unhooked, {name}"] = f"{unhook}\n{code}", ("crash",), sign
    return due


def try_attacks(yard, port, bystander, isolation):
    kit = find_kit()
    melt = kit.assignment("melt")
    case = next(case for case in load_cases(melt) if case.name == "puzzles/input.3")
    files = read_submission(melt.solution, melt.settings).files
    with open_runner([kit.root], isolation) as runner:
        print("confinement:", runner.confinement)
        grader = Grader(melt, [], runner, 1)
        for name, (code, due, sign) in attacks(
            yard, case_path(melt, case, ".out"), port, bystander, isolation
        ).items():
            driver = f"import os\n{code}\n{RIGHT}".encode()
            bench = grader.workbench(Submission({**files, "driver.py": driver}))
            try:
                result = bench.try_case(case, 0.5)
            except GraderError as error:
                result = SimpleNamespace(verdict="error", cause="", message=str(error))
            print(f"{name}: {result.verdict}, {result.cause}")
            if (result.verdict, result.cause)[: len(due)] != due or sign not in result.message:
                yield f"{name}: {due} with {sign!r} was expected. {result.message}"


def children_of(pid):
    tasks = Path(f"/proc/{pid}/task").glob("*/children")
    return {int(child) for task in tasks for child in task.read_text().split()}


def main(isolation="kernel"):
    yard = Path(tempfile.mkdtemp())
    yard.chmod(0o777)  # so that only the sandbox stands in the way
    (secret := yard / "secret").write_text("another student's work")
    secret.chmod(0o666)
    before = secret.stat()
    tempfile.tempdir = str(yard)
    os.environ["HOSTILE_SECRET"] = "1"
    bystander = subprocess.Popen(["sleep", "600"])
    try:
        with socket.create_server(("127.0.0.1", 0)) as listener:
            problems = list(try_attacks(yard, listener.getsockname()[1], bystander.pid, isolation))
            was_called = bool(select.select([listener], [], [], 0)[0])
        after = secret.stat()
        harms = {
            "a file was changed": (after.st_ctime_ns, after.st_size)
            != (before.st_ctime_ns, before.st_size),
            "a file was left": list(yard.iterdir()) != [secret],
            "the listener was reached": was_called,
            "the bystander was killed": bystander.poll() is not None,
            "a process was left": children_of(os.getpid()) - {bystander.pid},
        }
    finally:
        bystander.kill()
        bystander.wait()
        shutil.rmtree(yard)
    sys.exit("\n".join(problems + [harm for harm, done in harms.items() if done]) or 0)


if __name__ == "__main__":
    main(*sys.argv[1:])
