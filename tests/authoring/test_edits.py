"""What an adopting course changes first."""

import json
import shutil

import pytest

from ladderkit import __version__
from ladderkit.assignment.kit import Kit
from ladderkit.authoring.audit import audit
from ladderkit.authoring.audit.run_cache import CachingRunner, RunCache
from ladderkit.authoring.faults import load_faults
from ladderkit.authoring.goldens import read_seed_record, write_cases
from ladderkit.export.manifest import left_out
from ladderkit.export.student_zip import release_files
from ladderkit.submission.select import Submission
from ladderkit.submission.writeup import read_writeup
from support import ISOLATION_FLAGS, KIT, copy_kit, ladderkit, reference, student, unzipped

LADDER, MELT = "grader/assignments/ladder", "grader/assignments/melt"


@pytest.fixture
def kit(tmp_path):
    return copy_kit(tmp_path / "kit").root


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def switch_off(folder, *groups):
    for group in groups:
        edit(folder / "assignment.toml", f'name = "{group}"', f'name = "{group}"\nenabled = false')


def only_faults(folder, *names):
    shutil.rmtree(folder / "faults/correct")
    for path in folder.glob("faults/*.toml"):
        if path.stem not in names:
            path.unlink()


def audited(kit, name, cache=None):
    claims = list(audit(Kit(kit).assignment(name), cache=cache))
    return [c.text for c in claims if not c.holds], [c.text for c in claims if c.is_skipped]


def test_extra_credit_that_is_switched_off_is_left_out_everywhere(kit, tmp_path):
    switch_off(kit / LADDER, "stack", "fast")
    home = unzipped(tmp_path, "ladder", kit=Kit(kit))
    assert not [*home.rglob("*_ladder.py"), *home.rglob("stack"), *home.rglob("fast")]
    said = student(home, "check.py").stdout + student(home, "submit.py").stdout
    texts = "".join([said, *(path.read_text() for path in home.glob("*.md"))]).lower()
    assert not [word for word in ("extra", "stack", "fast", "<!-- group") if word in texts]
    assert "no stack_ladder.py" in student(home, "doladder.py", "--stack").stderr
    done = ladderkit("check", "ladder", "solution/ladder", "--json", *ISOLATION_FLAGS, cwd=kit)
    assert (json.loads(done.stdout)["score"], json.loads(done.stdout)["version"]) == (
        20,
        __version__,
    )
    assert "Left out" not in ladderkit("release", "ladder", "--out", "a.zip", cwd=kit).stdout


def test_one_extra_can_stay_and_an_untouched_writeup_still_counts_as_unwritten(kit):
    switch_off(kit / LADDER, "stack")
    ladder = Kit(kit).assignment("ladder")
    files = release_files(ladder)
    assert b"FastLadder" in files["HANDOUT.md"] and b"StackLadder" not in files["HANDOUT.md"]
    assert "fast_ladder.py" in files
    form = (ladder.starter / "README.md").read_bytes()
    handed_in = Submission({"README.md": files["README.md"]})
    assert files["README.md"] != form
    assert not read_writeup(handed_in, form, ladder.settings.writeup).present


def test_a_handout_that_still_names_a_dropped_file_is_pointed_out(kit):
    switch_off(kit / LADDER, "fast")
    edit(kit / "starter/ladder/HANDOUT.md", "## Style", "See fast_ladder.py.\n## Style")
    done = ladderkit("release", "ladder", "--out", "a.zip", cwd=kit)
    assert "HANDOUT.md still names fast_ladder.py" in done.stdout


def test_a_new_seed_remembers_what_was_drawn_for_a_group_that_is_off(kit, monkeypatch):
    switch_off(kit / MELT, "queue-cost")
    melt = Kit(kit).assignment("melt")
    monkeypatch.setattr(melt.rules("recipes"), "RECIPES", {})
    before = {k: v for k, v in read_seed_record(melt).cases.items() if k.startswith("queue-cost/")}
    for path in melt.folder.glob("cases/hidden/*/*"):
        path.unlink()
    write_cases(melt, 5)
    assert read_seed_record(melt).cases == before != {}
    assert left_out(melt) == []


@pytest.mark.parametrize(
    ("fault", "file", "old", "new", "why"),
    [
        ("style-magic-value", f"{MELT}/assignment.toml", "\nmagic_value", "\n# ", "style rules"),
        (
            "style-magic-value",
            f"{MELT}/assignment.toml",
            '= "all-or-nothing"',
            '= "by-case"',
            "scor",
        ),
        (
            "queue-list-inside",
            f"{MELT}/assignment.toml",
            'name = "queue-cost"',
            'name = "queue-cost"\nenabled = false',
            "queue-cost switched off",
        ),
        (
            "search-prints-backward",
            "solution/melt/driver.py",
            "return path[::-1]",
            "return list(reversed(path))",
            "does not hold its `old` text",
        ),
        (
            "search-prints-backward",
            "solution/melt/driver.py",
            "    return path[::-1]",
            "    if path:\n        return list(reversed(path))\n    return path[::-1]",
            "this reference",
        ),
    ],
)
def test_a_fault_that_the_courses_choice_rules_out_is_skipped(kit, fault, file, old, new, why):
    only_faults(kit / MELT, fault)
    edit(kit / file, old, new)
    failed, skipped = audited(kit, "melt")
    assert failed == [] and skipped[0].startswith(fault) and why in skipped[0]


