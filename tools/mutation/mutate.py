"""Mutate the reference with cosmic-ray, with the hidden cases as its tests: `make mutate`.

Prints each survivor, and exits with 1 if one is not explained in harmless.toml.
"""

import json
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
import tomllib
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from ladderkit.assignment.locate import find_kit

HERE = Path(__file__).resolve().parent
COSMIC_RAY = Path(sys.executable).with_name("cosmic-ray")
HARMLESS = tomllib.loads((HERE / "harmless.toml").read_text())["harmless"]


def outcomes(assignment):
    """Each mutant's file, its changed line, and whether it survived."""
    files = assignment.settings.files
    test = [sys.executable, HERE / "hidden_cases.py", assignment.kit.root, assignment.name, "work"]
    with tempfile.TemporaryDirectory() as scratch:
        shutil.copytree(assignment.solution, Path(scratch, "work"))
        Path(scratch, "config.toml").write_text(
            "[cosmic-ray]\ntimeout = 120\ndistributor.name = 'local'\n"
            f"module-path = {[f'work/{name}' for name in files.required + files.optional]}\n"
            f"test-command = {json.dumps(shlex.join(map(str, test)))}\n"
        )
        for step in (
            "baseline config.toml",
            "init config.toml db",
            "exec config.toml db",
            "dump db",
        ):
            dump = subprocess.check_output([COSMIC_RAY, *step.split()], cwd=scratch, text=True)
    for item, result in map(json.loads, dump.splitlines()):
        if "Traceback" in (result["output"] or ""):
            sys.exit(
                f"a mutant broke the grader, not a case:\n{result['diff']}\n{result['output']}"
            )
        changed = re.findall(r"^\+(?!\+\+)\s*(.*)", result["diff"], re.MULTILINE)
        file = Path(item["mutations"][0]["module_path"]).name
        yield file, " ".join(changed), result["test_outcome"] == "survived"


def main():
    kit = find_kit()
    with ThreadPoolExecutor() as pool:
        runs = pool.map(lambda name: list(outcomes(kit.assignment(name))), kit.names())
        mutants = [mutant for run in runs for mutant in run]
    survivors = sorted((file, line) for file, line, survived in mutants if survived)
    unexplained = 0
    for file, line in survivors:
        why = next((h["why"] for h in HARMLESS if line.startswith(tuple(h["lines"]))), None)
        print(f"{file}: {line}\n    {why or 'NOT EXPLAINED'}")
        unexplained += why is None
    print(f"{len(mutants)} mutants, {len(survivors)} survivors, {unexplained} not explained")
    sys.exit(bool(unexplained))


if __name__ == "__main__":
    main()
