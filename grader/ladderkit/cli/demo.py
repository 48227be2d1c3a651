"""`make demo`: a tour of the real commands, on the kit's own code."""

import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import click

from ladderkit.assignment.locate import find_kit
from ladderkit.authoring.faults import load_faults
from ladderkit.authoring.made_up_class import write_made_up_class
from ladderkit.sandbox import trusted_runner

OUT = Path("build/demo")
FAULT = "search-sorts-neighbours"


def show(title: str, *args: object, status: int = 0) -> None:
    """Run a command in view, and stop the demo if it does not end as it should."""
    words = list(map(str, args))
    click.secho(f"\n### {title}\n$ ladderkit {shlex.join(words)}", bold=True)
    ended = subprocess.run([sys.executable, "-m", "ladderkit", *words]).returncode
    if ended != status:
        sys.exit(f"demo: that command ended with status {ended}, where {status} was due")


def main() -> None:
    kit = find_kit()
    melt = kit.assignment("melt")
    with trusted_runner([kit.root]) as runner:
        flags = [] if runner.isolated else ["--no-isolation"]
    shutil.rmtree(OUT, ignore_errors=True)
    faulty = OUT / "made-up-fault"
    faulty.mkdir(parents=True)
    fault = next(fault for fault in load_faults(melt) if fault.name == FAULT)
    for name, content in fault.submission.files.items():
        (faulty / name).write_bytes(content)
    write_made_up_class(melt, OUT / "made-up-class")

    show("A ladder on Knuth's list", "solve", "ladder", "stone", "money")
    show("A melt", "solve", "melt", "but", "yearn", "--words", "data/tiny-but.txt")
    for name in ("melt", "ladder"):
        show(f"The reference for {name}", "check", name, f"solution/{name}", *flags)
    for name in ("melt", "ladder"):
        show(f"The starter for {name}", "check", name, f"starter/{name}", *flags, status=1)
    show("A made-up faulty submission", "check", "melt", faulty, *flags, status=1)
    show("A made-up class", "grade", "melt", OUT / "made-up-class", "--out", OUT / "graded", *flags)


if __name__ == "__main__":
    main()
