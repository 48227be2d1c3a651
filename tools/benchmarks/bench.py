"""`make bench`: each speed goal, measured side by side in one run.

It needs Linux, and Debian's wamerican-huge for `melts`.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
import venv
from pathlib import Path

from peers import query_pairs
from similarity import similarity
from workloads import (
    KIT,
    ROOT,
    big_dictionary,
    copy_of,
    small_kit,
    write_class,
    write_mixed_class,
    write_submission,
)

from ladderkit.authoring.faults import load_faults, load_variants
from ladderkit.export.student_zip import release_files
from ladderkit.export.zips import write_files
from ladderkit.words.graph import LadderGraph
from ladderkit.words.lists import read_words
from ladderkit.words.solve import ladder_path
from ladderkit.words.trace import trace_search

LADDERKIT = Path(sys.executable).with_name("ladderkit")
PEERS = Path(__file__).with_name("peers.py")
HUGE = Path("/usr/share/dict/american-english-huge")
CORES = 2
LOOP = """for home; do cd "$home"; for f in "$CASES"/*.in; do
timeout 5 "$PYTHON" driver.py < "$f" | diff - "${f%.in}.out" || exit 1; done; done"""
CHECK = """
@check50.check()
def puzzle_{0}():
    "puzzle {0}"
    got = check50.run({1!r}).stdout()
    if got.split() != open({2!r}).read().split():
        raise check50.Failure(got)
"""


def timed(*command, **options):
    """Wall seconds and standard output."""
    began = time.perf_counter()
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    if done.returncode:
        sys.exit(f"{command} failed:\n{done.stdout[-2000:]}{done.stderr[-2000:]}")
    return time.perf_counter() - began, done.stdout


def medians(rounds, *contenders):
    """Take turns, so that a change in load falls on all alike."""
    times = [[contender() for contender in contenders] for _ in range(rounds)]
    return [statistics.median(column) for column in zip(*times, strict=True)]


def row(work, ours, theirs, goal, unit="s"):
    verdict = "met" if ours / theirs <= goal else "MISSED"
    figures = f"{ours:.3g} {unit} | {theirs:.3g} {unit} | {ours / theirs:.3f} | {goal:g}"
    print(f"| {work} | {figures} | {verdict} |", flush=True)


class Bench:
    def __init__(self, scratch, peers):
        self.scratch, self.peers = scratch, peers
        # An empty environment, so that nothing in site-packages slows the peers' start.
        venv.create(scratch / "bare", symlinks=True)
        self.python = scratch / "bare/bin/python"
        self.kit = scratch / "kit"
        self.cases = small_kit(self.kit)
        self.hundred = write_class(scratch / "hundred", 100)

    def loop(self, *homes):
        env = os.environ | {"CASES": str(self.cases), "PYTHON": str(self.python)}
        return timed("sh", "-c", LOOP, "loop", *homes, env=env)[0]

    def grade(self, folder, kit, out=None):
        """Wall seconds, and the output folder."""
        out = out or Path(tempfile.mkdtemp(dir=self.scratch))
        args = ["melt", folder, "--out", out, "--kit", kit, "--jobs", CORES]
        return timed(LADDERKIT, "grade", *args)[0], out

    def one(self):
        home, checks = self.hundred / "made-up-0000", self.scratch / "checks"
        checks.mkdir()
        (checks / ".cs50.yml").write_text("check50: true\n")
        each = (
            CHECK.format(f.stem, f"{self.python} driver.py < {f}", str(f.with_suffix(".out")))
            for f in sorted(self.cases.glob("*.in"))
        )
        (checks / "__init__.py").write_text("import check50\n" + "".join(each))
        ours, loop, check50 = medians(
            7,
            lambda: timed(LADDERKIT, "check", "melt", home, "--kit", self.kit)[0],
            lambda: self.loop(home),
            lambda: timed(self.peers / "check50", "--dev", checks, "-o", "json", cwd=home)[0],
        )
        row("one submission, against the loop", ours, loop, 1)
        row("one submission, against check50", ours, check50, 0.25)

    def many(self):
        outs = []

        def first_run():
            seconds, out = self.grade(self.hundred, self.kit)
            outs.append(out)
            return seconds

        first, again, loop = medians(
            3,
            first_run,
            lambda: self.grade(self.hundred, self.kit, outs[-1])[0],
            lambda: self.loop(*sorted(self.hundred.iterdir())),
        )
        row("100 submissions, against the loop", first, loop, 0.3)
        row("the same class again, against its first run", again, first, 0.05)

    def suite(self):
        wall, out = self.grade(self.hundred, ROOT)
        own = cpu_seconds_in(out)
        row("100 on the whole suite, against their own CPU time a core", wall, own / CORES, 1.2)

    def course(self):
        folder, endless = write_mixed_class(self.scratch / "course", 300)
        wall, out = self.grade(folder, ROOT)
        own = cpu_seconds_in(out)
        work = f"300 students, 100 faulty and {endless} of those endless"
        print(f"| {work} | {wall / 60:.1f} minutes | their cases' CPU, {own / 60:.1f} minutes |")
        quiz, said = timed(LADDERKIT, "quiz", "melt", out, "--kit", ROOT, "--jobs", CORES)
        row("their quiz, against grading them", quiz, wall, 0.2)
        print(said)

    def similarity(self):
        similarity()

    def thousand(self):
        (hundred,) = medians(3, lambda: self.grade(self.hundred, self.kit)[0])
        folder = write_class(self.scratch / "thousand", 1000)
        command = [
            LADDERKIT,
            "grade",
            "melt",
            folder,
            "--out",
            self.scratch / "large",
            "--kit",
            self.kit,
        ]
        began, peak = time.perf_counter(), 0
        with subprocess.Popen([*command, f"--jobs={CORES}"], stdout=subprocess.DEVNULL) as run:
            while run.poll() is None:
                peak = max(peak, megabytes_under(run.pid))
                time.sleep(0.1)
        if run.returncode:
            sys.exit("grading 1,000 failed")
        row("1,000 submissions, against 100", time.perf_counter() - began, hundred, 11)
        row("memory of all the grader's processes, against the limit", peak, 500, 1, "MB")

    def reference(self):
        for name in KIT.names():

            def cpu_seconds(name=name):
                cases = graded(name, ROOT / "solution" / name)["cases"]
                return sum(case["seconds"] for case in cases if not case["extra_credit"])

            row(f"the reference's CPU time on {name}, against 3 s", *medians(5, cpu_seconds), 3, 1)

    def ladders(self):
        knuth = KIT.data / "knuth.dat"
        graph = LadderGraph(words := read_words(knuth)).precompute()
        for pair in query_pairs(words):
            assert ladder_path(graph, *pair) == trace_search(*pair, graph.neighbours).path()
        ours = (sys.executable, PEERS, "ladders_by_words", knuth)
        theirs = (self.peers / "python", PEERS, "ladders_by_networkx", knuth)
        runs = [[timed(*command) for command in (ours, theirs)] for _ in range(9)]
        assert len({output.split()[1] for pair in runs for _, output in pair}) == 1
        sides = list(zip(*runs, strict=True))
        whole = [statistics.median(seconds for seconds, _ in side) for side in sides]
        each = [statistics.median(float(text.split()[0]) for _, text in side) for side in sides]
        row("load and 1,000 ladders, against networkx", *whole, 0.5)
        row("each query, in process, against networkx", *each, 1, "ms")

    def melts(self):
        if not HUGE.exists():
            sys.exit(f"{HUGE} is missing: install Debian's wamerican-huge")
        count, pairs = big_dictionary(HUGE, path := self.scratch / "huge.txt")
        ours = [timed(LADDERKIT, "solve", "melt", *pair, "--words", path) for pair in pairs]
        plain = [timed(sys.executable, PEERS, "one_way_melt", path, *pair) for pair in pairs]
        assert [text for _, text in ours] == [text for _, text in plain]
        totals = (sum(seconds for seconds, _ in side) for side in (ours, plain))
        row(f"20 melts on {count:,} words, against a one-way search", *totals, 0.1)

    def hang(self):
        for name in KIT.names():
            files = KIT.assignment(name).settings.files
            loops = dict.fromkeys(files.required + files.optional, b"while True: pass")
            began = time.perf_counter()
            result = graded(name, write_submission(self.scratch / f"hang-{name}", loops))
            seconds = (time.perf_counter() - began) / result["time_scale"]
            row(f"a {name} that always hangs, unscaled, against a minute", seconds, 60, 1)

    def first(self):
        for name in KIT.names():
            assignment = KIT.assignment(name)
            home = self.scratch / f"{name}-student"
            write_files(release_files(assignment), home)
            waits = {"": [], "--all": []}
            for fault in load_faults(assignment)[::3]:
                write_files(fault.submission.files, home)
                for flag, seconds in waits.items():
                    command = [sys.executable, "check.py", *flag.split()]
                    began = time.perf_counter()
                    subprocess.run(command, cwd=home, capture_output=True)
                    seconds.append(time.perf_counter() - began)
            work = f"check.py on {len(waits[''])} faulty {name}s, against check.py --all"
            row(work, *map(sum, waits.values()), 0.5)
            print(f"median {statistics.median(waits['']):.2f} s, longest {max(waits['']):.1f} s")

    def audits(self):
        kit = copy_of(ROOT, self.scratch / "audited")
        env = os.environ | {"LADDERKIT_CACHE": str(self.scratch / "cache")}
        first, said = timed(LADDERKIT, "audit", cwd=kit, env=env)
        print(*(line for line in said.splitlines() if "time limit" in line), sep="\n")
        for settings in kit.glob("grader/assignments/*/assignment.toml"):
            settings.write_text(settings.read_text().replace("\npoints = 4\np", "\npoints = 7\np"))
        again, _ = timed(LADDERKIT, "audit", cwd=kit, env=env)
        row("an audit after a change of points, against the first", again, first, 0.1)

    def steady(self):
        slow = next(v for v in load_variants(KIT.assignment("melt")) if v.name.startswith("slow"))
        home = write_submission(self.scratch / "slow", slow.submission.files)
        spin = [sys.executable, "-c", "while True: pass"]
        burners = [subprocess.Popen(spin) for _ in range(CORES)]
        try:
            results = [graded("melt", home) for _ in range(20)]
        finally:
            for burner in burners:
                burner.kill()
                burner.wait()
        failed = sum(case["verdict"] != "pass" for result in results for case in result["cases"])
        print(f"20 gradings of {slow.name} with every core busy: {failed} cases did not pass")


