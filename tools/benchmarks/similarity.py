"""How many copiers are listed, and how many listed pairs are real, in made-up ladder classes.

made-up-ladders.zip holds programs that were written separately, and copies named NAME-copyN.
Those in held-out/ were written after the comparison was tuned on the others.
"""

import random
import tempfile
import zipfile
from pathlib import Path

from ladderkit.assignment.locate import find_kit
from ladderkit.course.similarity.compare import Comparison, Program
from ladderkit.course.store.folder import OutFolder
from ladderkit.submission.select import Submission

LADDER = find_kit().assignment("ladder")
PROGRAMS = Path(__file__).parents[1] / "made-up-ladders.zip"


def author(name):
    return Path(name).stem.partition("-")[0]


def measure(texts, out):
    """Copiers who share a group with their source, all copiers, real pairs and all pairs."""
    programs = []
    for name, text in (texts | {"starter": (LADDER.starter / "ladder.py").read_bytes()}).items():
        submission = Submission({"ladder.py": text})
        kind = "starter" if name == "starter" else "classmate"
        programs.append(Program(name, kind, submission.checksum, submission))
    pairs = Comparison(programs, LADDER.settings, out).pairs()
    groups = {program.name: pair.group for pair in pairs for program in (pair.student, pair.other)}
    sources = {author(name): groups.get(name) for name in texts if "-copy" not in name}
    copiers = [name for name in texts if "-copy" in name]
    listed = sum(groups.get(name, 0) == sources[author(name)] for name in copiers)
    real = sum(author(pair.student.name) == author(pair.other.name) for pair in pairs)
    return listed, len(copiers), real, len(pairs)


def classes():
    with zipfile.ZipFile(PROGRAMS) as archive:
        texts = {name: archive.read(name) for name in archive.namelist()}
    honest = {name: text for name, text in texts.items() if "-copy" not in name}
    held_out = {name: text for name, text in texts.items() if name.startswith("held-out/")}
    yield "everyone", [texts]
    yield "the held-out copies, among all who worked alone", [honest | held_out]
    rng, small = random.Random(1), []
    for source in sorted({author(name) for name in texts if "-copy" in name}) * 3:
        ring = [name for name in texts if author(name) == source]
        others = rng.sample(sorted(honest.keys() - ring), 14 - len(ring))
        small.append({name: texts[name] for name in [*ring, *others]})
    yield f"{len(small)} classes of 14, each with one ring", small


def similarity():
    with tempfile.TemporaryDirectory() as scratch:
        for title, group in classes():
            counts = [measure(texts, OutFolder(Path(scratch))) for texts in group]
            listed, copiers, real, pairs = map(sum, zip(*counts, strict=True))
            print(f"{title}: {listed} of {copiers} copiers listed, {real} of {pairs} pairs real")


if __name__ == "__main__":
    similarity()
