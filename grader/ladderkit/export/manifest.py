"""Says which files go to students, which go to Gradescope, and which a stored grade depends on."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import replace
from fnmatch import fnmatchcase
from pathlib import Path

from ladderkit.assignment.cases import ATTACHMENTS, Case, case_path, load_cases
from ladderkit.assignment.kit import ASSIGNMENTS, Assignment, Kit, read_part
from ladderkit.assignment.locate import PACKAGE
from ladderkit.assignment.settings import Settings
from ladderkit.errors import KitError
from ladderkit.judge.grader import check_groups
from ladderkit.submission.sources import used_sources

HANDOUT, HANDOUT_PAGE = "HANDOUT.md", "HANDOUT.html"

# Each list below names files and folders of the package, with spaces between.
_JUDGE = (
    "__init__.py digests.py errors.py limits.py records.py rules.py stable_random.py "
    "staff_files.py text.py times.py "
    "assignment diagnosis judge pythons recording running submission words"
)

# What a stored grade depends on. A change in the first runs every case again, unless it only
# rewords a cause. A change in the second only scores again.
DECIDES_RUNS = f"{_JUDGE} sandbox"
DECIDES_SCORES = "course draw export"

# What is shipped.
_PICTURES = (
    "draw/primitives/layout.py draw/primitives/sketch.py "
    "draw/primitives/moments.py draw/primitives/panels.py draw/players/followed.py"
)
_STYLES = " ".join(
    f"draw/templates/{n}" for n in ("picture.css", "player.css", "player.js", "site.css")
)
STUDENT = (
    f"{_JUDGE} student {_PICTURES} draw/primitives/__init__.py draw/players/__init__.py "
    "draw/primitives/markup.py draw/colouring.py draw/stepper draw/templates/stepper "
    "draw/templates/picture.css"
)
GRADESCOPE = f"{_JUDGE} sandbox gradescope"
NOTEBOOKS = (
    f"{_JUDGE} sandbox student/__init__.py student/packed.py draw/__init__.py draw/called.py "
    f"draw/wordlists.py draw/experiments draw/players draw/primitives {_STYLES}"
)

# Students get these packed, or with --no-sample not at all.
SOLVER = [f"ladderkit/words/{n}.py" for n in ("graph", "shortest", "solve", "trace", "watched")]
SOLVER += [f"ladderkit/{name}" for name in ["recording/searches.py", *_PICTURES.split()]]
SOLVERS_RULES = ("rules/sample.py", "rules/trials.py", "rules/steps.py", "rules/invariants.py")

_NOTEBOOKS_DATA = ("knuth.dat", "english.txt", "english-copyright.txt", "blocked.rot13")

_PRIVATE_RULES = ("recipe", "draw", "expected")  # names that begin so stay with the instructor
_STUDENTS_RULES = [f"rules/{name}.py" for name in ("__init__", "checks", "trials", "sample")]
_STARTER = (HANDOUT, "pytest.ini", "tests/conftest.py", "tests/test_*.py")
_PACKAGE_ENDINGS = (".py", ".sh", ".txt", ".html", ".css", ".js", ".svg", ".md", "")


def files_under(folder: Path) -> Iterator[tuple[str, Path]]:
    """Yield the relative name and path of every file under a folder, less caches and dot files."""
    for path in sorted(folder.rglob("*")):
        parts = path.relative_to(folder).parts
        if path.is_file() and not any(p.startswith(".") or p == "__pycache__" for p in parts):
            yield "/".join(parts), path


def package_files(parts: str) -> dict[str, bytes]:
    """Return the package's files that `parts` names, by paths that import from a zip's root."""
    files = {}
    for part in parts.split():
        found = [(f"{part}/{name}", path) for name, path in files_under(PACKAGE / part)]
        if not found:  # the part is a file, not a folder
            found = [(part, PACKAGE / part)]
        for name, path in found:
            if path.suffix in _PACKAGE_ENDINGS:
                files[f"ladderkit/{name}"] = read_part(path)
    return files


def assignment_files(assignment: Assignment, hidden: bool) -> dict[str, bytes]:
    """Return all the files that grading one assignment needs, laid out as a kit.

    They include no solution or fault. Without `hidden`, they are only what students may have.
    """
    cases = [case for case in load_cases(assignment) if hidden or not case.hidden]
    check_groups(assignment, cases)
    settings = _settings_for(cases, assignment.settings)
    paths = [assignment.starter / name for name in settings.files.provided]
    for name in settings.files.code:
        if (assignment.starter / name).exists():
            paths.append(assignment.starter / name)
    if settings.writeup:
        paths.append(assignment.starter / settings.writeup.file)
    paths += [assignment.kit.data / group.words for group in settings.groups if group.words]
    paths += grading_code(assignment) if hidden else students_code(assignment, cases)
    for case in cases:
        beside = (case_path(assignment, case, end) for end in (".in", ".out", *ATTACHMENTS))
        paths += filter(Path.exists, beside)
    files = {path.relative_to(assignment.kit.root).as_posix(): read_part(path) for path in paths}
    compiled = json.dumps(settings, default=vars, indent=1).encode()
    return files | {f"{ASSIGNMENTS}/{assignment.name}/assignment.json": compiled}


def _settings_for(cases: Sequence[Case], settings: Settings) -> Settings:
    """Return the settings for a zip, which name no group or case that is not among these."""
    group_names = {case.group.name for case in cases}
    case_names = {case.name for case in cases}
    return replace(
        settings,
        groups=tuple(group for group in settings.groups if group.name in group_names),
        late=settings.late.without_zone(),
        void=tuple(void for void in settings.void if void.case in case_names),
    )


def is_packed_for_notebooks(name: str) -> bool:
    """Say whether a module goes beside the notebooks in packed form, and not as readable source.

    That is the solver, and the experiments, which hold models of a circular queue and a Location.
    """
    is_experiment = name.startswith("ladderkit/draw/experiments/") and "__init__" not in name
    return is_experiment or name in SOLVER


def notebooks_kit(kit: Kit) -> dict[str, bytes]:
    """Return the notebooks' small kit: the word lists, and what it takes to watch a driver.

    It holds no case and no stub.
    """
    files = {f"data/{name}": read_part(kit.data / name) for name in _NOTEBOOKS_DATA}
    for assignment in map(kit.assignment, kit.names()):
        if assignment.has_rules("steps"):
            own = f"{ASSIGNMENTS}/{assignment.name}"
            provided = [
                f"starter/{assignment.name}/{n}" for n in assignment.settings.files.provided
            ]
            kept = (f"{own}/assignment.json", f"{own}/rules/", f"{own}/probes/", *provided)
            public = assignment_files(assignment, hidden=False)
            files |= {name: text for name, text in public.items() if name.startswith(kept)}
    return files


def grading_code(assignment: Assignment) -> list[Path]:
    """Return the paths of the probes, the rules that grading may use, and the rules they import."""
    rules = {f"rules/{path.name}": path for path in sorted(assignment.folder.glob("rules/*.py"))}
    open_rules = [name for name, path in rules.items() if not _is_private(path)]
    used = used_sources({name: read_part(path) for name, path in rules.items()}, open_rules)
    return sorted(assignment.folder.glob("probes/*.py")) + sorted(rules[s.name] for s in used)


def students_code(assignment: Assignment, cases: Sequence[Case]) -> list[Path]:
    """Return the paths of the rules and probes that the student's commands import or run.

    Raises KitError if one of them must stay with the instructor.
    """
    code = {f"{path.parent.name}/{path.name}": read_part(path) for path in grading_code(assignment)}
    programs = [case.group.program for case in cases if not case.hidden]
    rules = [source.name for source in used_sources(code, _STUDENTS_RULES)]
    for name in code:
        quoted = f'"{name}"'.encode()  # a rule that runs a probe names it, and does not import it
        if any(quoted in code[rule] for rule in rules):
            programs.append(name)
    used = used_sources(code, dict.fromkeys([*rules, "probes/__init__.py", *programs]))
    paths = [assignment.folder / source.name for source in used]
    if private := next(filter(_is_private, paths), None):
        raise KitError(
            f"rules that go to students import {private}, but a file whose name begins with "
            f"{' or '.join(_PRIVATE_RULES)} stays with you, as does quiz.py. Rename it, if "
            "students may read it"
        )
    return paths


def starter_files(assignment: Assignment) -> dict[str, Path]:
    """Return the files of the starter that students get, by their names in it."""
    files = assignment.settings.files
    allowed = (*assignment.settings.student_files, *files.provided, *files.extra, *_STARTER)
    return {
        name: path
        for name, path in files_under(assignment.starter)
        if any(fnmatchcase(name, pattern) for pattern in allowed)
    }


def left_out(assignment: Assignment) -> list[str]:
    """Return the files that lie among those that students get, but are not known to be for them."""
    accounted_for = set(starter_files(assignment).values())
    accounted_for.update(students_code(assignment, load_cases(assignment)))
    accounted_for.update(assignment.starter / name for name in assignment.dropped_files)
    for group in assignment.as_written.groups:
        if not group.enabled:
            accounted_for.add(assignment.folder / group.program)
    strays = []
    for folder in (assignment.starter, assignment.folder / "probes", assignment.folder / "rules"):
        for _, path in files_under(folder):
            if path not in accounted_for and not _is_private(path):
                strays.append(path.relative_to(assignment.kit.root).as_posix())
    return strays


def _is_private(path: Path) -> bool:
    """Say whether a file is one of the rules that stay with the instructor."""
    is_named_so = path.stem.startswith(_PRIVATE_RULES) or path.stem == "quiz"
    return path.match("rules/*.py") and is_named_so