def graded(name, home):
    command = [LADDERKIT, "check", name, home, "--json"]
    return json.loads(subprocess.run(command, capture_output=True).stdout)


def cpu_seconds_in(out):
    """The CPU time of all the cases in a graded folder."""
    results = (json.loads(path.read_text()) for path in out.glob("results/*.json"))
    return sum(case["seconds"] for result in results for case in result["cases"])


def megabytes_under(pid):
    """Resident memory of a process and all below it, students' runs included."""
    try:
        pages = int(Path(f"/proc/{pid}/statm").read_text().split()[1])
        tasks = Path(f"/proc/{pid}/task").glob("*/children")
        children = [child for task in tasks for child in task.read_text().split()]
    except OSError:
        return 0
    return pages * os.sysconf("SC_PAGE_SIZE") / 2**20 + sum(map(megabytes_under, children))


ROWS = (
    "one",
    "many",
    "suite",
    "course",
    "thousand",
    "similarity",
    "reference",
    "ladders",
    "melts",
    "hang",
    "first",
    "audits",
    "steady",
)

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("peers", type=Path, help="the bin folder that has check50 and networkx")
    parser.add_argument("rows", nargs="*", default=ROWS)
    given = parser.parse_args()
    for unusual in ("PYTHONDONTWRITEBYTECODE", "PYTHONUNBUFFERED"):
        os.environ.pop(unusual, None)
    print("| work | ladderkit | against | ratio | goal | |\n|---|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(Path(scratch), given.peers.absolute())
        for name in given.rows:
            getattr(bench, name)()
