"""`make wasm`: hold WebAssembly to the kernel's confinement. It needs Linux, for both."""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from workloads import KIT, ROOT, small_kit, write_class

from ladderkit.authoring import audit as auditing
from ladderkit.sandbox import prepare

LADDERKIT = Path(sys.executable).with_name("ladderkit")
BOTH = ("kernel", "wasm")
CORES = 2
SLOWER_GOAL = 3


def audit(_):
    """It passes, and each known fault and variant gets the score that it does in the kernel."""
    holds, marks = True, {isolation: {} for isolation in BOTH}
    for isolation in reversed(BOTH):
        for assignment in map(KIT.assignment, KIT.names()):
            for claim in auditing.audit(assignment, isolation, every_group=True):
                word = "skip" if claim.is_skipped else "ok  " if claim.holds else "FAIL"
                print(isolation, word, claim.text, flush=True)
                holds &= claim.holds
                if result := claim.about:
                    failed = [group.name for group in result.groups if not group.passed]
                    marks[isolation][assignment.name, claim.text.split()[0].rstrip(":")] = (
                        result.score,
                        failed,
                    )
    kernel, wasm = marks.values()
    differing = [name for name in wasm if wasm[name] != kernel[name]]
    for name in differing:
        print(f"{name}: {kernel[name]} under the kernel, but {wasm[name]} under wasm")
    unequal = [name for name in differing if wasm[name][0] != kernel[name][0]]
    print(f"Of {len(wasm)}, {len(unequal)} differ in score and {len(differing)} in failed groups")
    return holds and not unequal


def steady(_):
    command = [LADDERKIT, "check", "melt", ROOT / "solution/melt", "--json", "--isolation", "wasm"]
    burners = [subprocess.Popen([sys.executable, "-c", "while True: pass"]) for _ in range(CORES)]
    try:
        results = [subprocess.check_output(command) for _ in range(20)]
    finally:
        for burner in burners:
            burner.kill()
            burner.wait()
    seconds = [case["seconds"] for case in json.loads(results[0])["cases"]]
    print(
        f"20 gradings with every core busy: {len(set(results))} distinct, "
        f"with {sum(seconds):.3f} s over {len(seconds)} cases"
    )
    return len(set(results)) == 1


def speed(scratch):
    """Wall seconds for a class. The two take turns, so that a change in load falls on both."""
    small_kit(scratch / "kit")
    ratios = []
    for work, kit, size in (("all cases", ROOT, 10), ("30 small puzzles", scratch / "kit", 30)):
        folder, wall = write_class(scratch / f"class-{size}", size), dict.fromkeys(BOTH, 0)
        for isolation in (*BOTH, *reversed(BOTH)):
            places = [folder, "--out", tempfile.mkdtemp(dir=scratch), "--kit", kit]
            flags = [f"--jobs={CORES}", f"--isolation={isolation}"]
            began = time.perf_counter()
            subprocess.check_output([LADDERKIT, "grade", "melt", *places, *flags])
            wall[isolation] += (time.perf_counter() - began) / 2
        ratios.append(wall["wasm"] / wall["kernel"])
        print(
            f"{size} melts on {work}: {wall['wasm']:.1f} s, against the kernel's "
            f"{wall['kernel']:.1f} s: {ratios[-1]:.2f}, with a goal of {SLOWER_GOAL}",
            flush=True,
        )
    return max(ratios) <= SLOWER_GOAL


ROWS = {row.__name__: row for row in (audit, steady, speed)}

if __name__ == "__main__":
    if unknown := set(sys.argv[1:]) - ROWS.keys():
        sys.exit(f"no row is called {min(unknown)}: there are {', '.join(ROWS)}")
    for unusual in ("PYTHONDONTWRITEBYTECODE", "PYTHONUNBUFFERED"):
        os.environ.pop(unusual, None)
    prepare("wasm", print)
    with tempfile.TemporaryDirectory() as folder:
        missed = [name for name in sys.argv[1:] or ROWS if not ROWS[name](Path(folder))]
    sys.exit(f"MISSED: {', '.join(missed)}" if missed else 0)