def test_a_gap_in_the_cases_is_not_excused_by_another_edit(kit):
    only_faults(kit / MELT, "queue-list-inside")
    edit(kit / MELT / "assignment.toml", "\nmagic_value", "\n# ")
    for path in (kit / MELT).glob("cases/public/queue-cost/*"):
        path.unlink()
    assert "by no public case" in audited(kit, "melt")[0][0]


@pytest.mark.parametrize("name", KIT.names())
def test_no_fault_of_the_stock_kit_is_skipped(name):
    assert [fault.name for fault in load_faults(KIT.assignment(name)) if fault.why_skipped] == []


@pytest.mark.parametrize(
    "command", ["cases ladder --seed 4", "audit ladder", "release ladder --out a.zip"]
)
def test_four_letter_words_get_one_line(kit, command):
    for side in ("starter", "solution"):
        edit(kit / side / "ladder/wordfile.py", "WORD_LENGTH = 5", "WORD_LENGTH = 4")
    done = ladderkit(*command.split(), cwd=kit)
    assert done.returncode == 2 and "cannot follow WORD_LENGTH = 4" in done.stderr
    assert len(done.stderr.splitlines()) == 1


@pytest.mark.parametrize(
    ("file", "text", "command", "said"),
    [
        ("data/words5.dat", "cold\ncord\n", "cases ladder --seed 1", "needs five-letter words"),
        ("solution/melt/maze.py", "def (", "audit melt", "maze.py, line 1"),
        (
            f"{MELT}/rules/recipes.py",
            "RECIPES = {'maze/a': lambda r, w: 1 / 0}",
            "cases melt --seed 1",
            "recipes.py line 1 fails",
        ),
    ],
)
def test_a_slip_in_the_kits_own_files_is_named(kit, file, text, command, said):
    (kit / file).write_text(text)
    done = ladderkit(*command.split(), cwd=kit)
    assert done.returncode == 2 and said in done.stderr.splitlines()[-1]


def test_an_audit_repeats_only_the_runs_whose_inputs_changed(kit, tmp_path, monkeypatch):
    only_faults(kit / MELT, "search-prints-backward", "style-magic-value")
    real, runs = CachingRunner._run, []
    monkeypatch.setattr(CachingRunner, "_run", lambda *a: runs.append(a[1]) or real(*a))

    def audit_again(fresh=False):
        runs.clear()
        failed, _ = audited(kit, "melt", cache := RunCache(tmp_path / "cache", fresh))
        cache.save()
        return failed, len(runs)

    _, first = audit_again()
    edit(kit / MELT / "assignment.toml", "points = 16", "points = 66")
    assert first > 30 and audit_again() == ([], 0)
    assert audit_again(fresh=True) == ([], first)
    (tmp_path / "cache").write_bytes(b"damaged")
    assert audit_again() == ([], first)
    wrong = reference("melt", [("maze.py", "str(location) == self._goal", "False")])
    (kit / "solution/melt/maze.py").write_bytes(wrong.files["maze.py"])
    assert audit_again()[0][0].startswith("the reference fails")


def test_a_method_that_the_course_adds_skips_the_variants_that_lack_it(kit):
    for path in kit.glob(f"{LADDER}/faults/*.toml"):
        path.unlink()
    method = '    def size(self) -> int:\n        """Return 0."""\n        {}\n\n    def find('
    edit(
        kit / "starter/ladder/ladder.py",
        "    def find(",
        method.format("raise NotImplementedError"),
    )
    edit(kit / "solution/ladder/ladder.py", "    def find(", method.format("return 0"))
    call = "    real = sys.stdout\n"
    probe = kit / LADDER / "probes/call_methods.py"
    edit(probe, call, f"{call}    print('size', method.__self__.size())\n")
    done = ladderkit("cases", "ladder", cwd=kit)
    assert done.returncode == 2 and "rules/expected.py too" in done.stderr
    (kit / LADDER / "rules/expected.py").unlink()
    write_cases(Kit(kit).assignment("ladder"))
    claims = list(audit(Kit(kit).assignment("ladder")))
    assert all(claim.holds for claim in claims)
    assert sum("without Ladder.size" in claim.text for claim in claims) == 4


@pytest.mark.parametrize(("fast", "earned"), [("absent", 0), ("as handed out", 0), ("written", 4)])
def test_voided_extra_credit_goes_only_to_those_who_began_it(kit, tmp_path, fast, earned):
    with (kit / LADDER / "assignment.toml").open("a") as settings:
        settings.write('[[void]]\ncase = "fast/*"\nreason = "Unfair."\n')
    work = shutil.copytree(kit / "solution/ladder", tmp_path / "work")
    if fast == "absent":
        (work / "fast_ladder.py").unlink()
    elif fast == "as handed out":
        shutil.copy(kit / "starter/ladder/fast_ladder.py", work)
    result = json.loads(
        ladderkit("check", "ladder", work, "--json", *ISOLATION_FLAGS, cwd=kit).stdout
    )
    assert next(group["earned"] for group in result["groups"] if group["name"] == "fast") == earned
