"""Run `make demo`: solve a ladder, explain one bug and grade a class, by the real commands."""

import csv
import shutil
import subprocess
import sys
from pathlib import Path

import click

from ladderkit.assignment.kit import Kit
from ladderkit.assignment.locate import find_kit
from ladderkit.authoring.faults import load_faults
from ladderkit.authoring.made_up_class import write_made_up_class
from ladderkit.export.student_zip import release_files
from ladderkit.export.zips import write_files
from ladderkit.sandbox import trusted_runner

OUT = Path("build/demo")
FAULT = "search-sorts-neighbours"


def run(title: str, command: str, status: int = 0, cwd: Path | None = None) -> list[str]:
    """Print a command, run it and return its output. Stop the demo unless it ends with `status`."""
    click.echo(f"{click.style(title, bold=True)}\n$ {command}")
    program, *args = command.split()
    if program == "ladderkit":
        args = ["-m", program, *args]
    done = subprocess.run([sys.executable, *args], cwd=cwd, capture_output=True, text=True)
    if done.returncode != status:
        sys.exit(f"{done.stdout}{done.stderr}demo: it ended with {done.returncode}, not {status}")
    return done.stdout.splitlines()


def one_bug(kit: Kit) -> None:
    """Show what a student's check says about one known fault in word melt."""
    melt, home = kit.assignment("melt"), OUT / "student"
    fault = next(fault for fault in load_faults(melt) if fault.name == FAULT)
    write_files({**release_files(melt), **fault.submission.files}, home)
    said = run("2. A student's made-up bug in word melt", "python check.py --show", 1, home)
    click.echo("\n".join(said[1:]).partition("\nMilestone")[0].rstrip())
    click.echo(f"Step through it: {home / 'search.html'}\n")


def a_class(kit: Kit) -> None:
    """Grade a made-up class, and show its scores and what needs a look."""
    work, roster, out = OUT / "class", OUT / "roster.csv", OUT / "graded"
    write_made_up_class(kit.assignment("ladder"), work, roster)
    with trusted_runner([kit.root]) as runner:  # the programs are ours, so spare a long build
        flags = "" if runner.isolated else " --no-isolation"
    command = f"ladderkit grade ladder {work} --roster {roster} --out {out}{flags}"
    said = run("3. A made-up class", command)
    with (out / "grades.csv").open(encoding="utf-8-sig") as sheet:
        scores = [row["score"] or "-" for row in csv.DictReader(sheet)]
    click.echo(f"{said[2]}. Scores: {' '.join(scores)}")
    *concerns, report = said[said.index("Look at these:") :]
    with (out / "similar.csv").open(encoding="utf-8-sig") as sheet:
        concerns += [f"  {p['student']} is like {p['other']}" for p in csv.DictReader(sheet)]
    click.echo("\n".join([*concerns, report]))
    click.echo(f"A student's feedback: {out / 'feedback/made-up-02.html'}")


def main() -> None:
    """Run the three parts of the demo, in a fresh build/demo."""
    shutil.rmtree(OUT, ignore_errors=True)
    ladder = run("1. A shortest ladder", "ladderkit solve ladder stone money")
    click.echo(" ".join(ladder) + "\n")
    one_bug(find_kit())
    a_class(find_kit())


if __name__ == "__main__":
    main()
